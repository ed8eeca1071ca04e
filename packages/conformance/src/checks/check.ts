import {
  type Adapter,
  type Format,
  type Handoff,
  handoffSchema,
  type RedactedHandoff,
  type Section,
} from "@baton-handoff/core";
import { systemCode } from "@baton-handoff/core/internal/system";
import { redactHandoff } from "@baton-handoff/core/redaction";
import * as z from "zod/mini";
import type { Fixtures } from "../fixtures/load.js";

/** What the checks of a format are given. */
export interface FormatUnderTest {
  adapter: Adapter;
  /** The formats that it must get along with. */
  others: readonly Adapter[];
  fixtures: Fixtures;
}

export type Check = { name: string; case: string } & ({ run(): void | Promise<void> } | { skip: string });

/** A broken promise, as opposed to an error that the adapter threw. */
export class Failure extends Error {}

/** Thrown by a check that finds, once it runs, that it does not apply. */
export class Skip extends Error {}

export function demand(condition: unknown, message: string): asserts condition {
  if (!condition) throw new Failure(message);
}

export const stableCode = /^[a-z][a-z0-9]*(?:-[a-z0-9]+)*$/;

/** Any error with a kebab-case code counts, since an adapter may have its own copy of `BatonError`. */
export function isRefusal(error: unknown): boolean {
  return stableCode.test(systemCode(error) ?? "");
}

const redactions = new WeakMap<Handoff, RedactedHandoff>();

/** A copy for the adapter to have. Redaction is the slow part, so each fixture goes through it once. */
export function redacted(handoff: Handoff): RedactedHandoff {
  const clean = redactions.get(handoff) ?? redactHandoff(handoff).handoff;
  redactions.set(handoff, clean);
  return structuredClone(clean);
}

/** Renders as Baton does: only what has been through redaction. */
export function write(format: Format, handoff: Handoff): string {
  const text = format.render(redacted(handoff));
  demand(typeof text === "string", "render must return a string.");
  return text;
}

export function read(format: Format, text: string): Handoff {
  const result = z.safeParse(handoffSchema, format.parse(text));
  const place = result.error?.issues[0]?.path.join(".");
  demand(
    result.success,
    `parse must return a handoff, and ${place || "its result"} does not fit the schema.`,
  );
  return result.data;
}

/** A handoff for the checks that need no fixture. */
export function handoffWith(...sections: Section[]): Handoff {
  return {
    version: 1,
    title: "Fix the cart total",
    summary: "The total ignores quantities.",
    keywords: ["cart"],
    createdAt: "2026-01-31T09:30:00Z",
    sections: [...sections, { role: "next", heading: "Next action", text: "Run the cart test." }],
  };
}

/** The file as an editor on Windows may save it. */
export function asSavedOnWindows(text: string): string {
  return `\uFEFF\n\n${text}\n`.replace(/\r?\n/g, "\r\n");
}
