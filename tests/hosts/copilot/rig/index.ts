import { join } from "node:path";
import { type ChatStep, startChatModel, tool } from "../../rig/chat-model.js";
import { type HostUser, openTerminal, type RunOptions } from "../../rig/index.js";

export { say, tool } from "../../rig/chat-model.js";

/** The arguments that let it edit and run commands without asking. */
export const allowAll = ["--allow-all"];

export function shell(command: string): ChatStep {
  return tool("bash", { command, description: "Run a command" });
}

/** The path must be absolute. */
export function edit(path: string, old_str: string, new_str: string): ChatStep[] {
  return [tool("edit", { path, old_str, new_str })];
}

/** With a long `retry-after` it does not retry. It records a reset time only as the provider's words. */
export function usageLimit({ resetsAt }: { resetsAt?: Date } = {}): ChatStep {
  const message = `You exceeded your current quota.${resetsAt ? ` It resets at ${resetsAt.toISOString()}.` : ""}`;
  return {
    failure: {
      status: 429,
      error: { code: "insufficient_quota", message },
      headers: { "retry-after": "3600" },
    },
  };
}

/** Sets the user's Copilot CLI up to talk to a scripted model, with the project trusted. */
export async function setUpCopilot(user: HostUser) {
  const model = await startChatModel();
  const home = join(user.home, ".copilot");
  Object.assign(user.env, {
    // Offline mode turns off sign-in, telemetry and updates.
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_PROVIDER_BASE_URL: model.url,
    COPILOT_PROVIDER_API_KEY: "dummy",
    COPILOT_MODEL: "mock-model",
  });
  user.write(join(home, "config.json"), JSON.stringify({ trustedFolders: [user.cwd] }));

  const run = (args: string[], options?: RunOptions) => user.run("copilot", args, options);
  const tui = (args: string[] = [], options?: RunOptions) =>
    openTerminal(user, ["copilot", ...args], options);
  return { model, home, run, tui };
}
