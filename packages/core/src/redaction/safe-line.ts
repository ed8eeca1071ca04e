import { clip, oneLine, plainText } from "../system/index.js";
import { redactText } from "./redact-text.js";

/** Untrusted text as one line of a message. It is redacted before it is cut, so that no half of a secret is left. */
export function safeLine(text: string, max = 200): string {
  return clip(oneLine(redactText(plainText(text.replaceAll("\r", "\n"))).text), max);
}
