const months = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/** Rewrites `17 Jan 2026`, `January 17, 2026`, `17.01.2026` and `1/17/2026`, each of which has one reading. */
function putYearFirst(written: string): string {
  const named = (whole: string, day: string, name: string, year: string): string => {
    const month = months.indexOf(name.toLowerCase()) + 1;
    return month === 0 ? whole : `${year}-${month}-${day}`;
  };
  return written
    .replace(/^(\d\d?)\.?[ -]([a-z]{3})[a-z]{0,6}\.?,?[ -](\d{4})/i, named)
    .replace(/^([a-z]{3})[a-z]{0,6}\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})/i, (whole, name, day, year) =>
      named(whole, day, name, year),
    )
    .replace(/^(\d\d?)([./-])(\d\d?)\2(\d{4})/, (whole, first, mark, second, year) => {
      if (mark === "." || Number(first) > 12 || first === second) return `${year}-${second}-${first}`;
      return Number(second) > 12 ? `${year}-${first}-${second}` : whole;
    });
}

const yearFirst =
  /^(\d{4})(?:[-/.]|[年년] ?)(\d{1,2})(?:[-/.]|[月월] ?)(\d{1,2})(?!\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|UTC|GMT|[+-]\d\d:?\d\d)(?![\w+-]))?/i;

/**
 * A written date as ISO 8601 in UTC. Without a time zone only the day is certain, and it stands for its start.
 * Undefined for a day that does not exist, and for forms such as 01/02/2026 that read two ways.
 */
export function readTime(written: string): string | undefined {
  const [, year, month = "", day = "", time = "00:00", zone = "Z"] =
    yearFirst.exec(putYearFirst(written)) ?? [];
  if (year === undefined) return undefined;
  const date = `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`;
  if (new Date(date).getUTCDate() !== Number(day)) return undefined;
  const offset = /^[+-]/.test(zone) ? `${zone.slice(0, 3)}:${zone.slice(-2)}` : "Z";
  const moment = new Date(`${date}T${time}${offset}`);
  if (Number.isNaN(moment.getTime())) return undefined;
  return time.includes(".") ? moment.toISOString() : moment.toISOString().replace(".000", "");
}
