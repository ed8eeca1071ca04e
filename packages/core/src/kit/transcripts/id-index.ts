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

/** Each record's position in its file, by id. A `Map` of a million ids would take more memory than all the rest. */
export class IdIndex {
  private hashes = new Float64Array(1024);
  private positions = new Int32Array(1024);
  private count = 0;

  get(id: string): number | undefined {
    const slot = this.slotOf(hashOf(id));
    return this.hashes[slot] === 0 ? undefined : this.positions[slot];
  }

  /** False when the id is already there. */
  add(id: string, position: number): boolean {
    if (this.count > this.hashes.length * 0.75) this.grow();
    const added = this.put(hashOf(id), position);
    if (added) this.count++;
    return added;
  }

  private put(hash: number, position: number): boolean {
    const slot = this.slotOf(hash);
    if (this.hashes[slot] === hash) return false;
    this.hashes[slot] = hash;
    this.positions[slot] = position;
    return true;
  }

  private slotOf(hash: number): number {
    const mask = this.hashes.length - 1;
    let slot = hash & mask;
    while (this.hashes[slot] !== 0 && this.hashes[slot] !== hash) slot = (slot + 1) & mask;
    return slot;
  }

  private grow(): void {
    const { hashes, positions } = this;
    this.hashes = new Float64Array(hashes.length * 2);
    this.positions = new Int32Array(hashes.length * 2);
    hashes.forEach((hash, slot) => {
      if (hash !== 0) this.put(hash, positions[slot] as number);
    });
  }
}
