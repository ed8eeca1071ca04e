import { recordPassed } from "@baton-handoff/core/internal/store";
import { expect, test } from "vitest";
import { session } from "./hook-session.js";

const tail =
  "Continue the task you were working on when the limit was reached; do not repeat work that is already complete.";
const automatic = `Your claude.ai usage limit has reset. ${tail}`;

/** A session that has had a prompt, and has then met its limit. */
async function limited() {
  const hooks = session();
  const { user, id, transcript, printed } = hooks;
  const submit = (prompt) => printed("UserPromptSubmit", { prompt });
  await submit("Fix the cart.");
  transcript.usageLimit().save();
  const passOn = () =>
    recordPassed(user.env, "claude", id, { id: "shop/cart", to: "Codex", at: new Date().toISOString() });
  return {
    ...hooks,
    submit,
    passOn,
    isBlocked: async (prompt) => (await submit(prompt))?.decision === "block",
  };
}

test.each([automatic, `Your claude.ai usage is available again before the usage-limit reset. ${tail}`])(
  "a session that was passed on does not continue by itself, and the user is told why: %s",
  async (prompt) => {
    const { submit, passOn } = await limited();
    expect(await submit(prompt)).toBeUndefined();
    await passOn();
    expect(await submit(prompt)).toEqual({
      decision: "block",
      reason: expect.stringMatching(
        /passed on to Codex just now, as shop\/cart.*same files.*baton pass claude --back/,
      ),
      hookSpecificOutput: { hookEventName: "UserPromptSubmit", suppressOriginalPrompt: true },
    });
    expect((await submit("Hello?")).hookSpecificOutput.additionalContext).toContain("passed on to Codex");
  },
);

test("nothing that the user types is blocked, and a question does not take the work back", async () => {
  const { passOn, isBlocked } = await limited();
  await passOn();
  for (const prompt of [
    "continue",
    `Why did it say "${automatic}"?`,
    "<task-notification>Done</task-notification>",
  ])
    expect(await isBlocked(prompt)).toBe(false);
  expect(await isBlocked(automatic)).toBe(true);
});

test.each([
  ["it was passed back", "[Baton handoff shop/cart-2] Carry on.", []],
  ["the user set it working", "Go on here.", ["PostToolUse"]],
])("a session continues by itself again once %s", async (_, prompt, events) => {
  const { hook, submit, passOn, isBlocked } = await limited();
  await passOn();
  await submit(prompt);
  for (const event of events) await hook(event, { tool_name: "Edit" });
  expect(await isBlocked(automatic)).toBe(false);
});

test("the block holds in an ignored project too", async () => {
  const { user, configure, passOn, isBlocked } = await limited();
  configure({ ignore: [user.cwd] });
  await passOn();
  expect(await isBlocked(automatic)).toBe(true);
});

test("at a limit the host is woken once, and the prompt that follows is blocked with the command", async () => {
  const { wake, submit } = await limited();
  const signal = await wake("StopFailure");
  expect(await wake("StopFailure")).toBe("");
  const { decision, reason } = await submit(
    `<task-notification></task-notification>\nStop hook error: ${signal}`,
  );
  expect([decision, reason]).toEqual([
    "block",
    expect.stringMatching(/usage limit is reached.*run: baton pass \w+$/),
  ]);
  expect(await submit(`What does ${signal} mean?`)).toBeUndefined();
});

test("the host is not woken where nobody would read it, or where the prompt might not be blocked", async () => {
  const { wake, passOn } = await limited();
  expect(await wake("StopFailure", {}, { CLAUDE_CODE_SESSION_ATTENDED: "0" })).toBe("");
  expect(await wake("StopFailure", {}, { BATON_RUN: "1" })).toBe("");
  await passOn();
  expect(await wake("StopFailure")).toBe("");

  const withoutPromptHook = session();
  withoutPromptHook.transcript.usageLimit().save();
  expect(await withoutPromptHook.wake("StopFailure")).toBe("");
});

test("a failure that is no usage limit wakes nothing", async () => {
  const { transcript, wake } = await limited();
  const error = { isApiErrorMessage: true, error: "server_error", apiErrorStatus: 529 };
  transcript
    .user("Again.")
    .message("assistant", [{ type: "text", text: "Overloaded" }], error)
    .save();
  expect(await wake("StopFailure")).toBe("");
});
