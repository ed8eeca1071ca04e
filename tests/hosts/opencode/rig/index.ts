import { join } from "node:path";
import { type ChatStep, startChatModel, tool } from "../../rig/chat-model.js";
import { type HostUser, openTerminal, type RunOptions, useVariant } from "../../rig/index.js";

export { say, tool, usageLimit } from "../../rig/chat-model.js";

export type Version = 1 | 2;

export function shell(command: string, version: Version = 1): ChatStep {
  return version === 1 ? tool("bash", { command, description: "Run a command" }) : tool("shell", { command });
}

export function edit(path: string, oldString: string, newString: string, version: Version = 1): ChatStep[] {
  return [tool("edit", { [version === 1 ? "filePath" : "path"]: path, oldString, newString })];
}

/** Sets the user's OpenCode up to talk to a scripted model, and to fetch nothing. */
export async function setUpOpencode(user: HostUser, { version = 1 as Version, config = {} } = {}) {
  const model = await startChatModel();
  if (version === 2) useVariant(user, "opencode", "2");
  const home = join(user.home, ".config", "opencode");
  for (const feature of ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "FREE_MODELS"]) {
    user.env[`OPENCODE_DISABLE_${feature}`] = "1";
  }
  user.env.npm_config_offline = "true";
  const mock = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL: model.url, apiKey: "dummy" },
    models: { "mock-1": { limit: { context: 200_000, output: 8000 } } },
  };
  const quiet = { autoupdate: false, share: "disabled", lsp: false, formatter: false };
  const settings = {
    model: "mock/mock-1",
    enabled_providers: ["mock"],
    provider: { mock },
    ...quiet,
    ...config,
  };
  user.write(join(home, "opencode.json"), JSON.stringify(settings));

  // `run` takes its directory from PWD.
  const run = (args: string[], options: RunOptions = {}) =>
    user.run("opencode", args, { ...options, env: { PWD: options.cwd ?? user.cwd, ...options.env } });
  const tui = (args: string[] = [], options?: RunOptions) =>
    openTerminal(user, ["opencode", ...args], options);
  return { model, home, run, tui };
}
