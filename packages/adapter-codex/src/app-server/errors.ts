import { BatonError } from "@baton-handoff/core";
import { safeLine } from "@baton-handoff/core/internal/redaction";

/** Codex's own words, made safe to print. They may quote its settings, keys included. */
export function quoteCodex(text: string): string {
  return safeLine(text, 300).replace(/\.$/, "");
}

/** The app-server is alive and has turned a request down. */
export class Refusal extends BatonError {
  constructor(method: string, reason: string) {
    super("host", `Codex refused ${method}: ${quoteCodex(reason)}.`);
  }
}

export function unsupported(method: string): BatonError {
  return new BatonError(
    "host",
    `This version of Codex does not support ${method} as Baton uses it. Update Codex; 0.177 is known to work.`,
  );
}

export function stopped(how: string): BatonError {
  const fix = /read-only file system|operation not permitted/i.test(how)
    ? "Codex's sandbox keeps it from running: use Baton's MCP tool, or run this outside the sandbox"
    : "Run `codex app-server` to see why, and update Codex if it has no such command";
  return new BatonError("host", `Codex's app-server stopped (${quoteCodex(how)}). ${fix}.`);
}

/** Rejects when `work` takes longer than `ms`. `what` completes "Codex did not …". */
export async function within<T>(ms: number, what: string, work: Promise<T>): Promise<T> {
  const message = `Codex did not ${what} within ${ms / 1000} s. Try again, or raise BATON_CODEX_TIMEOUT (seconds).`;
  let timer: NodeJS.Timeout | undefined;
  const limit = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new BatonError("host", message)), ms);
  });
  try {
    return await Promise.race([work, limit]);
  } finally {
    clearTimeout(timer);
  }
}
