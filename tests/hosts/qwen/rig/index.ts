import { join } from "node:path";
import { type ChatStep, say, startChatModel, tool } from "../../rig/chat-model.js";
import { type HostUser, openTerminal, type RunOptions } from "../../rig/index.js";

export { say, tool };

/** The arguments that let it edit and run commands without asking. */
export const allowAll = ["--approval-mode", "yolo"];

export function shell(command: string): ChatStep {
  return tool("run_shell_command", { command, description: "Run a command" });
}

/** Qwen Code edits only a file that the model has read, by its absolute path. */
export function edit(file_path: string, old_string: string, new_string: string): ChatStep[] {
  return [tool("read_file", { file_path }), tool("edit", { file_path, old_string, new_string })];
}

/** Qwen Code stops only at a quota that "will reset". It retries any other 429 for many minutes. */
export function usageLimit({ resetsAt }: { resetsAt?: Date } = {}): ChatStep {
  const message = `Your quota is exhausted. It will reset ${resetsAt ? `at ${resetsAt.toISOString()}` : "later"}.`;
  return {
    failure: {
      status: 429,
      error: { code: "insufficient_quota", message },
      headers: { "retry-after-ms": "1" },
    },
  };
}

/** Sets the user's Qwen Code up to talk to a scripted model, without the requests that it makes by itself. */
export async function setUpQwen(user: HostUser) {
  const model = await startChatModel({
    aside: ({ tools }) => (tools.length > 1 ? undefined : say("Work on the shop")),
  });
  const home = join(user.home, ".qwen");
  const settings = {
    // Not in the user's environment, where other hosts would take them for theirs.
    env: { OPENAI_API_KEY: "dummy", OPENAI_BASE_URL: model.url, OPENAI_MODEL: "mock-model" },
    general: { enableAutoUpdate: false },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    security: { auth: { selectedType: "openai" } },
    ui: { enableFollowupSuggestions: false },
    memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false, enableAutoSkill: false },
  };
  user.write(join(home, "settings.json"), JSON.stringify(settings));

  const run = (args: string[], options?: RunOptions) => user.run("qwen", args, options);
  const tui = (args: string[] = [], options?: RunOptions) => openTerminal(user, ["qwen", ...args], options);
  return { model, home, run, tui };
}
