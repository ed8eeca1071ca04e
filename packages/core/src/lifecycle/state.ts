import {
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import type { Hooks } from "../adapter/index.js";
import { fileError, makeDirectory, systemCode } from "../system/index.js";

/** What hooks remember about a session. It holds none of the session's text. */
export interface SessionFacts {
  modelWindow?: number;
  /** Compactions, counted by each of the two events that can report one. */
  compacted?: number;
  restarted?: number;
  /** The times of the latest prompts, oldest first. */
  prompts?: number[];
  /** The time of the latest prompt or tool call, other than Baton's own. */
  activeAt?: number;
  /** The time of the latest prompt that led to work here, or that brought a handoff. */
  workRequestedAt?: number;
  /** Whether this turn has had the health instruction. */
  reminded?: boolean;
}

/** A call whose end was never reported, as when it was denied, stops counting after this long. */
const runningMs = 30 * 60_000;
const keptMs = 30 * 24 * 3_600_000;
const runningPrefix = "running-";

function fileName(name: string): string {
  return name.replace(/[^\w-]/g, "_").slice(0, 120);
}

function isFacts(value: unknown): value is SessionFacts {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return false;
  const { prompts = [], reminded: _, ...counts } = value as SessionFacts;
  return Array.isArray(prompts) && [...prompts, ...Object.values(counts)].every(Number.isFinite);
}

/**
 * A folder of small files for one session or process. Hooks of parallel tool calls run at once, so whatever
 * they must agree on is a file of its own. Nothing here throws: failures go to `report`.
 */
export class HookState {
  readonly #directory: string;
  readonly #report: (error: unknown) => void;

  constructor(root: string, name: string, report: (error: unknown) => void) {
    this.#directory = join(root, fileName(name));
    this.#report = report;
  }

  /** A missing file, or a claim that is taken, is no failure. */
  #attempt<T>(action: "read" | "write", name: string, run: (path: string) => T): T | undefined {
    const path = join(this.#directory, name);
    try {
      if (action === "write") makeDirectory(this.#directory, 0o700);
      return run(path);
    } catch (error) {
      const expected = action === "read" ? "ENOENT" : "EEXIST";
      if (systemCode(error) !== expected) this.#report(fileError(action, path, error));
      return undefined;
    }
  }

  write(name: string, text: string): void {
    this.#attempt("write", fileName(name), (path) => {
      writeFileSync(`${path}.${process.pid}`, text, { mode: 0o600 });
      renameSync(`${path}.${process.pid}`, path);
    });
  }

  /** Reads an entry and removes it. */
  consume(name: string): string | undefined {
    return this.#attempt("read", fileName(name), (path) => {
      const text = readFileSync(path, "utf8");
      unlinkSync(path);
      return text;
    });
  }

  /** Creates an empty entry. True only for the one caller that created it. */
  claim(name: string): boolean {
    const create = (path: string): boolean => {
      writeFileSync(path, "", { flag: "wx", mode: 0o600 });
      return true;
    };
    return this.#attempt("write", fileName(name), create) ?? false;
  }

  has(name: string): boolean {
    return existsSync(join(this.#directory, fileName(name)));
  }

  readFacts(): SessionFacts {
    const read = (path: string): SessionFacts => {
      const text = readFileSync(path, "utf8");
      try {
        const facts: unknown = JSON.parse(text);
        if (isFacts(facts)) return facts;
      } catch {
        // Reported below, without the parser's quotation of the file.
      }
      throw new Error("it is damaged, so the session's counts start again");
    };
    return this.#attempt("read", "facts", read) ?? {};
  }

  writeFacts(facts: SessionFacts): void {
    this.write("facts", JSON.stringify(facts));
  }

  startWork(id: string, what: string, transcript = ""): void {
    this.write(runningPrefix + id, [what, id, transcript].join("\n"));
  }

  endWork(id: string): void {
    this.consume(runningPrefix + id);
  }

  endAllWork(): void {
    for (const name of this.#listRunning()) this.consume(name);
  }

  /** The descriptions of the calls that were started and have not ended. */
  listWork(hooks: Pick<Hooks, "hasEnded"> | undefined): string[] {
    const read = (path: string): string[] => {
      const startedAt = statSync(path).mtimeMs;
      if (Date.now() - startedAt >= runningMs) return [];
      const [what = "", id = "", transcript] = readFileSync(path, "utf8").split("\n");
      return transcript && hooks?.hasEnded?.({ id, transcript, startedAt }) ? [] : [what];
    };
    return [...new Set(this.#listRunning().flatMap((name) => this.#attempt("read", name, read) ?? []))];
  }

  #listRunning(): string[] {
    const names = this.#attempt("read", "", (path) => readdirSync(path)) ?? [];
    return names.filter((name) => name.startsWith(runningPrefix));
  }
}

export function countCompactions({ compacted = 0, restarted = 0 }: SessionFacts): number {
  return Math.max(compacted, restarted);
}

export function forgetOldSessions(root: string): void {
  for (const name of readdirSync(root)) {
    const path = join(root, name);
    const changed = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - changed > keptMs) rmSync(path, { recursive: true, force: true });
  }
}
