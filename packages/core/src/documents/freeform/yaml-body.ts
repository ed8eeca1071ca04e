import { BatonError } from "../../system/index.js";
import { checkCount, invalidYaml, isJsonObject, type Json, parseYaml } from "../markdown/index.js";
import { dedent, joinLines } from "./lines.js";

export interface YamlBody {
  /** The comment lines on top, which read as a Markdown title and text. */
  opening: string;
  entries: [key: string, value: Json][];
}

const keyLine = /^([a-z_][\w-]{0,60}):(?:[ \t]|$)/;

function looksLikeYaml(lines: readonly string[]): boolean {
  const outer = lines.filter((line) => /^[^\s#-]/.test(line));
  const keys = outer.filter((line) => keyLine.test(line)).length;
  const headings = lines.filter((line) => /^(?:##|```)/.test(line)).length;
  const opensWithKey = keyLine.test(
    lines.find((line) => /^[^\s#]/.test(line) && line.trim() !== "---") ?? "",
  );
  return opensWithKey && keys > headings * 2 && keys >= outer.length * 0.8;
}

/** Aliases and brackets that never close have no reading as plain text. */
function refuseUnreadable(lines: readonly string[], starts: readonly number[], firstLine: number): void {
  const text = lines.join("\n");
  const anchors = new Set(Array.from(text.matchAll(/(?<=[:\-[,] ?)&([\w-]+)/g), (match) => match[1]));
  const alias = lines.findIndex((line) =>
    Array.from(line.matchAll(/\*([\w-]+)/g)).some(([, name]) => anchors.has(name)),
  );
  if (alias !== -1)
    throw invalidYaml(firstLine + alias, "aliases (*name) are not accepted; write the value out");
  starts.forEach((start, index) => {
    const entry = lines.slice(start, starts[index + 1]).join("\n");
    if (/^[\w-]+:\s+[[{][^\]}]*$/.test(entry))
      throw invalidYaml(firstLine + start, "a bracket is not closed");
  });
}

/** Models write prose into YAML unquoted. What YAML would refuse, or cut off at ` #`, is kept as written. */
function readEntry(key: string, lines: readonly string[]): Json {
  const source = lines.join("\n");
  const rest = (lines[0] ?? "").slice(key.length + 1).trim();
  const isBlock = /^[|>][+-]?$/.test(rest);
  const unquoted = source.replace(/"(?:[^"\\\n]|\\.){0,2000}"/g, "");
  if (!(isBlock ? /^#/m : /\s#/).test(unquoted)) {
    try {
      const data = parseYaml(source);
      if (isJsonObject(data) && Object.keys(data).length === 1) return data[key] ?? null;
    } catch (error) {
      if (!(error instanceof BatonError)) throw error;
    }
  }
  const below = lines.slice(1).map((line) => (line.startsWith("#") ? `  \\${line}` : line));
  return joinLines([isBlock ? "" : rest, ...dedent(below)]);
}

/** Reads a YAML handoff one top-level key at a time. Undefined for text that is not YAML. */
export function readYamlBody(text: string, firstLine: number): YamlBody | undefined {
  const lines = text.split("\n").map((line) => (/^(?:---|\.\.\.)\s*$/.test(line) ? "" : line));
  if (!looksLikeYaml(lines)) return undefined;
  const starts = lines.flatMap((line, index) => (keyLine.test(line) ? index : []));
  checkCount("sections", starts.length);
  refuseUnreadable(lines, starts, firstLine);
  const entries = starts.map((start, index): [string, Json] => {
    const key = keyLine.exec(lines[start] ?? "")?.[1] ?? "";
    return [key, readEntry(key, lines.slice(start, starts[index + 1]))];
  });
  return { opening: joinLines(lines.slice(0, starts[0])), entries };
}
