import { readdirSync, readFileSync } from "node:fs";
import { until } from "./wait.js";

interface UserProcess {
  pid: number;
  command: string;
}

/** The living processes that a test started, known by the home that they inherited from it. */
export function listProcessesOf(home: string): UserProcess[] {
  return readdirSync("/proc").flatMap((name) => {
    try {
      const read = (file: string) => readFileSync(`/proc/${name}/${file}`, "utf8").split("\0");
      if (!/^\d+$/.test(name) || !read("environ").includes(`HOME=${home}`)) return [];
      return [{ pid: Number(name), command: read("cmdline").join(" ") }];
    } catch {
      // It ended while the list was being read.
      return [];
    }
  });
}

/** A host that has lost its terminal, a daemon and a detached hook all go on writing after their test. */
export async function endProcessesOf(home: string): Promise<void> {
  const allEnded = () => {
    const left = listProcessesOf(home);
    for (const { pid } of left) {
      try {
        process.kill(pid, "SIGKILL");
      } catch {
        // It ended by itself.
      }
    }
    return left.length === 0;
  };
  await until(allEnded, () => `the end of ${JSON.stringify(listProcessesOf(home))}`);
}
