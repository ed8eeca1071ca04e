import { join } from "node:path";
import { type HostUser, openTerminal, type RunOptions } from "../../rig/index.js";
import { driveAppServer } from "./app-server.js";
import { startModel } from "./model.js";

export type { ModelRequest } from "./model.js";
export * from "./steps.js";

interface CodexOptions {
  /** Whether the user has already trusted the project. Default: true. */
  trusted?: boolean;
  /** Top-level keys of config.toml. `undefined` leaves a key to Codex's default. */
  settings?: Record<string, string | number | boolean | undefined>;
  /** TOML tables to add to config.toml. */
  tables?: string;
}

function configFor(
  url: string,
  cwd: string,
  { trusted = true, settings, tables = "" }: CodexOptions,
): string {
  const keys = Object.entries({
    model_provider: "scripted",
    check_for_update_on_startup: false,
    approval_policy: "never",
    sandbox_mode: "workspace-write",
    ...settings,
  }).flatMap(([key, value]) => (value === undefined ? [] : [`${key} = ${JSON.stringify(value)}`]));
  return `${keys.join("\n")}
[analytics]
enabled = false
[features]
apps = false
daemon_updates = false
remote_plugin = false
unbounded_connection_retries = false
[model_providers.scripted]
name = "scripted"
base_url = "${url}"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
${trusted ? `[projects."${cwd}"]\ntrust_level = "trusted"` : ""}
${tables}
`;
}

/** Sets the user's Codex up to talk to a scripted model. */
export async function setUpCodex(user: HostUser, options: CodexOptions = {}) {
  const model = await startModel();
  const home = join(user.home, ".codex");
  const config = user.write(join(home, "config.toml"), configFor(model.url, user.cwd, options));
  const run = (args: string[], runOptions?: RunOptions) => user.run("codex", args, runOptions);

  /** One headless turn, in a new thread or in `resume`. Throws unless a thread started. */
  async function exec(
    prompt: string,
    { resume, args = [], ...rest }: RunOptions & { resume?: string; args?: string[] } = {},
  ) {
    const thread = resume ? ["resume", resume] : [];
    const result = await run(["exec", "--json", ...args, ...thread, "-"], { ...rest, input: prompt });
    const threadId = /"thread_id":"([^"]+)"/.exec(result.stdout)?.[1];
    if (!threadId) throw new Error(`codex exec started no thread:\n${result.stderr}`);
    return { ...result, threadId };
  }

  const tui = (args: string[] = [], runOptions?: RunOptions) =>
    openTerminal(user, ["codex", ...args], runOptions);
  const appServer = () => driveAppServer(user);
  const startDaemon = () => run(["app-server", "daemon", "start"]);
  return { model, home, config, run, exec, tui, appServer, startDaemon };
}

export type Codex = Awaited<ReturnType<typeof setUpCodex>>;
