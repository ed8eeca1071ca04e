const dayMs = 24 * 3_600_000;

/** A time as the user's clock shows it: `14:05` today, `Mon 14:05` within six days, or else `28 Dec 14:05`. */
export function describeTime(time: string, now: number = Date.now()): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return "an unknown time";
  // `toLocaleString` would load ICU, which costs as much as starting Node.
  const [weekday, month] = date.toDateString().split(" ");
  const clock = [date.getHours(), date.getMinutes()].map((part) => String(part).padStart(2, "0")).join(":");
  if (date.toDateString() === new Date(now).toDateString()) return clock;
  return Math.abs(date.getTime() - now) < 6 * dayMs
    ? `${weekday} ${clock}`
    : `${date.getDate()} ${month} ${clock}`;
}
