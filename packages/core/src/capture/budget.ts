import type { Handoff, Role, Section } from "../model/index.js";
import { countOf } from "../system/index.js";

/** What gives way last comes first. A fraction orders pieces within a rank. */
export const ranks = {
  /** The least that makes a handoff: the requests, the failure, some files. */
  essential: 1,
  /** The user's words. */
  words: 2,
  state: 3,
  /** Nudges and pasted logs. */
  repeats: 4,
  spare: 5,
} as const;

/** Something that is kept or cut whole. */
export interface Piece {
  rank: number;
  /** Roughly what keeping it adds, in characters. */
  size: number;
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

export interface Limit {
  budget: number;
  /** The size of a handoff as its reader will get it. */
  measure(handoff: Handoff): number;
}

export interface Item {
  /** One list item, without its bullet. */
  text: string;
  rank: number;
  /** A longer text to use where there is room. */
  fuller?: { text: string; rank: number };
  /** Items of one group share a line, after this label. */
  group?: string;
}

/** The rank of the item at `index` of a list whose first items matter most. */
export function graded(rank: number, index: number): number {
  return rank + 0.1 + (0.8 * index) / (index + 5);
}

export function fixedPart({ role, heading, text }: Section): Part {
  return { role, heading, pieces: [], fixed: true, render: () => text, describeCut: () => undefined };
}

/** A bulleted list. `noun` is what an item is called when it is cut. */
export function listPart(role: Role, heading: string, noun: string, items: readonly Item[]): Part {
  const entries = items.map((item) => ({
    item,
    brief: { rank: item.rank, size: item.text.length + 2 },
    full: item.fuller && { rank: item.fuller.rank, size: item.fuller.text.length - item.text.length },
  }));
  return {
    role,
    heading,
    pieces: entries.flatMap(({ brief, full }) => (full ? [brief, full] : [brief])),
    render(kept) {
      const lines = new Map<string | Item, string>();
      for (const { item, brief, full } of entries) {
        if (!kept.has(brief)) continue;
        const text = full && kept.has(full) ? (item.fuller?.text ?? "") : item.text;
        const start = item.group && lines.get(item.group);
        if (item.group) lines.set(item.group, start ? `${start}, ${text}` : `${item.group}: ${text}`);
        else lines.set(item, text);
      }
      return [...lines.values()].map((text) => `- ${text.replace(/\n(?=.)/g, "\n  ")}`).join("\n");
    },
    describeCut(kept) {
      const cut = entries.filter(({ brief }) => !kept.has(brief) && brief.rank < ranks.spare).length;
      return cut > 0 ? countOf(cut, noun) : undefined;
    },
  };
}

export const cutHeading = "Left out";

/** Cut pieces that are tried one by one after the bulk is settled. */
const maxRetries = 12;

/** Keeps as many pieces as fit, by rank. `whereToLook` ends the sentence that says what was cut. */
export function assemble(base: Handoff, parts: readonly Part[], limit: Limit, whereToLook: string): Handoff {
  const pieces = parts.flatMap((part) => part.pieces).sort((a, b) => a.rank - b.rank);
  const build = (chosen: readonly Piece[]): Handoff => {
    const kept = new Set(chosen);
    const sections = parts
      .map((part): Section => ({ role: part.role, heading: part.heading, text: part.render(kept) }))
      .filter(({ text }, index) => text !== "" || parts[index]?.fixed);
    const cuts = parts.flatMap((part) => part.describeCut(kept) ?? []);
    const text = `Cut to fit: ${cuts.join("; ")}. ${whereToLook}`;
    if (cuts.length > 0) sections.push({ role: "other", heading: cutHeading, text });
    return { ...base, sections };
  };
  const roomAfter = (chosen: readonly Piece[]): number => limit.budget - limit.measure(build(chosen));

  let total = 0;
  const tooMany = pieces.findIndex(({ size }) => {
    total += size;
    return total > 2 * limit.budget;
  });
  if (tooMany < 0 && roomAfter(pieces) >= 0) return build(pieces);

  // Where nothing fits, the requests at least make it a handoff.
  if (roomAfter([]) < 0) return build(pieces.filter(({ rank }) => rank <= ranks.essential).slice(0, 3));
  let low = 0;
  let high = tooMany < 0 ? pieces.length - 1 : tooMany;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (roomAfter(pieces.slice(0, middle)) >= 0) low = middle;
    else high = middle - 1;
  }

  // One large piece must not shut out the smaller ones of later ranks. Those of its own rank stay out,
  // since an earlier turn must not be kept in place of a later one.
  const chosen = pieces.slice(0, low);
  let room = roomAfter(chosen);
  let closed = Math.floor(pieces[low]?.rank ?? 0) === ranks.words ? ranks.words : undefined;
  let retries = 0;
  for (const piece of pieces.slice(low + 1)) {
    if (retries >= maxRetries) break;
    if (piece.size > room || Math.floor(piece.rank) === closed) {
      if (Math.floor(piece.rank) === ranks.words) closed = ranks.words;
      continue;
    }
    const left = roomAfter([...chosen, piece]);
    if (left >= 0) {
      chosen.push(piece);
      room = left;
    } else retries++;
  }
  return build(chosen);
}
