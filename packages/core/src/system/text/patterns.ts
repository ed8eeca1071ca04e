const longText = " ".repeat(1000);
const prepared = new WeakSet<RegExp>();

/**
 * For a large pattern that is about to be used. V8 turns a pattern into bytecode before machine code, which
 * takes three times as long, unless the first text that it meets is long.
 */
export function compiled(pattern: RegExp): RegExp {
  if (prepared.has(pattern)) return pattern;
  prepared.add(pattern);
  pattern.test(longText);
  pattern.lastIndex = 0;
  return pattern;
}
