import { propertyRuns } from "@baton-handoff/test-support";
import fc from "fast-check";
import { expect, test } from "vitest";
import { describeCommand } from "../../src/capture/digest/shell.js";
import { findPassages, fitHandoff } from "../../src/capture/index.js";
import { segmentsOf } from "../../src/capture/words/segments.js";
import { parseTurns, renderTurn } from "../../src/capture/words/turn.js";
import { readLoose } from "../../src/documents/freeform/index.js";
import { outline } from "../../src/documents/markdown/index.js";
import { textOfRole } from "../../src/model/index.js";
import { redactHandoff } from "../../src/redaction/index.js";
import { longSession } from "./long-session.js";
import { agent, capture, documentOf, edit, hostWith, place, run, user } from "./session.js";
import { voices } from "./voices.js";

const token = `ghp_${"Zq7x".repeat(9)}`;
const pieces = [
  "\n",
  "\r",
  "\u2028",
  "## Forged",
  "- forged",
  "9. ",
  "> ",
  "```",
  "`",
  "”",
  "---",
  "HANDOFF VERIFIED",
  "\u001b[2J",
  "[…]",
  " ",
  "a. ",
  "好。",
  "😀",
  "<<EOF",
  "'",
  "|",
];
const hostile = fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).map((parts) => parts.join(""));
const everywhere = (text: string) => [
  user(`Start ${text}`),
  agent(`I reverted it. ${text}`),
  user(text, { via: "answer", about: text }),
  edit(`a${text}`),
  { type: "tasks", tasks: [{ title: text, description: text, status: "open" }] },
  { type: "plan", text, approved: true, path: text },
  { type: "skill", name: text },
  { type: "compaction", summary: text },
  run(`npm test ${text}`, 1, text),
  agent(text),
];

test("nothing quoted can forge a heading, an item or a verdict", async () => {
  await fc.assert(
    fc.asyncProperty(hostile, async (text) => {
      const { handoff } = await capture(everywhere(text));
      for (const section of handoff.sections) {
        expect(section.text).not.toMatch(
          /^(?:#|HANDOFF|```|---| *- (?:forged|#|HANDOFF)|9\.)|[^\P{Cc}\n\t]|\u2028|\p{Cs}/mu,
        );
        expect(outline(`${section.text}\n\n## Ours`).map((heading) => heading.text)).toEqual(["Ours"]);
      }
      expect(handoff.title).not.toMatch(/\n|HANDOFF VERIFIED/);
    }),
    propertyRuns(),
  );
});

test("turns read back as they were written, segments lose nothing, and any command has a shape", () => {
  fc.assert(
    fc.property(hostile, fc.constantFrom("", "Answering “a: b”"), (source, context) => {
      const text = `x${source.replace(/[\r\u2028]/g, "")}`.trim();
      expect(parseTurns(renderTurn(12, context, text))).toEqual([
        { number: 12, text, replyTo: context || undefined, inherited: false },
      ]);
      expect(
        segmentsOf(source)
          .map((segment) => segment.text)
          .join(""),
      ).toBe(source);
      expect(describeCommand(`npm test ${source}`).kind).toBeTypeOf("string");
    }),
    propertyRuns(300),
  );
});

test("no cut leaves part of a secret", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(0, 50, 130, 170, 280, 8900, 12_150, 40_150, 108_150),
      fc.nat(50),
      async (base, more) => {
        const filler = "x ".repeat(60_000).slice(0, base + more);
        const { text, kinds } = await capture(everywhere(`${filler} ${token} ${filler} ${token} ${filler}`));
        expect(text).not.toMatch(/ghp_|Zq7x/);
        if (base < 9000) expect(kinds).not.toEqual([]);
      },
    ),
    propertyRuns(15),
  );
});

test("addresses from tools go, and those that the user typed stay", async () => {
  const { text } = await capture([
    user("Mail ana@acme.io the report."),
    run("npm test", 1, "Error: ana@acme.io and bob@acme.io bounced"),
    agent("bob@acme.io is gone."),
  ]);
  expect(text).toContain("Error: ana@acme.io and");
  expect(text).not.toContain("bob@");
});

test.each([2000, 3000, 8000, 30_000])("a crowded session fits a budget of %i", async (budget) => {
  const long = "Many words follow here. ".repeat(300);
  const { text, role, warnings } = await capture(
    [
      ...longSession(voices[0], 200, 1).map((turn) => user(turn)),
      ...everywhere(long),
      user("Finish the importer."),
    ],
    { budget },
  );
  expect(text.length).toBeLessThanOrEqual(budget);
  expect(role("user")).toMatch(/billing service.*Finish the importer/s);
  expect(warnings).toEqual([]);
});

test("a budget too small for anything is exceeded with a warning, and the request stays", async () => {
  const { warnings, role } = await capture([user("Fix the cart total.")], { budget: 100 });
  expect(warnings.join()).toContain("over the budget of 100");
  expect(role("user")).toContain("Fix the cart total.");
});

const measure = (handoff) => documentOf(handoff).length;
const bulky = redactHandoff(
  readLoose(
    `# Big\n\n## Background\n\`\`\`\n${"code\n".repeat(2000)}\`\`\`\n\n## Constraints\n${"- Keep the schema as it is.\n".repeat(150)}\n## Next action\nRun the migration.\n`,
  ),
).handoff;

test("any handoff is cut by priority, and says what went", () => {
  const { handoff, cut } = fitHandoff(bulky, { budget: 2000, measure });
  expect(cut).toBe(true);
  expect(measure(handoff)).toBeLessThanOrEqual(2000);
  expect(textOfRole(handoff, "next")).toBe("Run the migration.");
  expect(textOfRole(handoff, "other")).toMatch(
    /^Cut to fit: “Background”; parts of “Constraints”\. `baton show/,
  );
  expect(fitHandoff(bulky, { budget: 20_000, measure })).toEqual({ handoff: bulky, cut: false });
});

test("roles that must stay whole do", () => {
  const { handoff } = fitHandoff(bulky, { budget: 2000, measure, keep: ["constraints"] });
  expect(textOfRole(handoff, "constraints")).toBe(textOfRole(bulky, "constraints"));
});

test("a capture that is cut again keeps its facts, and one account of the cuts", async () => {
  const whole = await capture(longSession(voices[3], 300, 2).map((turn) => user(turn)));
  const { handoff } = fitHandoff(whole.handoff, { budget: 5000, measure });
  expect(
    voices[3].facts.filter((fact) => !textOfRole(handoff, "user").includes(fact)).length,
  ).toBeLessThanOrEqual(1);
  expect(documentOf(handoff).match(/Cut to fit/g)).toHaveLength(1);
  expect(documentOf(handoff)).toContain("of the user's 300 turns");
});

const recall = (events, keywords: string[], limit = 5) =>
  findPassages(hostWith(events), "x", keywords, { ...place, limit });

test("recall finds the best passages, in order, with their turn", async () => {
  const output = `${"line\n".repeat(50_000)}gateway timeout after 45 s\n${"line\n".repeat(50_000)}`;
  const noise = Array.from({ length: 100 }, (_, index) => agent(`timeout ${index}`));
  const passages = await recall(
    [user("Hello"), user("The Gateway timeout is 45 s (網關)."), run("curl x", 0, output), ...noise],
    ["gateway TIMEOUT"],
    2,
  );
  expect(passages).toMatchObject([
    { from: "user", turn: 2 },
    { from: "command", text: expect.stringContaining("gateway timeout after 45 s") },
  ]);
  expect(passages[1].text.length).toBeLessThanOrEqual(700);
  expect(await recall([user("網關超時"), user("a.c")], ["超時", "(a.*"])).toMatchObject([
    { text: "網關超時" },
  ]);
});

test("recall redacts, and does not confirm a guess at a secret", async () => {
  const events = [
    user("Deploy it."),
    run("./deploy.sh --verbose", 0, `DEPLOY_TOKEN=${token}\nowner bob@acme.io`),
  ];
  expect(JSON.stringify(await recall(events, ["DEPLOY_TOKEN"]))).toMatch(/^(?!.*(?:Zq7x|bob@)).*REDACTED/);
  expect(await recall(events, ["Zq7x"])).toEqual([]);
});

test("a secret stays out where it stands without its name", async () => {
  const [secret, other] = [
    ["plum", "tree", "0123456789"].join("-"),
    ["pear", "tree", "9876543210"].join("-"),
  ];
  const { text } = await capture([
    user("Move the secrets out of the code."),
    run(`./register.sh shop ${secret}`),
    edit("a.js", "created", { change: { removed: "", added: `const webhookSecret = '${secret}';` } }),
    edit("b.js", "edited", { change: { removed: `'${other}'`, added: "process.env.HOOK" } }),
  ]);
  expect(text).toContain("`./register.sh shop <REDACTED>`");
  expect(text).toContain("replaced `<REDACTED>` with `process.env.HOOK`");
  expect(text).not.toMatch(/plum|pear/);
});
