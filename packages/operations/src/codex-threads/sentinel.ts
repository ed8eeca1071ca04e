import { statSync } from "node:fs";
import { missingReferences } from "@baton-handoff/core/internal/documents/lint";
import { clip, oneLine, pathWithin } from "@baton-handoff/core/internal/system";
import type { Verification } from "@baton-handoff/core/internal/workspace";
import type { Context } from "../context.js";
import { verifyLoaded } from "../documents/verify.js";
import type { Packet } from "./packet.js";

function isDirectory(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** Baton's own check of the directory, the workspace, and the files that the packet's sentinel names. */
export async function checkSentinel(context: Context, packet: Packet): Promise<Verification> {
  const { handoff } = packet.loaded;
  const found = packet.sessionDrift ?? (await verifyLoaded(context, packet.loaded, {}));
  // Its note suggests --here, but no other checkout will do for a fresh thread.
  if (found.verdict === "HANDOFF NEEDS COMPATIBLE WORKSPACE") return { ...found, notes: [] };

  const { root } = await context.project();
  const { directory } = packet;
  if (pathWithin(root, directory) === undefined || !isDirectory(directory)) {
    const differences = [
      `Made in ${clip(oneLine(directory), 200)}, which is not a directory of this checkout`,
    ];
    return { ...found, verdict: "HANDOFF NEEDS COMPATIBLE WORKSPACE", differences };
  }

  // A sentinel is a list of what must be there, so every file that it names is a reference.
  const sections = handoff.sections
    .filter(({ role }) => role === "checks")
    .map((section) => ({ ...section, role: "references" as const }));
  const missing = missingReferences({ ...handoff, sections }, root).map((path) => `File: ${path} is missing`);
  if (missing.length === 0) return found;
  return { ...found, verdict: "HANDOFF REGRESSION", differences: [...found.differences, ...missing] };
}
