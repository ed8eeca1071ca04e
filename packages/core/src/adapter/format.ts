import type { Handoff, RedactedHandoff } from "../model/index.js";

export interface Finding {
  /** Stable and kebab-case, such as `missing-section`. */
  code: string;
  /** What is wrong and how to fix it. It never quotes a secret. */
  message: string;
}

export interface Validation {
  errors: Finding[];
  warnings: Finding[];
}

/** One way to write a handoff down. Every method is pure. */
export interface Format {
  /** Whether the text declares itself to be this format. Never throws. */
  detect(text: string): boolean;
  /** Throws a `BatonError` for text that cannot be read without guessing. */
  parse(text: string): Handoff;
  /** Text that the original tool accepts, and from which `parse` recovers the handoff. */
  render(handoff: RedactedHandoff): string;
  /** The format's own rules. Never throws. */
  validate(text: string): Validation;
}
