import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fixtures, scratch } from "@baton-handoff/test-support";
import { plantedFacts, plantedNoise, plantSession } from "@baton-handoff/test-support/planted-session";
import {
  ClaudeTranscript,
  CodexTranscript,
  type Host,
  startTranscript,
} from "@baton-handoff/test-support/transcripts";
import { describe, expect, test } from "vitest";
import { capture, recalled } from "./operations.js";

const hosts: Host[] = ["claude", "codex"];

describe.each(hosts)("a %s session", (host) => {
  test("of 1 MB keeps its 11 planted facts and none of the noise, and recall finds what was cut", async () => {
    const user = scratch();
    const { id, text } = await capture(user, plantSession(host, { ...user, bytes: 1_000_000 }).path);
    expect(Object.values(plantedFacts).filter((fact) => !text.includes(fact))).toEqual([]);
    expect(Object.values(plantedNoise).filter((noise) => text.includes(noise))).toEqual([]);
    expect(text.length).toBeLessThanOrEqual(8000);

    const found = await recalled(user, id, "token", "DATABASE_URL", "x-api-key", "charges", "guidelines");
    expect(found).toContain("x-api-key");
    expect(found).not.toContain("DATABASE_URL");
    expect(Object.values(plantedNoise).filter((noise) => found.includes(noise))).toEqual([]);
  });

  test("keeps a rule through 200 turns, a request's tail, the last turn, the tasks and the last steps", async () => {
    const user = scratch();
    const session = startTranscript(host, user).user(
      `Redesign the settings screen. ${"It has grown a lot over the years and nobody likes it. ".repeat(200)}Do it without changing the concept`,
    );
    session.say("Starting.").user("no TUI; global mode must skip locked resources; timeout 45 s");
    for (let turn = 0; turn < 200; turn++)
      session.say(`Screen ${turn} is done.`).user(`Now screen ${turn + 1}, the same way.`);
    session
      .tasks([
        { title: "Move the toggles", status: "completed" },
        { title: "Rename the tabs", status: "completed" },
        { title: "Add search", status: "pending" },
      ])
      .user("revise the plan, do not implement yet")
      .edit("a.ts")
      .edit("b.ts")
      .run("npm test", "not ok 1 - tabs", 1)
      .usageLimit();
    const { id, text } = await capture(user, session.save());
    for (const words of [
      "without changing the concept",
      "> no TUI; global mode must skip locked resources; timeout 45 s\n",
      "> revise the plan, do not implement yet\n",
      "- `npm test` exited 1: `not ok 1 - tabs`",
    ])
      expect(text).toContain(words);
    expect(text).toMatch(/## Open tasks\n+- “Add search”\n+## Tasks that the agent marked done\n+- “Move/);
    expect(text).not.toContain("screen 17,");
    expect(await recalled(user, id, "screen", "17,")).toContain("Now screen 17, the same way.");
  });

  test("that ends after an edit, claiming a pass, says that no test has run since", async () => {
    const user = scratch();
    const session = startTranscript(host, user)
      .user("Fix the total.")
      .run("npm test", "3 passing")
      .edit("cart.js");
    const { text } = await capture(user, session.say("All tests pass.").usageLimit().save());
    expect(text).toContain("`cart.js` changed; no test has run since");
    expect(text).not.toContain("## Verified");
  });

  test("that opens with a summary does not take “go on” for the task", async () => {
    const user = scratch();
    const session = startTranscript(host, user)
      .compact("The user wants the importer ported to Rust.")
      .user("go on");
    const { text } = await capture(user, session.save());
    expect(text).toContain("importer ported to Rust");
    expect(text).not.toMatch(/^# go on/m);
  });

  test("points at the project's instruction file, even when its transcript does not", async () => {
    const user = scratch();
    const name = host === "claude" ? "CLAUDE.md" : "AGENTS.md";
    user.write(name, "Amounts are integer cents.\n");
    const { text } = await capture(user, startTranscript(host, user).user("Fix the total.").save());
    expect(text).toMatch(new RegExp(`Instruction files.*\`${name}\``));
  });
});

test("Claude Code's refused write, undone edit, running server and answers are what they were", async () => {
  const user = scratch({ git: false });
  const session = new ClaudeTranscript({ home: user.home, cwd: "/elsewhere/shop" }).user("Fix the rounding.");
  const swap = (old_string: string, new_string: string) =>
    session.tool("Edit", { file_path: "/elsewhere/shop/money.js", old_string, new_string }, "Updated.");
  swap("floor", "round");
  swap("round", "floor");
  const refusal = "The user doesn't want to proceed with this tool use.";
  const questions = [{ question: "Where?", options: [{ label: "Both", description: "Cart and invoice" }] }];
  session
    .tool("Write", { file_path: "/elsewhere/shop/NOTES.md" }, refusal, { failed: true })
    .tool(
      "AskUserQuestion",
      { questions },
      `${refusal} the user said:\nThe user wants to clarify these questions.`,
      { failed: true },
    )
    .tool("AskUserQuestion", { questions }, "Answered.", {
      details: { answers: { "Where?": "Both" }, annotations: { "Where?": { notes: "Both" } } },
    })
    .tool("Bash", { command: "npm run dev" }, "Started.", { details: { backgroundTaskId: "b1" } })
    .say("May I run the migration?");
  const { text } = await capture(user, session.save());
  expect(text).toContain("Edited, then reverted: `money.js`");
  expect(text).toContain("write to `NOTES.md` was declined");
  expect(text).toContain("Answering “Where? (Both: Cart and invoice)”:\n   > Both\n\n");
  expect(text).not.toContain("clarify");
  expect(text).toContain("`npm run dev` was still running");
  expect(text).toContain("The agent asked: “May I run the migration?”");
});

test("Codex's refused patch and undone patch are what they were", async () => {
  const user = scratch({ git: false });
  const session = new CodexTranscript({ home: user.home, cwd: "/elsewhere/shop" }).user("Fix the rounding.");
  const patch = (body: string, result = "Success. Updated the following files:") =>
    session.tool("apply_patch", `*** Begin Patch\n${body}\n*** End Patch`, result);
  patch("*** Update File: money.js\n@@\n-floor\n+round\n*** Update File: cart.js\n@@\n-a\n+b");
  patch("*** Update File: money.js\n@@\n-round\n+floor");
  patch("*** Add File: NOTES.md\n+x", "patch rejected by user");
  const { text } = await capture(user, session.save());
  expect(text).toContain("- Edited: `cart.js`\n- Edited, then reverted: `money.js`\n");
  expect(text).toContain("write to `NOTES.md` was declined");
});

test.each([
  ["claude/usage-limit", /starting from the failing `npm test`.*codes ignore case/s, /Verified/],
  [
    "claude/fix-and-correction",
    /open task “Add free shipping.*then reverted: `src\/legacy\/tax.js`/s,
    /Failing/,
  ],
  [
    "claude/secret",
    /`git push origin main` was declined.*command: `src\/cart.js`/s,
    /Failing|(?:Edited|command).*README/,
  ],
  ["claude/rewind", /`src\/count.js` changed; no test has run since/, /as a class|Cart\.class/],
  ["codex/correction", /then reverted: `src\/legacy-money.js`/, /Failing/],
  ["codex/compaction", /Respóndeme siempre en español.*open task “Documentar/s, /still fails/],
  ["codex/secret-direct-tools", /All tests pass.*no test has run since/s, /Verified/],
])("the real session %s gets its state right", async (name, shown, absent) => {
  const folder = join(fixtures, "sessions", name);
  const [file] = readdirSync(folder).filter((each) => each.endsWith(".jsonl"));
  const { text } = await capture(scratch({ git: false }), join(folder, file));
  expect(text).toMatch(shown);
  expect(text).not.toMatch(absent);
});
