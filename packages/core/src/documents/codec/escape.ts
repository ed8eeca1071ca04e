// Baton's one escape is a backslash in front of whatever a format would take for its own.
// Text that already has backslashes there gains one more, so reading can always remove exactly one.

import { findCode, opensFence } from "../markdown/fences.js";

/** The lines that a format takes for its own. */
export interface Reserved {
  inProse(line: string): boolean;
  inCode?: ((line: string) => boolean) | undefined;
}

export function isBlank(line: string): boolean {
  return line.trim() === "";
}

function withoutBackslashes(text: string): string {
  return text.replace(/^\\+/, "");
}

function isReserved(line: string, inCode: boolean, reserved: Reserved): boolean {
  const bare = withoutBackslashes(line);
  if (inCode) return reserved.inCode?.(bare) ?? false;
  return reserved.inProse(bare) || opensFence(bare) || (bare !== line && isBlank(bare));
}

/** Protects a whole text that would be mistaken for something, such as filler. */
export function guard(text: string, isMistaken: (text: string) => boolean): string {
  return isMistaken(withoutBackslashes(text)) ? `\\${text}` : text;
}

export function unguard(text: string, isMistaken: (text: string) => boolean): string {
  return text.startsWith("\\") && isMistaken(withoutBackslashes(text)) ? text.slice(1) : text;
}

const reference = /&(\\*)#(\d{1,5});/g;
const controls = /[^\P{Cc}\t\n]|[\u2028\u2029]/gu;

function isControl(code: string): boolean {
  return String.fromCharCode(Number(code)).search(controls) === 0;
}

/** Writes characters that cannot stand in a line as Markdown's numeric references. */
function writeReferences(text: string, characters: RegExp, isOurs: (code: string) => boolean): string {
  return text
    .replace(reference, (whole, _, code) => (isOurs(code) ? `&\\${whole.slice(1)}` : whole))
    .replace(characters, (character) => `&#${character.charCodeAt(0)};`);
}

function readReferences(text: string, isOurs: (code: string) => boolean): string {
  return text.replace(reference, (whole, backslashes, code) => {
    if (!isOurs(code)) return whole;
    return backslashes ? `&${whole.slice(2)}` : String.fromCharCode(Number(code));
  });
}

/** Makes any text safe as the body of a section. */
export function escapeText(text: string, reserved: Reserved): string {
  if (text === "") return "";
  const lines = writeReferences(text, controls, isControl).split("\n");
  const code = findCode(lines);
  const protect = (line: string, index: number): string => {
    const wouldBeTrimmed = (index === 0 || index === lines.length - 1) && isBlank(line);
    return wouldBeTrimmed || isReserved(line, code[index] === true, reserved) ? `\\${line}` : line;
  };
  return lines.map(protect).join("\n");
}

export function unescapeText(text: string, reserved: Reserved): string {
  const lines = text.split("\n");
  const code = findCode(lines);
  const restore = (line: string, index: number): string =>
    line.startsWith("\\") && isReserved(line, code[index] === true, reserved) ? line.slice(1) : line;
  return readReferences(lines.map(restore).join("\n"), isControl);
}

const isCodeUnit = (code: string): boolean => Number(code) <= 0xffff;

/** Makes any text safe within one line. `delimiters` are the characters that would end it there. */
export function escapeValue(value: string, delimiters = ""): string {
  const characters = new RegExp(`${controls.source}|^\\s|\\s$|[\\n${delimiters}]`, "gu");
  return writeReferences(value, characters, isCodeUnit);
}

export function unescapeValue(value: string): string {
  return readReferences(value.trim(), isCodeUnit);
}
