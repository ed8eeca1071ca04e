import { execFileSync, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { onTestFinished } from "vitest";
import type { HostUser, RunOptions } from "./user.js";
import { until } from "./wait.js";

const exitLine = /\[exited (\d+)\]/;

/** Runs a command in a real terminal, under a tmux server of its own, until the test ends. */
export function openTerminal(user: HostUser, command: string[], options: Omit<RunOptions, "input"> = {}) {
  const server = ["-u", "-f", "/dev/null", "-S", `/tmp/tmux-${randomUUID()}`];
  const env = { ...user.env, ...options.env };
  const tmux = (...args: string[]) => execFileSync("tmux", [...server, ...args], { env, encoding: "utf8" });
  const wrapper = 'trap : INT; "$@"; echo "[exited $?]"; exec sleep infinity';
  const window = ["-x", "160", "-y", "60", "-c", options.cwd ?? user.cwd];
  tmux("new-session", "-d", ...window, "bash", "-c", wrapper, "-", ...command);
  onTestFinished(() => void spawnSync("tmux", [...server, "kill-server"], { env }));

  const screen = () => tmux("capture-pane", "-p", "-J").replace(/\s*\n/g, "\n");
  const shows = (wanted: string | RegExp) =>
    typeof wanted === "string" ? screen().includes(wanted) : wanted.test(screen());
  const waitFor = (wanted: string | RegExp, timeoutMs?: number) =>
    until(
      () => shows(wanted),
      () => `${wanted} on this screen:\n${screen()}`,
      timeoutMs,
    );
  /** Keys by their tmux names, such as `Enter`, `Down` and `C-c`. */
  const press = (...keys: string[]) => void tmux("send-keys", ...keys);

  /** Presses a key until it has had its effect: a dialog that has just opened can lose keys. */
  async function pressUntil(key: string, done: () => unknown) {
    const attempt = () => {
      if (done()) return true;
      press(key);
      return until(done, key, 3000).catch(() => false);
    };
    await until(attempt, () => `${key} to work on this screen:\n${screen()}`);
  }

  /** Types a line and submits it. An Enter that comes too soon is taken for part of a paste. */
  async function submit(line: string, submitted: () => unknown) {
    tmux("send-keys", "-l", "--", line);
    await waitFor(line.slice(-30));
    await pressUntil("Enter", submitted);
  }

  async function exitStatus() {
    await waitFor(exitLine);
    return Number(exitLine.exec(screen())?.[1]);
  }

  return { screen, shows, waitFor, press, pressUntil, submit, exitStatus, tmux };
}
