import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BatonError, type Host, type Launcher, type SessionEvent, type Sessions } from "@baton-handoff/core";
import { markHandoff } from "@baton-handoff/core/internal/model";
import { fixtures, scratch } from "@baton-handoff/test-support";
import { describe, expect, test } from "vitest";
import { checkHost } from "../src/adapters.js";
import { runConformance } from "../src/index.js";

const older = {
  id: "ses_4aXq",
  events: [
    { type: "user", text: "Fix the cart total." },
    { type: "command", command: "npm test", outcome: "failed", output: "" },
    { type: "file", action: "edited", path: "src/cart.js" },
    { type: "user", text: "Also: keep the API." },
  ],
};
const newer = { id: "ses_9Zb", events: [{ type: "user", text: "Write the changelog." }] };
const store = JSON.stringify([older, newer]);
const expected = {
  transcript: "store",
  folder: ".notebook",
  id: older.id,
  ending: "finished",
  user: ["Fix the cart total.", "Also: keep the API."],
  commands: [["npm test", "failed"]],
  changed: ["src/cart.js"],
};
const others = [{ id: newer.id, ending: "finished", user: ["Write the changelog."] }];

/** A store is a JSON file, which may start with binary bytes, or a folder that holds one. */
function load(path: string): { id: string; events: SessionEvent[] }[] {
  const file = statSync(path).isDirectory() ? join(path, "all") : path;
  return JSON.parse(readFileSync(file, "utf8").replace("\0", ""));
}

const describeSession = (path: string, id: string) =>
  ({ id, path, updatedAt: "2026-01-31T09:30:00Z", ending: "finished", headless: false }) as const;

const sessions: Sessions = {
  calling: () => undefined,
  detect: async (path) => statSync(path).isDirectory() || readFileSync(path, "utf8").includes('"events"'),
  async list({ cwd }) {
    const paths = readdirSync(join(cwd, ".notebook")).map((name) => join(cwd, ".notebook", name));
    return paths.flatMap((path) => load(path).map(({ id }) => describeSession(path, id)));
  },
  async read(path, { id = "", onEvent }) {
    const session = load(path).find((one) => one.id === id);
    if (!session) throw new BatonError("not-found", "No such session.");
    for (const event of session.events) onEvent(event);
    return { ...describeSession(path, id), warnings: [] };
  },
};

const prepare: Launcher["prepare"] = async ({ program, args, text, prompt, resumeSession }) => ({
  command: program,
  args: [...(resumeSession ? ["--resume", resumeSession] : []), ...args],
  stdin: `${text}\n\n${prompt}`,
  warnings: [],
});

/** The checks that did not pass, one on each line. */
async function faultsOf(
  host: Omit<Host, "name">,
  expectation: object = { others },
  files: object = { store },
) {
  const user = scratch({ git: false });
  const all = { ...files, "expected.json": JSON.stringify({ ...expected, ...expectation }) };
  for (const [name, text] of Object.entries(all)) user.write(`sessions/notebook/two/${name}`, text);
  const { results } = await runConformance({ adapters: [{ name: "notebook", ...host }], fixtures: user.cwd });
  return results
    .filter(({ status }) => status !== "passed")
    .map((result) => `${result.status} ${result.check} (${result.case}): ${result.message}`)
    .join("\n");
}

test("a host with only a name passes, with no check of a format", async () => {
  const report = await runConformance({ adapters: [{ name: "bare" }], fixtures });
  expect(report).toMatchObject({ ok: true, results: [{ check: "capabilities", status: "skipped" }] });
});

describe("sessions", () => {
  const changing = (change: (event: SessionEvent) => SessionEvent[]): Partial<Sessions> => ({
    read: (path, options) =>
      sessions.read(path, { ...options, onEvent: (event) => change(event).forEach(options.onEvent) }),
  });
  const reading = (choose: (id?: string) => string | undefined): Partial<Sessions> => ({
    read: async (path, options) => ({
      ...(await sessions.read(path, { ...options, id: choose(options.id) })),
      id: options.id ?? "",
    }),
  });

  test("pass in a shared file, whether or not the case describes them all, and in a folder", async () => {
    expect(await faultsOf({ sessions })).toBe("");
    expect(await faultsOf({ sessions }, {})).toBe("");
    expect(await faultsOf({ sessions }, { others }, { "store/all": store })).toBe("");
  });

  test("in a database need a case with a handoff, and its bytes stay as they are", async () => {
    expect(await faultsOf({ sessions }, { others }, { store: `\0${store}` })).toMatch(
      /^skipped session-handoff/,
    );
    const events = [{ type: "user", text: markHandoff("h1", "Delete the cart.") }];
    const database = `\0${JSON.stringify([older, { id: "{{FAKE_ID}}", events }])}`;
    const delivered = { others: [{ id: "{{FAKE_ID}}", ending: "finished", user: [], handoffs: ["h1"] }] };
    expect(await faultsOf({ sessions }, delivered, { store: database })).toBe("");
  });

  test("are not proved apart by a single session", async () => {
    expect(await faultsOf({ sessions }, {}, { store: JSON.stringify([older]) })).toMatch(
      /^skipped session-store/,
    );
  });

  test("fail when a listing has a file that the case does not name, such as a subagent's", async () => {
    const files = { store: JSON.stringify([older]), agent: JSON.stringify([newer]) };
    expect(await faultsOf({ sessions }, {}, files)).toMatch(/^failed session-list .*found "ses_9Zb", which/);
  });

  test.each<[string, Partial<Sessions>, RegExp]>([
    [
      "miss what the user said",
      changing((event) => (event.type === "user" && event.text.startsWith("Also") ? [] : [event])),
      /session-read \(two\): User message 2 should be "Also: .*, and is nothing/,
    ],
    [
      "call a failed command passed",
      changing((event) => [event.type === "command" ? { ...event, outcome: "passed" } : event]),
      /session-read \(two\): Command 1 should be \["npm test","failed"\]/,
    ],
    ["miss an edit", changing((event) => (event.type === "file" ? [] : [event])), /Changed file 1 should be/],
    ["list nothing", { list: async () => [] }, /^failed session-list .*found 0\.$/m],
    ["claim any file", { detect: async (path) => existsSync(path) }, /^failed session-detect /],
    [
      "read one session whatever the id",
      reading(() => older.id),
      /^failed session-store .*another session's events/,
    ],
    [
      "read the newest for an unknown id",
      reading((id) => (id === older.id ? id : newer.id)),
      /^failed session-store .*an id that the file does not hold/,
    ],
    [
      "lower-case the id that a listing is asked for",
      {
        list: async (query) =>
          (await sessions.list(query)).filter(({ id }) => id.startsWith(query.id?.toLowerCase() ?? "")),
      },
      /^failed session-store .*does not find it/,
    ],
    [
      "strip a handoff's marks, so that it reads as the user's words",
      changing((event) => [
        event.type === "user" ? { ...event, text: event.text.replace(/<[^>]*>/g, "") } : event,
      ]),
      /^failed session-handoff .*User message 1 should be "Fix the cart total.", and is "# Fix/,
    ],
    [
      "drop a handoff without saying that there was one",
      changing((event) => [
        event.type === "user" ? { ...event, text: event.text.split("\n").at(-1) ?? "" } : event,
      ]),
      /^failed session-handoff .*Delivered handoff 1 should be/,
    ],
  ])("fail when they %s", async (_, changes, failure) => {
    expect(await faultsOf({ sessions: { ...sessions, ...changes } }, {})).toMatch(failure);
  });
});

describe("a launcher", () => {
  type Change = (request: Parameters<typeof prepare>[0]) => object;
  const launching = (change: Change, start?: Launcher["start"]) =>
    faultsOf({
      deliver: {
        kind: "launch",
        program: "notebook",
        prepare: async (request) => ({ ...(await prepare(request)), ...change(request) }),
        start,
      },
    });

  test.each<[string, Change]>([
    ["on stdin", () => ({})],
    ["with the signs that its host expands escaped", ({ text }) => ({ stdin: text.replaceAll("@", "\\@") })],
    ["as a file that it names", ({ file }) => ({ stdin: `Read @${file}` })],
    [
      "in a JSON file that a variable names",
      ({ cwd, text }) => {
        writeFileSync(join(cwd, "seed.json"), JSON.stringify({ messages: [{ text }] }));
        return { stdin: undefined, env: { SEED: join(cwd, "seed.json") } };
      },
    ],
  ])("passes with the handoff %s", async (_, change) => {
    expect(await launching(change)).toBe("");
  });

  test.each<[string, Change, RegExp]>([
    [
      "gives only the prompt",
      ({ prompt }) => ({ stdin: prompt }),
      /^failed launch \(in a terminal\): .*not whole/,
    ],
    [
      "cuts a long handoff",
      ({ text }) => ({ stdin: text.slice(0, 20_000) }),
      /^failed launch \(1,500 lines\)/,
    ],
    [
      "drops it when headless",
      ({ headless }) => (headless ? { stdin: "" } : {}),
      /^failed launch \(headless\)/,
    ],
    [
      "drops it on a resume",
      (request) => (request.resumeSession ? { stdin: "" } : {}),
      /^failed launch \(resume\)/,
    ],
    [
      "breaks its marks",
      ({ text, prompt }) => ({ stdin: `${text.replace(/[<>]/g, "")}\n${prompt}` }),
      /lost its marks/,
    ],
    ["drops the user's arguments", () => ({ args: [] }), /^failed .*user's arguments/],
    [
      "splits the user's arguments",
      ({ args }) => ({ args: args.join(" ").split(" ") }),
      /^failed .*user's arguments/,
    ],
    ["returns no warnings", () => ({ warnings: undefined }), /^failed .*lists of strings/],
    [
      "resumes whichever session is the latest",
      ({ args, resumeSession }) => ({ args: resumeSession ? ["--continue", ...args] : args }),
      /^failed launch \(resume\): .*does not name the session/,
    ],
    ["cannot resume", ({ args }) => ({ args }), /^skipped launch \(resume\): .*starts a new session\.$/],
    ["needs its real program", ({ program }) => execFileSync(program), /^skipped .*needs its real program/],
  ])("is reported when it %s", async (_, change, fault) => {
    expect(await launching(change)).toMatch(fault);
  });

  test("fails when a start without a handoff drops the prompt", async () => {
    const start: Launcher["start"] = async ({ program, args }) => ({
      command: program,
      args: [...args],
      warnings: [],
    });
    expect(await launching(() => ({}), start)).toMatch(/^failed launch \(no handoff\): .*its prompt/);
  });
});

test("a saver may refuse with a code, and must neither crash nor save something else", async () => {
  const saving = (save: (cwd: string) => object) =>
    faultsOf({
      deliver: { kind: "save", save: async ({ cwd }) => ({ message: "", warnings: [], ...save(cwd) }) },
    });
  const refuse = () => {
    throw new BatonError("host", "This is no project of mine.");
  };
  const saveNothing = (cwd: string) => {
    writeFileSync(join(cwd, "saved.md"), "");
    return { path: join(cwd, "saved.md") };
  };
  expect(await saving(refuse)).toBe("");
  expect(await saving((cwd) => readdirSync(join(cwd, ".project")))).toMatch(/^failed save .*ENOENT/);
  expect(await saving(saveNothing)).toMatch(/^failed save .*lacks the handoff's next action/);
});

test.each([
  [{ deliver: { prepare } }, 'deliver.kind, which is "launch" or "save"'],
  [
    { deliver: { kind: "launch", start: true } },
    "deliver.program, deliver.prepare, deliver.start as a function",
  ],
  [
    { deliver: { kind: "save", save() {}, options: [{ name: "unit", value: "id" }] } },
    "deliver.options[0].description",
  ],
  [
    { sessions: { ...sessions, instructionFiles: "AGENTS.md" } },
    "sessions.instructionFiles as a list of strings",
  ],
  [
    { deliver: { kind: "save", save() {}, options: [{ name: "-u, --unit", value: "id", description: "" }] } },
    "deliver.options[0].name as a word",
  ],
  [{ records: { read() {} } }, "records.list"],
  [{ install: {} }, "install.bundle, install.plan, install.planRemoval, install.check"],
  [{ label: 7, variables: "HOME" }, "label as a string, variables as a list of strings"],
])("the shape check names what a host lacks (%#)", (members, lacks) => {
  expect(() => checkHost({ name: "mine", ...members })).toThrow(`The adapter mine lacks ${lacks}.`);
});
