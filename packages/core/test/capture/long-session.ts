import type { Voice } from "./voices.js";

type Pick = <Value>(list: readonly Value[]) => Value;

function pastedLog(pick: Pick) {
  const digits = [..."0123456789abcdef"];
  const id = () => Array.from({ length: 8 }, () => pick(digits)).join("");
  const kinds = [
    () =>
      `2026-03-04T10:1${pick([1, 2, 3])}:07Z ${pick(["INFO", "WARN"])} ${pick(["lease renewed", "slow consumer detected", "rebalancing partitions"])} trace=${id()}`,
    () =>
      `    at ${pick(["flush", "dispatch", "commit", "poll"])} (/srv/app/lib/${id()}.js:${pick([12, 340, 77])}:9)`,
    () =>
      `worker-${pick([1, 2, 3])} | ${pick(["connection reset by peer", "picked up job", "heartbeat missed for"])} ${id()}`,
  ];
  return Array.from({ length: pick([8, 30, 80]) }, pick(kinds)).join("\n");
}

/** A user's turns, with each of the voice's facts alone, after a nudge, deep in a long turn or beside a log. */
export function longSession(voice: Voice, count: number, seed: number) {
  let state = seed;
  const pick: Pick = (list) => {
    state = (state * 48_271) % 2_147_483_647;
    return list[state % list.length];
  };
  const join = (...parts: string[]) => parts.join(voice.space);
  const nudge = () => join(pick(voice.acknowledgements), pick(voice.prods));
  const chore = () => pick(voice.chores).replace("%", pick(voice.topics));
  const chatter = () => join(pick(voice.chatter), pick(voice.chatter), chore());
  const sentence = (fact: string) => (/[.。]$/.test(fact) ? fact : `${fact}.`);
  const asides = [...voice.asides];
  const fillers = [
    nudge,
    nudge,
    chore,
    () => join(nudge(), chore()),
    () => asides.pop() ?? nudge(),
    chatter,
    () => `${chore()}\n${pastedLog(pick)}`,
  ];
  const settings = [
    (fact: string) => fact,
    (fact: string) => join(nudge(), fact),
    (fact: string) => join(chatter(), sentence(fact), chatter()),
    (fact: string) => `${chore()}\n${pastedLog(pick)}\n${fact}`,
    (fact: string) => `${fact}\n\`\`\`\n${pastedLog(pick)}\n\`\`\`\n${nudge()}`,
    (fact: string) => `${pastedLog(pick)}\n${fact}\n${pastedLog(pick)}`,
  ];
  const turns = Array.from({ length: count - voice.facts.length - 2 }, () => pick(fillers)());
  for (const fact of voice.facts) turns.splice(pick([...turns.keys()]), 0, pick(settings)(fact));
  return [voice.opening, ...turns, nudge()];
}
