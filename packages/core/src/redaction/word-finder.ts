/** Finds the words of many lists, in any case, in one pass over a text: an Aho-Corasick automaton. */
export class WordFinder<Key> {
  /** A small number for each character of a word, and 0 for any other. */
  private readonly letters = new Uint16Array(2 ** 16);
  private readonly width: number;
  /** At `state + letter`: the next state. States are multiples of `width`, and negative where a word ends. */
  private readonly steps: Int32Array;
  private readonly endings = new Map<number, { key: Key; length: number }[]>();
  private readonly keys: Key[];

  /** The words are in lower case. */
  constructor(lists: ReadonlyMap<Key, readonly string[]>) {
    this.keys = [...lists.keys()];
    const characters = [...lists.values()].flat().join("");
    const alphabet = [...new Set(characters.split(""))];
    for (const [index, letter] of alphabet.entries()) {
      const cases = [letter, letter.toUpperCase()].filter(({ length }) => length === 1);
      for (const each of cases) this.letters[each.charCodeAt(0)] = index + 1;
    }
    this.width = alphabet.length + 1;
    this.steps = new Int32Array((characters.length + 1) * this.width);
    this.addWords(lists);
    this.addFallbacks();
  }

  /** For each list, the positions at which one of its words begins, in order. */
  find(text: string): Map<Key, number[]> {
    const found = new Map(this.keys.map((key): [Key, number[]] => [key, []]));
    const { letters, steps, endings } = this;
    for (let at = 0, state = 0; at < text.length; at++) {
      state = steps[state + (letters[text.charCodeAt(at)] ?? 0)] ?? 0;
      if (state >= 0) continue;
      state = -state;
      for (const { key, length } of endings.get(state) ?? []) insert(found.get(key) ?? [], at + 1 - length);
    }
    return found;
  }

  private addWords(lists: ReadonlyMap<Key, readonly string[]>): void {
    let count = 0;
    for (const [key, words] of lists) {
      for (const word of words) {
        let state = 0;
        for (let at = 0; at < word.length; at++) {
          const step = state + (this.letters[word.charCodeAt(at)] ?? 0);
          state = this.steps[step] ||= ++count * this.width;
        }
        this.endings.set(state, [...(this.endings.get(state) ?? []), { key, length: word.length }]);
      }
    }
  }

  /** Where no word goes on, a state does as the longest end of its text that also begins a word. */
  private addFallbacks(): void {
    const { steps, endings } = this;
    const queue: [state: number, fallback: number][] = [[0, 0]];
    for (const [state, fallback] of queue) {
      for (let letter = 0; letter < this.width; letter++) {
        const [own, inherited] = [steps[state + letter], state === 0 ? 0 : (steps[fallback + letter] ?? 0)];
        if (own && inherited < 0)
          endings.set(own, [...(endings.get(own) ?? []), ...(endings.get(-inherited) ?? [])]);
        if (own) queue.push([own, Math.abs(inherited)]);
        steps[state + letter] = own ? (endings.has(own) ? -own : own) : inherited;
      }
    }
  }
}

/** Words are found by their ends, so a long one may begin before the last. */
function insert(positions: number[], position: number): void {
  let at = positions.length;
  while (at > 0 && (positions[at - 1] ?? 0) > position) at--;
  if (at > 0 && positions[at - 1] === position) return;
  if (at === positions.length) positions.push(position);
  else positions.splice(at, 0, position);
}
