import { stripVTControlCharacters } from "node:util";

/** Control characters but tab and line feed, and the marks that reorder text on screen. */
const controls = /[^\P{Cc}\t\n]|[\u202A-\u202E\u2066-\u2069]/gu;

/** Text that a terminal shows and does not obey. */
export function plainText(text: string): string {
  return stripVTControlCharacters(text).replace(controls, "");
}
