import { join } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import { callHook, callWakeHook, diagnose, hookContext } from "@baton-handoff/test-support/hooks";
import { libraryFor } from "@baton-handoff/test-support/library";
import { ClaudeTranscript } from "@baton-handoff/test-support/transcripts";

export const rule = "Keep prices in whole cents.";

/** A Claude Code session, and its hooks as the host would call them. `hook` gives what reaches the model. */
export function session() {
  const user = scratch();
  const transcript = new ClaudeTranscript(user).user(rule).edit("src/cart.js").run("npm test", "1 failed", 1);
  const common = {
    session_id: transcript.id,
    transcript_path: transcript.save(),
    cwd: user.cwd,
    context_window: { context_window_size: 200_000 },
  };
  const calling =
    (call) =>
    (hook_event_name, fields = {}, env = {}) =>
      call("claude", { ...user.env, ...env }, { hook_event_name, ...common, ...fields });
  const useTokens = (usage, fields = {}) =>
    transcript.record({ type: "assistant", message: { content: [], usage }, ...fields }).save();
  return {
    user,
    id: transcript.id,
    transcript,
    baton: libraryFor(user),
    feed: (input) => hookContext("claude", user.env, input),
    hook: calling(hookContext),
    printed: calling(callHook),
    wake: calling(callWakeHook),
    useTokens,
    answer: (tokens, fields) => useTokens({ input_tokens: 0, cache_read_input_tokens: tokens }, fields),
    configure: (settings) =>
      user.write(join(user.home, ".config/baton/config.json"), JSON.stringify(settings)),
    doctor: () => diagnose(user),
  };
}
