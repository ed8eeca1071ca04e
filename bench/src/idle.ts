// What `baton run` costs while it has nothing to do.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";
import { scriptedSession } from "./inputs.js";
import { cli, type User } from "./user.js";

/** How long after the run has announced its state the measuring begins. */
const settleMs = 5000;
const measuredMs = 60_000;

export interface IdleRow {
  work: string;
  /** The highest acceptable share of one core, in percent. */
  maxPercent: number;
  measure(user: User): Promise<number>;
}

/** A process's own CPU time in milliseconds, as its hosts are not Baton's cost. */
function cpuTime(pid: number): number {
  if (process.platform === "linux") {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8")
      .replace(/^.*\) /s, "")
      .split(" ");
    return (Number(fields[11]) + Number(fields[12])) * 10;
  }
  const parts = execFileSync("ps", ["-o", "time=", "-p", String(pid)], { encoding: "utf8" }).split(":");
  return parts.reduce((seconds, part) => seconds * 60 + Number(part), 0) * 1000;
}

/** A stand-in for Claude Code, among 1,000 sessions, that adds this record to a 10 MB one twice a second. */
function installHost(user: User, record: object): NodeJS.ProcessEnv {
  for (let number = 1; number <= 1000; number++) scriptedSession(user, "claude", 20_000, number);
  const transcript = scriptedSession(user, "claude", 10_000_000);
  const program = `#!${process.execPath}
const fs = require("node:fs");
if (process.argv.includes("--version")) process.exit();
const [transcript, record] = ${JSON.stringify([transcript, record])};
const sessionId = require("node:path").basename(transcript, ".jsonl");
fs.mkdirSync(process.env.HOME + "/.claude/sessions", { recursive: true });
fs.writeFileSync(process.env.HOME + "/.claude/sessions/" + process.pid + ".json", JSON.stringify({ sessionId }));
setInterval(() => {
  const line = { ...record, sessionId, cwd: process.cwd(), timestamp: new Date().toISOString() };
  fs.appendFileSync(transcript, JSON.stringify(line) + "\\n");
}, 500);
`;
  chmodSync(user.write(join(user.home, "bin/claude"), program), 0o755);
  return { ...user.env, PATH: `${join(user.home, "bin")}:${user.env.PATH}` };
}

function idleRow(state: string, announcement: string, ending: string, record: object): IdleRow {
  return {
    work: `\`run\` while ${state}`,
    maxPercent: 1,
    async measure(user) {
      const args = [cli, "run", "claude", "--headless", "--json", "--prompt", "Go on."];
      const env = installHost(user, { type: "assistant", ...record });
      const baton = spawn(process.execPath, args, {
        cwd: user.cwd,
        env,
        stdio: ["ignore", "pipe", "pipe"],
      });
      const [output, closed] = [text(baton.stdout), once(baton, "close")];
      const announced = new Promise((resolve) => {
        baton.stderr.on("data", (chunk) => String(chunk).includes(announcement) && resolve(undefined));
      });
      await Promise.race([announced, closed]);
      await pause(settleMs);
      const before = cpuTime(baton.pid as number);
      await pause(measuredMs);
      const used = cpuTime(baton.pid as number) - before;
      baton.kill();
      await closed;
      const { legs } = JSON.parse(await output);
      if (legs.length !== 1 || !legs[0].session || legs[0].ending !== ending) {
        throw new Error(`The run was not in that state: ${JSON.stringify(legs)}`);
      }
      return (100 * used) / measuredMs;
    },
  };
}

const call = { type: "tool_use", id: "toolu_1", name: "Bash", input: { command: "npm test" } };

export const idleRows: IdleRow[] = [
  idleRow("a host works", "Starting", "interrupted", {
    message: { role: "assistant", content: [call], stop_reason: "tool_use" },
  }),
  idleRow("it waits for a reset", "Waiting until", "usage-limit", {
    isApiErrorMessage: true,
    error: "rate_limit",
    apiError: "usage_limit_reached",
    quotaLimits: { resetsAt: Math.floor(Date.now() / 1000) + 6 * 3600 },
    message: { role: "assistant", content: [{ type: "text", text: "You've hit your limit" }] },
  }),
];
