/** The model's times are in UTC. One without an offset is left as it is, since its zone would be a guess. */
export function toUtc(time: string): string {
  const hasOffset = /^\d{4}-\d\d-\d\d[T ][\d:.]{5,18} ?[+-]\d\d:?\d\d$/i.test(time);
  const instant = hasOffset ? Date.parse(time) : Number.NaN;
  return Number.isNaN(instant) ? time : new Date(instant).toISOString().replace(".000Z", "Z");
}
