import { randomBytes } from "node:crypto";
import { pathToFileURL } from "node:url";
import {
  type CommandLine,
  commandLauncher,
  flagValue,
  type HostStart,
  hasFlag,
  parseObject,
  runHostProgram,
} from "@baton-handoff/core/kit";
import { warnOfPermissions } from "./permissions.js";
import { type Delivery, pluginSource } from "./plugin.js";
import { dataDirectory } from "./sessions/index.js";
import { Log } from "./sessions/log.js";

/** Whether the user's own arguments choose the session. */
function choosesSession({ args }: HostStart): boolean {
  return hasFlag(args, "--session", "-s", "--continue", "-c");
}

/** The interface never sends a prompt that ends in `@word`, as it offers to complete that. */
function promptFlag(prompt: string | undefined): string[] {
  return prompt ? [`--prompt=${prompt.replace(/@\S*$/, "$& ")}`] : [];
}

/** The variable that loads Baton's plugin, on top of what the user keeps in it. Undefined if that is not JSON. */
function loadPlugin({ env, writeFile }: HostStart, delivery: Delivery): CommandLine["env"] {
  const config = parseObject(env.OPENCODE_CONFIG_CONTENT || "{}");
  if (!config) return undefined;
  const plugin = [
    config.plugin ?? [],
    pathToFileURL(writeFile("baton.mjs", pluginSource(delivery))).href,
  ].flat();
  return { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, plugin }) };
}

function startV1(start: HostStart): CommandLine {
  const { args, headless, resumeSession, handoff, prompt, message } = start;
  const session = resumeSession ? ["--session", resumeSession] : [];
  if (headless)
    return { args: ["run", ...args, ...session], stdin: message ?? "", env: loadPlugin(start, {}) };
  // With a session, 1.x drops `--prompt`, so the plugin sends it.
  const resumed = prompt && (resumeSession ?? flagValue(args, "--session", "-s"));
  const hasPlugins = !hasFlag(args, "--pure") && !/^(?:1|true)$/i.test(start.env.OPENCODE_PURE ?? "");
  const env = hasPlugins && loadPlugin(start, { session: resumed, handoff: handoff?.text, prompt });
  if (env) return { args: [...args, ...session, ...promptFlag(resumed ? undefined : prompt)], env };
  // Its small interface does send a prompt to a resumed session.
  const warning =
    "OpenCode cannot load Baton's plugin here, so the handoff is an argument, which other users of this machine can see.";
  return {
    args: [...args, ...session, ...(resumed ? ["--mini"] : []), ...promptFlag(message)],
    warnings: handoff ? [warning] : [],
  };
}

/** Ids sort newest first: they begin with the low six bytes of the time, inverted. */
function newId(prefix: "ses" | "msg"): string {
  const time = BigInt(Date.now()) << 12n;
  const order = BigInt.asUintN(48, prefix === "ses" ? ~time : time)
    .toString(16)
    .padStart(12, "0");
  return `${prefix}_${order}${randomBytes(7).toString("hex")}`;
}

/** Puts the handoff in the session, as a message that is not the user's. */
async function seedV2(start: HostStart, id: string, server: string[]): Promise<void> {
  const { handoff, resumeSession, cwd, runFirst, writeFile } = start;
  if (!handoff) return;
  const { text, title } = handoff;
  if (resumeSession) {
    // This takes its body only as an argument.
    await runFirst([
      "api",
      ...server,
      "POST",
      `/api/session/${id}/synthetic`,
      "--data",
      JSON.stringify({ text, resume: false }),
    ]);
    return;
  }
  const now = Date.now();
  const tokens = { input: 0, output: 0, reasoning: 0, cache: { read: 0, write: 0 } };
  const info = {
    id,
    projectID: "global",
    title,
    cost: 0,
    tokens,
    time: { created: now, updated: now },
    location: { directory: cwd },
  };
  const messages = [{ id: newId("msg"), type: "synthetic", time: { created: now }, text }];
  await runFirst([
    "session",
    "import",
    ...server,
    writeFile("session.json", JSON.stringify({ info, messages })),
  ]);
}

async function startV2(start: HostStart): Promise<CommandLine> {
  const { args, headless, resumeSession, supervised, prompt, message } = start;
  const address = flagValue(args, "--server");
  // The background service would go on working after Baton has ended the host.
  const standalone = supervised && !address && !hasFlag(args, "--standalone") ? ["--standalone"] : [];
  const id = resumeSession ?? (choosesSession(start) ? undefined : newId("ses"));
  const flags = [...args, ...standalone, ...(id ? ["--session", id] : [])];
  if (headless) return { args: ["run", ...flags], stdin: message ?? "", sessionId: id };
  if (!id) return { args: [...flags, ...promptFlag(message)] };
  await seedV2(start, id, address ? ["--server", address] : flags.filter((flag) => flag === "--standalone"));
  return { args: [...flags, ...promptFlag(prompt)], sessionId: id };
}

export const opencodeLauncher = commandLauncher({
  program: "opencode",
  check: async (request) => void (await runHostProgram(request, ["--version"])),
  async commandLine(start) {
    // Both versions are named `opencode`.
    const version = await start.runFirst(["--version"]).catch(() => "");
    const line = Number(/(\d+)\.\d+\.\d/.exec(version)?.[1]) >= 2 ? await startV2(start) : startV1(start);
    return { ...line, warnings: [...(line.warnings ?? []), ...warnOfPermissions(start)] };
  },
  currentSession: async ({ env, pids }) => new Log(dataDirectory(env)).sessionOf(pids),
});
