import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import { readAll } from "@baton-handoff/test-support/reader";
import { ClaudeTranscript } from "@baton-handoff/test-support/transcripts";
import { describe, expect, test } from "vitest";
import { claudeSessions } from "../src/sessions/index.js";

type User = ReturnType<typeof scratch>;

/** Listing and reading must agree. */
async function expectSession(write: (transcript: ClaudeTranscript, user: User) => object) {
  const user = scratch({ git: false });
  const transcript = new ClaudeTranscript(user);
  const expected = write(transcript, user);
  const read = await readAll(claudeSessions, transcript.save());
  const [listed] = await claudeSessions.list(user);
  for (const [key, value] of Object.entries(expected))
    expect([key, listed[key], read[key]]).toEqual([key, value, value]);
}

const reply = [{ type: "text", text: "Done." }];

test.each([
  [
    { apiError: "usage_limit_reached", quotaLimits: { resetsAt: 1797800400 } },
    "Limit",
    "usage-limit",
    "2026-12-20T21:00:00.000Z",
  ],
  [
    { error: "rate_limit" },
    "You've hit your limit · resets 1:10am (Asia/Kolkata)",
    "usage-limit",
    "2026-12-20T19:40:00.000Z",
  ],
  [
    { error: "rate_limit" },
    "Weekly limit reached · resets Jan 2, 9am (UTC)",
    "usage-limit",
    "2027-01-02T09:00:00.000Z",
  ],
  [{ error: "rate_limit" }, "You've hit your limit · resets 7pm (Nowhere/Land)", "usage-limit", undefined],
  [{}, "Claude AI usage limit reached|1797800400", "usage-limit", "2026-12-20T21:00:00.000Z"],
  [
    { error: "unknown" },
    "You have reached your API usage limits. You will regain access on 2027-01-01 at 00:00 UTC.",
    "usage-limit",
    "2027-01-01T00:00:00.000Z",
  ],
  [{ error: "rate_limit", apiErrorIsTransient: true }, "Request rejected (429)", "error", undefined],
  [
    { error: "rate_limit" },
    "Server is temporarily limiting requests (not your usage limit)",
    "error",
    undefined,
  ],
])("the API error %j %j is a %s that resets at %s", (fields, text, ending, resetsAt) =>
  expectSession((transcript) => {
    transcript
      .user("Fix it")
      .message("assistant", [{ type: "text", text }], { isApiErrorMessage: true, ...fields });
    return { ending, resetsAt };
  }),
);

test.each([
  ["is at a usage limit", (one: ClaudeTranscript) => one, "usage-limit"],
  [
    "is so though the user typed in mid-turn",
    (one: ClaudeTranscript) =>
      one
        .record({ type: "attachment", attachment: { type: "queued_command", prompt: "Hurry" } })
        .say("Left: the form."),
    "usage-limit",
  ],
  ["is not held against the next", (one: ClaudeTranscript) => one.user("Go on").say("Done."), "finished"],
])("a turn that was wrapped up %s", (_, go, ending) =>
  expectSession((transcript) => {
    go(
      transcript
        .user("Fix it")
        .message("user", "[Note]", { isMeta: true, usageLimitNote: "wrap_up" })
        .edit("a.js")
        .say("Left: the form."),
    );
    return { ending };
  }),
);

describe("a session's directory", () => {
  const workIn = (transcript: ClaudeTranscript, cwd: string) =>
    transcript.message("user", "Go on", { cwd }).message("assistant", reply, { cwd });

  test("stays when only its shell goes to a subfolder, or into a submodule", () =>
    expectSession((transcript, user) => {
      user.write("vendor/.git", "gitdir: ../.git/modules/vendor");
      workIn(transcript.user("Fix it"), join(user.cwd, "vendor", "src"));
      return { cwd: user.cwd, startedIn: undefined };
    }));

  test.each([".claude/worktrees/cards", ".worktrees/cards", "../cards"])(
    "follows it into the worktree %s",
    (path) =>
      expectSession((transcript, user) => {
        user.write(`${path}/.git`, "gitdir: /shop/.git/worktrees/cards\n");
        workIn(transcript.user("Fix it"), join(user.cwd, path, "src"));
        return { cwd: join(user.cwd, path), startedIn: user.cwd };
      }),
  );

  test.each(["../blog", "blog"])("follows /cd to the project %s", (path) =>
    expectSession((transcript, user) => {
      const cwd = join(user.cwd, path);
      user.write(`${path}/.git/HEAD`, "");
      transcript.user("Fix it").user(`<command-name>/cd</command-name>\n<command-args>${cwd}</command-args>`);
      workIn(workIn(transcript, cwd), cwd);
      return { cwd, startedIn: user.cwd };
    }),
  );
});

test.each([
  ["sdk-ts", ["Add cards", "Now the form"], {}, false],
  ["sdk-ts", ["Add cards"], { origin: { kind: "human" } }, false],
  ["sdk-py", ["Review this"], {}, true],
  ["sdk-cli", ["Add cards", "Now the form"], {}, true],
  ["claude-vscode", ["Add cards"], {}, false],
])("through %s, %j %j is headless: %s", (entrypoint, prompts, fields, headless) =>
  expectSession((transcript) => {
    for (const text of prompts)
      transcript.message("user", text, { entrypoint, ...fields }).message("assistant", reply, { entrypoint });
    return { headless };
  }),
);

test.each([
  [[], true],
  [["Thanks, now fix it"], undefined],
])("a scheduled session in which the user then said %j is automated: %s", (prompts, automated) =>
  expectSession((transcript) => {
    for (const text of ['<scheduled-task name="nightly">Check</scheduled-task>', ...prompts])
      transcript.user(text).say("Done.");
    return { automated };
  }),
);

test.each([
  ["a running process", () => process.pid, true],
  ["a process that is gone", () => spawnSync(process.execPath, ["-e", "0"]).pid, false],
])("a session that %s has noted is open or not", (_, pidOf, open) =>
  expectSession((transcript, user) => {
    const pid = pidOf();
    user.write(
      join(user.home, `.claude/sessions/${pid}.json`),
      JSON.stringify({ pid, sessionId: transcript.user("Fix it").id }),
    );
    return { open };
  }),
);

test("a session that is filed twice is listed once, and a file that cannot be read is a warning with the cause", async () => {
  const user = scratch({ git: false });
  const transcript = new ClaudeTranscript(user).user("Fix it");
  user.write(
    join(user.home, `.claude/projects/other/${transcript.id}.jsonl`),
    readFileSync(transcript.save()),
  );
  user.write(join(user.home, ".claude/projects/other/wide.jsonl"), Buffer.from("\uFEFF{}", "utf16le"));
  transcript.user("Go on").save();
  const warnings: string[] = [];
  expect(await claudeSessions.list({ ...user, onWarning: (text) => warnings.push(text) })).toMatchObject([
    { lastRequest: "Go on" },
  ]);
  expect(warnings).toEqual([expect.stringContaining("UTF-16")]);
  expect(await claudeSessions.list({ ...user, id: transcript.id })).toMatchObject([
    { path: transcript.path },
  ]);
});
