import type { Role, Section } from "../model/index.js";
import { countOf } from "../system/index.js";
import { gap } from "./redactor.js";
import type { Priority } from "./weights.js";

/** Something that is kept or cut whole. */
export interface Piece {
  priority: Priority;
  /** Roughly what keeping it adds, in characters. */
  size: number;
  /** Of the user's words. Once one is cut the rest stay out, or a rule might be kept without its correction. */
  isOrdered?: boolean;
}

/** A section in the making. */
export interface Part {
  role: Role;
  heading: string;
  pieces: Piece[];
  /** Kept even when it is empty. */
  fixed?: boolean;
  /** An empty text leaves the section out. */
  render(kept: ReadonlySet<Piece>): string;
  /** Names what was cut, such as `3 files`. */
  describeCut(kept: ReadonlySet<Piece>): string | undefined;
}

/** One way to put something, and how long it is kept. */
export interface Version {
  text: string;
  priority: Priority;
}

export interface Item extends Version {
  /** A longer text to use where there is room. */
  fuller?: Version;
  /** Items of one group share a line, after this label. */
  group?: string;
  /** It is left out when one of these is kept, as that says the same. */
  unless?: readonly Piece[];
}

/** Something that has a brief text, and perhaps longer ones. */
export interface Entry {
  pieces: Piece[];
  /** The longest text that was kept together with all the briefer ones. */
  textIn(kept: ReadonlySet<Piece>): string | undefined;
}

export function entryOf(versions: readonly Version[]): Entry {
  const growing = versions.filter(
    ({ text }, index) => text.length > (versions[index - 1]?.text.length ?? -1),
  );
  const pieces = growing.map(({ text, priority }, index) => ({
    priority,
    size: text.length - (growing[index - 1]?.text.length ?? -2),
  }));
  return {
    pieces,
    textIn(kept) {
      const cut = pieces.findIndex((piece) => !kept.has(piece));
      return growing[(cut < 0 ? pieces.length : cut) - 1]?.text;
    },
  };
}

export function fixedPart({ role, heading, text }: Section): Part {
  return { role, heading, pieces: [], fixed: true, render: () => text, describeCut: () => undefined };
}

/** A bulleted list. `noun` is what an item is called when it is cut; without one, cuts are not counted. */
export function listPart(
  role: Role,
  heading: string,
  noun: string | undefined,
  items: readonly Item[],
): Part {
  const entries = items.map((item) => ({ item, ...entryOf(item.fuller ? [item, item.fuller] : [item]) }));
  return {
    role,
    heading,
    pieces: entries.flatMap(({ pieces }) => pieces),
    render(kept) {
      const lines = new Map<string | Item, string>();
      for (const { item, textIn } of entries) {
        const text = textIn(kept);
        if (text === undefined || item.unless?.some((piece) => kept.has(piece))) continue;
        const start = item.group && lines.get(item.group);
        if (item.group) lines.set(item.group, start ? `${start}, ${text}` : `${item.group}: ${text}`);
        else lines.set(item, text);
      }
      return [...lines.values()].map((text) => `- ${text.replace(/\n(?=.)/g, "\n  ")}`).join("\n");
    },
    describeCut(kept) {
      const cut = entries.filter(
        ({ item, textIn }) => textIn(kept) === undefined && item.priority.tier !== "spare",
      );
      return noun && cut.length > 0 ? countOf(cut.length, noun) : undefined;
    },
  };
}

/** A stretch of a text, and the piece that decides whether it stays. */
export interface Stretch {
  text: string;
  piece: Piece;
}

/** The stretches that were kept, word for word, with a mark at each gap. Empty when none was. */
export function excerpt(stretches: readonly Stretch[], kept: ReadonlySet<Piece>): string {
  if (!stretches.some(({ piece }) => kept.has(piece))) return "";
  let result = "";
  let skipped = "";
  for (const { text, piece } of stretches) {
    if (!kept.has(piece)) {
      skipped = text;
      continue;
    }
    const marked = result.slice(-10).trimEnd().endsWith(gap) || text.startsWith(gap);
    if (skipped && !marked) result += gap + (skipped.endsWith("\n") ? "\n" : " ");
    result += text;
    skipped = "";
  }
  return (skipped && !result.trimEnd().endsWith(gap) ? result + gap : result).trimEnd();
}
