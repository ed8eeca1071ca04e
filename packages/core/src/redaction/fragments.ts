// Pieces that the rules' patterns are made of.

export const re = String.raw;

/** One of the space-separated alternatives. */
export function anyOf(alternatives: string): string {
  return `(?:${alternatives.trim().split(/\s+/).join("|")})`;
}

/** Spaces within a line. */
export const gap = re`[ \t]{0,40}`;
export const space = re`[ \t]{1,40}`;
export const lineEnd = re`${gap}\r?\n`;

/** A quotation mark, escaped for up to three levels of JSON. */
export const quote = re`\\{0,7}["'\x60]`;

/** Dashes, typographic quotes, arrows, box drawing and East Asian text, which touch a value without being part of it. */
export const wide = re`«»\u2010-\u2025\u2190-\uffff`;

export const quotedValue = re`(?<open>${quote})(?!\k<open>)(?<quoted>(?:\\.|[^\\\r\n]){1,8192}?)\k<open>`;

// A separator belongs to the value unless another field follows it.
const bareCharacter = re`[^\s"'\x60\\;&,<${wide}]|[;&,](?![\w .-]{0,30}[=:]|[\s"'&\\]|$)|<(?![/A-Z]|br)|\\(?![\s"'\\])`;

export const bareValue = re`(?<bare>(?:${bareCharacter}){1,8192})`;

/** A quoted or a bare value. The closing quote may have been cut off. */
export const value = re`(?:${quotedValue}|(?:${quote}|[“‘„«「])?${bareValue})`;

/** The rest of a shell command, up to one of its arguments. */
export const toArgument = re`(?:[^\n|;&\x60]|(?<=\\[ \r]{0,4})\n){0,200}?[ \t]`;
