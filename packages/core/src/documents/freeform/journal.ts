import type { Section } from "../../model/index.js";
import { namesHandoff } from "./words.js";

const isoDate = /\d{4}-\d\d-\d\d/;

/** The date of a heading that opens a journal's entry: one that starts with its date, or calls itself a handoff or a session. */
function entryDate(heading: string): string | undefined {
  const date = isoDate.exec(heading);
  if (!date) return undefined;
  const isEntry =
    !/\p{L}/u.test(heading.slice(0, date.index)) || /\bsession\b/i.test(heading) || namesHandoff(heading);
  return isEntry ? date[0] : undefined;
}

/** In a journal of handoffs, the sections of its newest entry and those above every entry. Of any other document, all. */
export function newestEntry(title: string, sections: readonly Section[]): Section[] {
  let date = isoDate.exec(title)?.[0];
  const dates = sections.map(({ heading }) => {
    date = entryDate(heading) ?? date;
    return date;
  });
  const newest = [isoDate.exec(title)?.[0], ...dates].reduce((a, b) => ((a ?? "") > (b ?? "") ? a : b));
  // A lone dated section below the title is history inside one handoff, and has no sections of its own.
  const entries = new Set(sections.flatMap(({ heading }) => entryDate(heading) ?? []));
  const isJournal =
    entries.size > 1 || sections.some(({ heading }) => entryDate(heading) && namesHandoff(heading));
  return sections.filter((_, index) => !isJournal || (dates[index] ?? newest) === newest);
}
