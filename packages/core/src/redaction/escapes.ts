const separators =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes begin with the escape character
  /\\{1,8}(?:[nrt]|u0026)|&#(?:9|10|13|32);|(?:\x1b|\\{1,8}u001b)\[[\d;]{0,20}[mK]|\r(?!\n)|[\u00a0\u3000\ufeff]/g;

/**
 * Shows the rules a text as it would print: escaped line ends become real ones, and colour codes
 * and odd spaces become spaces. The length stays the same, so positions hold for the original.
 */
export function revealSeparators(text: string): string {
  return text.replace(separators, (found) => {
    if (found.endsWith("n") || found === "&#10;" || found === "\r") return "\n".padStart(found.length);
    return (found.endsWith("u0026") ? "&" : "").padStart(found.length);
  });
}
