// These hosts expand `@name` in a prompt, but nothing in the file that it names. So a handoff goes in a file.

import type { HostStart } from "../launcher.js";

/** The most that a host takes from one file without cutting it. */
export interface FileLimits {
  lines: number;
  characters: number;
  lineLength: number;
}

/** Breaks a line at spaces where it can. */
function wrap(line: string, length: number): string[] {
  if (line.length <= length) return [line];
  // Half the length, as one character may be two UTF-16 units.
  const half = Math.floor(length / 2) - 1;
  return line.match(new RegExp(`[^]{1,${half}}(?: |$)|[^]{1,${half}}`, "gu")) ?? [];
}

/** The text in as few pieces as the limits allow. */
function split(text: string, limits: FileLimits): string[] {
  const pieces: string[][] = [[]];
  let size = 0;
  for (const line of text.split("\n").flatMap((one) => wrap(one, limits.lineLength))) {
    size += line.length + 1;
    if (size > limits.characters || pieces.at(-1)?.length === limits.lines) {
      pieces.push([]);
      size = line.length + 1;
    }
    pieces.at(-1)?.push(line);
  }
  return pieces.map((lines) => lines.join("\n"));
}

function mention(path: string): string {
  const portable = process.platform === "win32" ? path.replaceAll("\\", "/") : path;
  return `@${portable.replace(/[ \t,()[\]{};|*?$`'"#&<>!~\\]/g, "\\$&")}`;
}

/** Writes a text to files below `parent`, and returns them with the start's prompt, which now names them. */
export function attachHandoff(
  { prompt = "", writeFile }: HostStart,
  text: string,
  limits: FileLimits,
  parent?: string,
): { prompt: string; files: string[] } {
  const files = split(text, limits).map((piece, index) =>
    writeFile(`handoff-${index + 1}.md`, piece, parent),
  );
  return { prompt: [prompt.replaceAll("@", "\\@"), ...files.map(mention)].join(" "), files };
}
