import type { Handoff } from "../../model/index.js";
import { escapeRegExp } from "../../system/index.js";
import { linesOf } from "../freeform/lines.js";
import { isQuotation } from "./prose.js";

export interface LocalPlaces {
  /** The top of the checkout. */
  root: string;
  home: string;
}

const label = " (machine-local)";

/** Only these make `/a/b` a file: `/api/users` and `/clear` are not. */
const systemFolders = "home|Users|tmp|var|private|mnt|media|opt|srv|root|Volumes|etc|usr|workspaces?";
const pathEnd = "\\s`\"'<>|*,;()\\[\\]，。、（）";

function escapePath(path: string): string {
  const parts = path.split(/[\\/]/).filter((part, index) => part !== "" || index === 0);
  return parts.map(escapeRegExp).join("[\\\\/]");
}

/** Matches a local path; the first group is set when it lies under the root. */
function pathPattern({ root, home }: LocalPlaces): RegExp {
  const folder = (path: string): string => (/[^\\/]/.test(path) ? escapePath(path) : "(?!)");
  const under = `(${folder(root)}[\\\\/])(?=[^${pathEnd}~./\\\\]|\\.\\w)`;
  const elsewhere = `(?:${folder(root)}|${folder(home)})(?![\\w-])|~(?=/)|/(?:${systemFolders})(?=/)|[A-Za-z]:(?=\\\\)`;
  // A space belongs to the path when a folder's name goes on after it, as in "Program Files\app".
  const rest = `[^${pathEnd}]*(?:(?<!\\.\\w{0,5}) [A-Z][\\w-]{0,40}[\\\\/][^${pathEnd}]*){0,5}`;
  return new RegExp(`(?<![^\\s\`"'(\\[=*，（：])(?:${under}|${elsewhere})${rest}`, "g");
}

function relabel(line: string, pattern: RegExp, labelled: Set<string>): string {
  const isNew = (path: string, end: number): boolean => {
    const first = !labelled.has(path) && !/machine-local/i.test(line.slice(end, end + 40));
    labelled.add(path);
    return first;
  };
  const rewrite = (text: string, onLocal: (path: string, end: number) => string): string =>
    text.replace(pattern, (match: string, under: string | undefined, at: number) => {
      if (under !== undefined) return match.slice(under.length).replaceAll("\\", "/");
      const stop = /[.:!?]{0,3}$/.exec(match)?.[0] ?? "";
      const path = match.slice(0, match.length - stop.length);
      return path + onLocal(path, at + path.length) + stop;
    });

  // A label goes after a code span or a link, where it cannot break a command or an address.
  const pieces = /(`[^`]{1,1000}`|\]\([^()]{1,1000}\))|("[^"]{1,1000}"|“[^“”]{1,1000}”)|[^`"“\]]+|./g;
  return line.replace(
    pieces,
    (piece: string, span: string | undefined, quoted: string | undefined, at: number) => {
      if (quoted !== undefined) return piece;
      if (span === undefined) {
        // What is joined to the end of a span does not start a path.
        const joined = at === 0 ? "" : (/^[\w/~]*/.exec(piece)?.[0] ?? "");
        const start = at + joined.length;
        return (
          joined + rewrite(piece.slice(joined.length), (path, end) => (isNew(path, start + end) ? label : ""))
        );
      }
      let suffix = "";
      const text = rewrite(span, (path) => {
        if (isNew(path, at + span.length)) suffix = label;
        return "";
      });
      return text + suffix;
    },
  );
}

/**
 * Makes paths under the root relative, and labels the first mention of any other local path.
 * The user's words, quotations and code blocks stay as they are.
 */
export function labelLocalPaths(handoff: Handoff, places: LocalPlaces): Handoff {
  const pattern = pathPattern(places);
  const labelled = new Set<string>();
  const sections = handoff.sections.map((section) => {
    if (section.role === "user") return section;
    const lines = linesOf(section.text).map(({ text, fenced }) =>
      fenced || isQuotation(text) ? text : relabel(text, pattern, labelled),
    );
    return { ...section, text: lines.join("\n") };
  });
  return { ...handoff, sections };
}
