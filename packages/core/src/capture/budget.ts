import type { Handoff, Role, Section } from "../model/index.js";
import { countOf } from "../system/index.js";
import { phrases } from "./phrases.js";
import { gap } from "./redactor.js";
import { comparePriority, type Priority } from "./weights.js";

/** Something that is kept or cut whole. */
export interface Piece {
  priority: Priority;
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
  priority: Priority;
  /** A longer text to use where there is room. */
  fuller?: { text: string; priority: Priority };
  /** Items of one group share a line, after this label. */
  group?: string;
}

export function fixedPart({ role, heading, text }: Section): Part {
  return { role, heading, pieces: [], fixed: true, render: () => text, describeCut: () => undefined };
}

/** A bulleted list. `noun` is what an item is called when it is cut. */
export function listPart(role: Role, heading: string, noun: string, items: readonly Item[]): Part {
  const entries = items.map((item) => ({
    item,
    brief: { priority: item.priority, size: item.text.length + 2 },
    full: item.fuller && { priority: item.fuller.priority, size: item.fuller.text.length - item.text.length },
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
      const cut = entries.filter(({ brief }) => !kept.has(brief) && brief.priority.tier !== "spare").length;
      return cut > 0 ? countOf(cut, noun) : undefined;
    },
  };
}

/** Cut pieces that are tried one by one after the bulk is settled. */
const maxRetries = 12;

/** Keeps as many pieces as fit, by priority. `whereToLook` ends the sentence that says what was cut. */
export function assemble(base: Handoff, parts: readonly Part[], limit: Limit, whereToLook: string): Handoff {
  const pieces = parts.flatMap((part) => part.pieces).sort((a, b) => comparePriority(a.priority, b.priority));
  const build = (chosen: readonly Piece[]): Handoff => {
    const kept = new Set(chosen);
    const sections = parts
      .map((part): Section => ({ role: part.role, heading: part.heading, text: part.render(kept) }))
      .filter(({ text }, index) => text !== "" || parts[index]?.fixed);
    const cuts = parts.flatMap((part) => part.describeCut(kept) ?? []);
    const text = `Cut to fit: ${cuts.join("; ")}. ${whereToLook}`;
    if (cuts.length > 0) sections.push({ role: "other", heading: phrases.cutHeading, text });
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
  if (roomAfter([]) < 0)
    return build(
      pieces.filter(({ priority }) => priority.tier === "essential" && priority.order <= 0).slice(0, 3),
    );
  let low = 0;
  let high = tooMany < 0 ? pieces.length - 1 : tooMany;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (roomAfter(pieces.slice(0, middle)) >= 0) low = middle;
    else high = middle - 1;
  }

  // One large piece must not shut out the smaller ones after it. The user's words are the exception:
  // once one is cut the rest stay out, or a rule might be kept without its later correction.
  const chosen = pieces.slice(0, low);
  let room = roomAfter(chosen);
  let wordsAreCut = pieces[low]?.priority.tier === "words";
  let retries = 0;
  for (const piece of pieces.slice(low + 1)) {
    if (retries >= maxRetries) break;
    const isWords = piece.priority.tier === "words";
    if (piece.size > room || (isWords && wordsAreCut)) {
      wordsAreCut ||= isWords;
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
