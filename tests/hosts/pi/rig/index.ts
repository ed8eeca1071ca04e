import { join } from "node:path";
import { type ChatStep, startChatModel, tool } from "../../rig/chat-model.js";
import { type HostUser, openTerminal, type RunOptions } from "../../rig/index.js";

export { say, tool, usageLimit } from "../../rig/chat-model.js";

export function shell(command: string): ChatStep {
  return tool("bash", { command });
}

export function edit(path: string, oldText: string, newText: string): ChatStep[] {
  return [tool("edit", { path, edits: [{ oldText, newText }] })];
}

/** Sets the user's pi up to talk to a scripted model, and to retry a failed request once, at once. */
export async function setUpPi(user: HostUser) {
  const model = await startChatModel();
  const home = join(user.home, ".pi", "agent");
  Object.assign(user.env, { PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" });
  const models = [{ id: "mock-1", contextWindow: 200_000, maxTokens: 8000 }];
  const mock = { baseUrl: model.url, api: "openai-completions", apiKey: "dummy", models };
  user.write(join(home, "models.json"), JSON.stringify({ providers: { mock } }));
  const settings = {
    defaultProvider: "mock",
    defaultModel: "mock-1",
    enableInstallTelemetry: false,
    enableAnalytics: false,
    retry: { maxRetries: 1, baseDelayMs: 10 },
  };
  user.write(join(home, "settings.json"), JSON.stringify(settings));

  const run = (args: string[], options?: RunOptions) => user.run("pi", args, options);
  const tui = (args: string[] = [], options?: RunOptions) => openTerminal(user, ["pi", ...args], options);
  return { model, home, run, tui };
}
