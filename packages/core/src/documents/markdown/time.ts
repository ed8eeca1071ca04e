import { readTime } from "../freeform/time.js";

/** The model's times are in UTC. One without an offset is left as it is, since its zone would be a guess. */
export function toUtc(time: string): string {
  return (/:\d\d(?:\.\d+)? ?[+-]\d\d:?\d\d$/.test(time) && readTime(time)) || time;
}
