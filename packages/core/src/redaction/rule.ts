/** What stands where a secret stood. */
export const marker = "<REDACTED>";

/** The named groups of a rule's match. */
export type Groups = Readonly<Record<string, string | undefined>>;

/** One way in which a secret shows itself. */
export interface Rule {
  /** What is reported when the rule removes something. */
  kind: string;
  /** A cheap test. The pattern is compiled and run only on text that passes it. */
  hint?: RegExp;
  /** Needs the `d` and `g` flags. The secret is the group `value`, or else the whole match. */
  pattern: RegExp;
  /** Tells a secret from a look-alike. Placeholders are rejected before it is asked. */
  accept?(value: string, groups: Groups): boolean;
}
