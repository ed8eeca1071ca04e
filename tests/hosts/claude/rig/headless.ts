import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { type HostUser, type RunOptions, until } from "../../rig/index.js";
import type { Model, Reply } from "./model.js";

export interface TurnResult {
  type: "result";
  session_id: string;
  is_error: boolean;
  result?: string;
  /** The calls that would have asked for permission. */
  permission_denials: { tool_name: string; tool_input: unknown }[];
}

const streaming = ["-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"];

/** One Claude Code process that takes turn after turn, `/clear`, `/compact` and skills included. */
export function openSession(
  user: HostUser,
  model: Model,
  args: string[],
  options: Omit<RunOptions, "input">,
) {
  const child = spawn("claude", [...streaming, "--permission-mode", "manual", ...args], {
    cwd: options.cwd ?? user.cwd,
    env: { ...user.env, ...options.env },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  const results: TurnResult[] = [];
  createInterface({ input: child.stdout }).on("line", (line) => {
    const event = JSON.parse(line);
    if (event.type === "result") results.push(event);
  });
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await closed;
  });

  /** Submits a prompt, lets the model give these replies, and waits for the turn to end. */
  function send(content: string, ...replies: Reply[]): Promise<TurnResult> {
    const turn = results.length;
    model.script(...replies);
    child.stdin.write(`${JSON.stringify({ type: "user", message: { role: "user", content } })}\n`);
    return until(() => {
      if (!results[turn] && child.stdout.closed) throw new Error(`Claude Code exited during "${content}".`);
      return results[turn];
    }, `the end of the turn "${content}"`);
  }

  async function end(): Promise<void> {
    child.stdin.end();
    await closed;
  }

  return { send, end, denials: () => results.flatMap((result) => result.permission_denials) };
}

export type Session = ReturnType<typeof openSession>;
