import { join } from "node:path";
import { expect } from "vitest";
import { setUpClaude } from "../claude/rig/index.js";
import { setUpCodex } from "../codex/rig/index.js";
import { type HostUser, hostUser, listProcessesOf } from "../rig/index.js";

export const request = "Fix the cart total. Never touch the tax table.";
export const inSeconds = (seconds: number) => ({ resetsAt: new Date(Date.now() + seconds * 1000) });

/** Claude Code on a subscription, allowed to edit and run commands, and Codex. */
export async function bothHosts() {
  const user = hostUser();
  const claude = await setUpClaude(user, { subscription: true });
  const codex = await setUpCodex(user);
  const allowed = ["--permission-mode", "manual", "--allowedTools", "Edit", "Bash"];
  expect((await user.baton(["config", "set", "args.claude", "--", ...allowed])).status).toBe(0);
  return { user, claude, codex, cart: join(user.cwd, "src/cart.js") };
}

export function commandsOf({ home }: HostUser): string {
  return listProcessesOf(home)
    .map(({ command }) => command)
    .filter((command) => !/^(tmux|bash -c trap) /.test(command))
    .join("\n");
}
