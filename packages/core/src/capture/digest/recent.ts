import { detach } from "../redactor.js";

/** The latest value of each of the `limit` keys that were set last. */
export class Recent<Value> {
  private readonly entries = new Map<string, Value>();
  private readonly limit: number;

  constructor(limit: number) {
    this.limit = limit;
  }

  get(key: string): Value | undefined {
    return this.entries.get(key);
  }

  set(key: string, value: Value): void {
    this.entries.delete(key);
    this.entries.set(detach(key), value);
    // Finding a map's first key is slow after many deletions, so old ones go in batches.
    if (this.entries.size < 2 * this.limit) return;
    for (const old of this.entries.keys()) {
      if (this.entries.size === this.limit) break;
      this.entries.delete(old);
    }
  }

  delete(key: string): void {
    this.entries.delete(key);
  }

  /** Oldest first. */
  values(): Value[] {
    return [...this.entries.values()].slice(-this.limit);
  }
}
