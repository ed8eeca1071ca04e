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
    if (this.entries.size > this.limit) this.entries.delete(this.entries.keys().next().value ?? "");
  }

  delete(key: string): void {
    this.entries.delete(key);
  }

  /** Oldest first. */
  values(): Value[] {
    return [...this.entries.values()];
  }
}
