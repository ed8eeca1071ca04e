import { marker } from "./rule.js";

const address = /(?<![\w.%+-])[\w.%+-]{1,64}@(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}\b(?!:\S)/gi;

/** The distinct e-mail addresses in a text. */
export function findEmails(text: string): string[] {
  return [...new Set(text.match(address))];
}

/** Replaces each e-mail address with `<REDACTED>`, except those in `keep`. */
export function removeEmails(text: string, keep: ReadonlySet<string> = new Set()): string {
  return text.replace(address, (found) => (keep.has(found) ? found : marker));
}
