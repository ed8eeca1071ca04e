const yearFirst =
  /^(\d{4})(?:[-/.]|[年년] ?)(\d{1,2})(?:[-/.]|[月월] ?)(\d{1,2})(?!\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|UTC|GMT|[+-]\d\d:?\d\d)(?![\w+-]))?/i;

/**
 * A written date as ISO 8601 in UTC. Without a time zone only the day is certain, and it stands for its start.
 * Undefined for a day that does not exist, and for forms such as 01/02/2026 that read two ways.
 */
export function readTime(written: string): string | undefined {
  const [, year, month = "", day = "", time = "00:00", zone = "Z"] = yearFirst.exec(written) ?? [];
  if (year === undefined) return undefined;
  const date = `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`;
  if (new Date(date).getUTCDate() !== Number(day)) return undefined;
  const offset = /^[+-]/.test(zone) ? `${zone.slice(0, 3)}:${zone.slice(-2)}` : "Z";
  const moment = new Date(`${date}T${time}${offset}`);
  if (Number.isNaN(moment.getTime())) return undefined;
  return time.includes(".") ? moment.toISOString() : moment.toISOString().replace(".000", "");
}
