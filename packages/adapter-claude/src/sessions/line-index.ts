/** 53 bits from two 32-bit multiplicative hashes, never 0. */
function hashOf(id: string): number {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = 0; index < id.length; index++) {
    const code = id.charCodeAt(index);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul(high ^ code, 0x85ebca6b) ^ (high >>> 15);
  }
  return (high >>> 11) * 2 ** 32 + ((low ^ (low >>> 16)) >>> 0) || 1;
}

/** Line numbers by record id. A `Map` of a million ids would take more memory than all the rest. */
export class LineIndex {
  private hashes = new Float64Array(1024);
  private lines = new Int32Array(1024);
  private count = 0;

  get(id: string): number | undefined {
    const slot = this.slotOf(hashOf(id));
    return this.hashes[slot] === 0 ? undefined : this.lines[slot];
  }

  /** False when the id is already there. */
  add(id: string, line: number): boolean {
    if (this.count > this.hashes.length * 0.75) this.grow();
    const added = this.put(hashOf(id), line);
    if (added) this.count++;
    return added;
  }

  private put(hash: number, line: number): boolean {
    const slot = this.slotOf(hash);
    if (this.hashes[slot] === hash) return false;
    this.hashes[slot] = hash;
    this.lines[slot] = line;
    return true;
  }

  private slotOf(hash: number): number {
    const mask = this.hashes.length - 1;
    let slot = hash & mask;
    while (this.hashes[slot] !== 0 && this.hashes[slot] !== hash) slot = (slot + 1) & mask;
    return slot;
  }

  private grow(): void {
    const { hashes, lines } = this;
    this.hashes = new Float64Array(hashes.length * 2);
    this.lines = new Int32Array(hashes.length * 2);
    hashes.forEach((hash, slot) => {
      if (hash !== 0) this.put(hash, lines[slot] as number);
    });
  }
}
