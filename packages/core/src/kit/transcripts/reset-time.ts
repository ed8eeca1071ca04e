// Where a host has no field for it, a limit's reset is known only from the message that it showed.
import { failureEnding } from "../failure.js";
import { asTime } from "../json.js";

const months = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");

const lead = /\b(?:resets?|try again|regain access)\b:?(?: (?:at|on))? /i;
const date = String.raw`(?:(?<month>[a-z]{3})[a-z]* (?<day>\d\d?)(?:st|nd|rd|th)?,? (?:(?<year>\d{4}),? )?(?:at )?)?`;
const clock = String.raw`(?<hour>\d\d?)(?::(?<minute>\d\d))?\s?(?<half>[ap])m(?: \((?<zone>[\w/+-]+)\))?`;
const wallTime = new RegExp(`^${date}${clock}`, "i");
const formats = new Map<string, Intl.DateTimeFormat>();

/** How far a zone's clocks are ahead of UTC. With no zone, those of this machine. NaN for an unknown one. */
function offsetMs(zone: string | undefined, time: number): number {
  if (zone === undefined) return -new Date(time).getTimezoneOffset() * 60_000;
  if (zone === "UTC") return 0;
  try {
    const format =
      formats.get(zone) ?? new Intl.DateTimeFormat("en-US", { timeZone: zone, timeZoneName: "longOffset" });
    formats.set(zone, format);
    const [, sign, hours = 0, minutes = 0] = /GMT(?:([+-])(\d+):(\d+))?/.exec(format.format(time)) ?? [];
    return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
  } catch {
    return Number.NaN;
  }
}

/** The next moment at which the clock on the wall reads as the text says. */
function nextWallTime(text: string, now: number): number | undefined {
  const { month, day, year, hour, minute = 0, half, zone } = wallTime.exec(text)?.groups ?? {};
  const monthIndex = months.indexOf(month?.toLowerCase() ?? "");
  if (!hour || (month && monthIndex < 0)) return undefined;
  const today = new Date(now + offsetMs(zone, now));
  const hours = (Number(hour) % 12) + (half?.toLowerCase() === "p" ? 12 : 0);
  const candidate = (later: number): number => {
    const wall = month
      ? Date.UTC(
          Number(year ?? today.getUTCFullYear() + later),
          monthIndex,
          Number(day),
          hours,
          Number(minute),
        )
      : Date.UTC(
          today.getUTCFullYear(),
          today.getUTCMonth(),
          today.getUTCDate() + later,
          hours,
          Number(minute),
        );
    return wall - offsetMs(zone, wall - offsetMs(zone, now));
  };
  // The text is rounded, so a reset that is moments away may read as just past.
  return candidate(0) > now - 5 * 60_000 ? candidate(0) : candidate(1);
}

/**
 * In ISO 8601, when a limit's message says that it resets. To the forms that `failureEnding` reads, this adds the
 * user's own clock: "resets 7pm (Europe/Paris)", "try again at Dec 28th, 2026 7:02 PM".
 */
export function resetTimeIn(message: string, writtenAt: string | undefined): string | undefined {
  const text = message.split(lead, 2)[1]?.slice(0, 100) ?? "";
  const [, day, time] = /^(\d{4}-\d\d-\d\d) at (\d\d:\d\d) UTC/.exec(text) ?? [];
  const stated = asTime(day ? `${day}T${time}Z` : nextWallTime(text, Date.parse(writtenAt ?? "")));
  return stated ?? failureEnding({ message, at: writtenAt, isLimit: true }).resetsAt;
}
