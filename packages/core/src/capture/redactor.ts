/// <reference lib="es2024.string" />
import { marker, redactNoting, removeEmails } from "../redaction/index.js";
import { plainText } from "../system/index.js";

/** Unredacted text of bounded size: all of it, or its two ends. Only `Redactor` reads it. */
export interface RawText {
  head: string;
  tail?: string;
}

/** Stands where text was left out. */
export const gap = "[…]";

/** Longer than any secret, a private key included. */
const margin = 8192;

const maxSecrets = 200;
/** A secret of any other shape could also be an ordinary word or address. */
const distinctive = /^(?=.*\d)\w\S{9,}$/;

/** A quoted value, or one long word with a digit, that has a line to itself. */
const bareValue = /^\s*(?:(["'`])[^\s"'`]{8,}\1|(?=[\w+/=-]*\d)[\w+/=-]{12,})[,;]?\s*$/;

/** An edit may replace a value and no more, which leaves nothing to show whether it is a secret. */
export function withoutBareValue(text: string): string {
  return bareValue.test(text) ? marker : text;
}

/** A slice keeps the whole string that it came from alive. A copy does not. */
export function detach(text: string): string {
  // V8 copies a joined string in order to slice it, and copies the shortest slices outright.
  return (text.length < 13 ? text : ` ${text}`.slice(1)).toWellFormed();
}

/** Keeps about `max` characters. Redaction waits until the text is used, as most of it never is. */
export function boundText(text: string, max: number): RawText {
  const end = max / 2 + margin;
  if (text.length <= 2 * end) return { head: detach(text) };
  return { head: detach(text.slice(0, end)), tail: detach(text.slice(-end)) };
}

/** Makes transcript text safe to cut and quote, and records the kinds of secret that it removed. */
export class Redactor {
  readonly kinds = new Set<string>();
  private readonly typedEmails: ReadonlySet<string>;
  private readonly secrets = new Set<string>();

  constructor(typedEmails: ReadonlySet<string>) {
    this.typedEmails = typedEmails;
  }

  /** For what the user wrote, and for paths. */
  redact(source: RawText | string): string {
    if (typeof source !== "string") {
      if (source.tail === undefined) return this.redact(source.head);
      // A secret that `boundText` halved lies within the margins.
      const ends = [this.redact(source.head).slice(0, -margin), this.redact(source.tail).slice(margin)];
      return ends.join(`\n${gap}\n`).replace(/\p{Cs}/gu, "");
    }
    const plain = plainText(source.replace(/\r\n?|[\u0085\u2028\u2029]/g, "\n"));
    const { text, kinds } = redactNoting(plain, (secret) => {
      if (distinctive.test(secret) && this.secrets.size < maxSecrets) this.secrets.add(secret);
    });
    for (const kind of kinds) this.kinds.add(kind);
    return text;
  }

  /** Removes the secrets met so far from a finished text, where one may stand without the name that gave it away. */
  removeKnown(text: string): string {
    return [...this.secrets].reduce((rest, secret) => rest.replaceAll(secret, marker), text);
  }

  /** For what a tool or the agent wrote, which also loses the addresses that the user did not type. */
  redactOutput(source: RawText | string): string {
    const text = this.redact(source);
    const without = removeEmails(text, this.typedEmails);
    if (without !== text) this.kinds.add("email");
    return without;
  }
}
