// The literal text with which a regular expression's matches begin. Syntax that is not understood ends it.

const maxLength = 6;

/** Ends an opening to which nothing can be added. */
const closed = "\0";

const token =
  /\\x\w\w|\\u\w{4}|\\k<\w+>|\\.|\[(?:\\.|[^\]\\])*\]|\((?:\?(?:<?[=!]|<\w+>|:))?|(?:\{\d+(?:,\d*)?\}|[?*+])\??|./gs;

function extend(heads: readonly string[], tails: readonly string[]): string[] {
  const joined = heads.flatMap((head) => (head.endsWith(closed) ? head : tails.map((tail) => head + tail)));
  return [
    ...new Set(joined.map((text) => (text.length > maxLength ? text.slice(0, maxLength) + closed : text))),
  ];
}

function readAtom(atom: string, rest: string[]): string[] {
  if (atom.startsWith("(")) {
    const inside = readAlternatives(rest);
    if (atom === "(?=" && inside.every((text) => text.length > 2)) return extend(inside, [closed]);
    return /^\(\?<?[=!]/.test(atom) ? [""] : inside;
  }
  if (/^(?:\\b|\^|\$)$/.test(atom)) return [""];
  if (/^\[[^\\^-]{1,4}\]$/.test(atom)) return [...atom.slice(1, -1)];
  if (/^\\[xu]./.test(atom)) return [String.fromCharCode(Number.parseInt(atom.slice(2), 16))];
  return [/^(?:\\\W|[^.\\[])$/.test(atom) ? atom.slice(-1) : closed];
}

/** Takes tokens off `rest`, up to the end of the group. */
function readAlternatives(rest: string[]): string[] {
  const finished: string[] = [];
  let current = [""];
  for (let atom = rest.shift(); atom !== undefined && atom !== ")"; atom = rest.shift()) {
    if (atom === "|") {
      finished.push(...current);
      current = [""];
      continue;
    }
    const once = readAtom(atom, rest);
    const repeat = /^(?:[?*+]|\{\d)/.test(rest[0] ?? "") ? (rest.shift() ?? "") : "";
    const some = /^[*+{]/.test(repeat) ? extend(once, [closed]) : once;
    current = extend(current, /^(?:[?*]|\{0)/.test(repeat) ? ["", ...some] : some);
  }
  return [...finished, ...current];
}

/** In lower case. Every match begins with one of them. Undefined when they would be too short to be rare. */
export function openingsOf(pattern: string): string[] | undefined {
  const openings = readAlternatives(pattern.match(token) ?? []).map((text) =>
    text.replace(closed, "").toLowerCase(),
  );
  return openings.every((text) => text.length > 1) ? [...new Set(openings)] : undefined;
}
