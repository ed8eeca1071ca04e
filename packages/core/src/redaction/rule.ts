import type { Starts } from "./starts.js";

/** What stands where a secret stood. */
export const marker = "<REDACTED>";

/** A candidate secret, with what surrounds it. */
export interface Candidate {
  value: string;
  /** Whether the value stood between quotes. */
  quoted: boolean;
  /** The named groups of the rule's pattern. */
  groups: Readonly<Record<string, string | undefined>>;
  /** A line or two of text on each side of the value. */
  before: string;
  after: string;
}

/** One way in which a secret shows itself. */
export interface Rule {
  /** What is reported when the rule removes something. */
  kind: string | ((candidate: Candidate) => string);
  /** A cheap test. The pattern is compiled and run only on text that passes it. */
  hint?: RegExp;
  /** The pattern is tried only at these positions. */
  starts?: Starts;
  /** Confines the rule to what this pattern matches. */
  within?: RegExp;
  /** A regular expression with bounded repeats. The secret is its group `secret`, `quoted` or `bare`. */
  pattern: string;
  matchCase?: true;
  /** Tells a secret from a look-alike. Placeholders are rejected before it is asked. */
  accept?(candidate: Candidate): boolean;
}

/** Where a secret stands in a text. */
export interface Span {
  start: number;
  end: number;
  kind: string;
}
