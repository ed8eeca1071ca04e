import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BatonError, type StartRequest } from "@baton-handoff/core";
import { runProgram } from "@baton-handoff/core/internal/system";
import { hasFlag, runHostProgram } from "@baton-handoff/core/kit";
import { codexHome } from "../home.js";

const withoutSandbox = ["--dangerously-bypass-approvals-and-sandbox", "--yolo"];

/** With no word on its sandbox, in its arguments or its settings, `codex exec` may only read. */
export function describeReadOnly({ args, env }: StartRequest): string[] {
  const config = join(codexHome(env), "config.toml");
  const isChosen =
    hasFlag(args, "--sandbox", "-s", "--full-auto", "--profile", "-p", "--config", "-c", ...withoutSandbox) ||
    (existsSync(config) && /sandbox_mode|permissions|trust_level/.test(readFileSync(config, "utf8")));
  const advice = "It needs --sandbox workspace-write.";
  return isChosen ? [] : [`Headless, Codex will not be allowed to edit files. ${advice}`];
}

export async function checkStart(request: StartRequest): Promise<void> {
  const { args, headless } = request;
  // Codex refuses a flag that it does not know before it prints its version.
  await runHostProgram(request, [...(headless && args.length > 0 ? ["exec"] : []), ...args, "--version"]);
  if (!headless || hasFlag(args, "--skip-git-repo-check", "--cd", "-C", ...withoutSandbox)) return;
  const git = await runProgram("git", ["rev-parse", "--git-dir"], request).catch(() => undefined);
  if (git?.stderr.includes("not a git repository")) {
    const advice = "Run git init, or add --skip-git-repo-check to its args setting.";
    throw new BatonError("host", `Headless, Codex works only in a git repository. ${advice}`);
  }
}
