import { join } from "node:path";
import { type ChatStep, tool } from "../../rig/chat-model.js";
import { type HostUser, openTerminal, type RunOptions } from "../../rig/index.js";
import { startModel } from "./model.js";

export { say, tool } from "../../rig/chat-model.js";

/** The arguments that let it edit and run commands without asking. */
export const allowAll = ["--approval-mode", "yolo"];

export function shell(command: string): ChatStep {
  return tool("run_shell_command", { command, description: "Run a command" });
}

export function edit(file_path: string, old_string: string, new_string: string): ChatStep[] {
  return [tool("replace", { file_path, instruction: "Make the change.", old_string, new_string })];
}

/** A daily quota, or with `resetsAt` one that says when it resets. */
export function usageLimit({ resetsAt }: { resetsAt?: Date } = {}): ChatStep {
  const seconds = resetsAt && Math.ceil((resetsAt.getTime() - Date.now()) / 1000);
  const types = "type.googleapis.com/google.rpc";
  const detail = seconds
    ? { "@type": `${types}.ErrorInfo`, reason: "QUOTA_EXHAUSTED", domain: "cloudcode-pa.googleapis.com" }
    : {
        "@type": `${types}.QuotaFailure`,
        violations: [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel" }],
      };
  const message = `You exceeded your current quota.${seconds ? ` Your quota will reset after ${seconds}s.` : ""}`;
  return {
    failure: { status: 429, error: { code: 429, status: "RESOURCE_EXHAUSTED", message, details: [detail] } },
  };
}

/** Sets the user's Gemini CLI up to talk to a scripted model, with the project trusted. */
export async function setUpGemini(user: HostUser) {
  const model = await startModel();
  const home = join(user.home, ".gemini");
  Object.assign(user.env, {
    GEMINI_API_KEY: "dummy",
    GOOGLE_GEMINI_BASE_URL: model.url,
    // It would start a second Node with a larger heap, which doubles the time to start.
    GEMINI_CLI_NO_RELAUNCH: "true",
  });
  const settings = {
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    security: { auth: { selectedType: "gemini-api-key" } },
  };
  user.write(join(home, "settings.json"), JSON.stringify(settings));
  user.write(join(home, "trustedFolders.json"), JSON.stringify({ [user.cwd]: "TRUST_FOLDER" }));

  const run = (args: string[], options?: RunOptions) => user.run("gemini", args, options);
  const tui = (args: string[] = [], options?: RunOptions) => openTerminal(user, ["gemini", ...args], options);
  return { model, home, run, tui };
}
