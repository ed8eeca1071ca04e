import { expect, test } from "vitest";
import { conversations } from "./conversations.js";
import { agent, capture, edit, run, user } from "./session.js";

const log = (turn: number) =>
  Array.from(
    { length: 40 },
    (_, line) => `    at step${line} (/srv/app/node_modules/lib-${turn}/index.js:${line * 7}:11)`,
  ).join("\n");
const turnsOf = (language: string) => conversations[language].trim().split(/\n\s*/);
const factsOf = (turns: string[]) => turns.flatMap((turn) => turn.match(/(?<=«).*(?=»)/g) ?? []);

/** Each turn gets a report, an edit and a test run, and the session ends on open tasks and a failure. */
async function lostFacts(turns: string[]) {
  const { text, role } = await capture([
    ...turns.flatMap((turn, index) => [
      user(turn.replace(/[«»]/g, "").replace(/ LOG ?/, `\nTypeError: x is null\n${log(index)}\n`)),
      edit(`src/features/part-${index % 25}.ts`),
      run("npm test", 0, "12 passing"),
      agent(
        `I changed part ${index}, and the tests pass.${index % 3 ? "" : " Shall I go on with the next?"}`,
      ),
    ]),
    { type: "tasks", tasks: ["Write the docs", "Open the PR"].map((title) => ({ title, status: "open" })) },
    run("npm test", 1, "not ok 3 - totals add up"),
  ]);
  expect(text.length).toBeLessThanOrEqual(8000);
  expect(role("open")).toContain("totals add up");
  return factsOf(turns).filter((fact) => !role("user").includes(fact));
}

const languages = Object.keys(conversations);

test.each(languages)("a conversation in %s keeps all its facts", async (language) => {
  const turns = turnsOf(language);
  expect(turns.length).toBeGreaterThan(60);
  expect(await lostFacts(turns)).toEqual([]);
});

test.each([1, 2])("19 facts in 20 stay with %i more turns of talk after each turn", async (count) => {
  const lost: string[] = [];
  for (const language of languages) {
    const talk = languages
      .flatMap((other) => (other === language ? [] : turnsOf(other)))
      .filter((turn) => !turn.includes("«"));
    lost.push(...(await lostFacts(turnsOf(language).flatMap((turn) => [turn, ...talk.splice(0, count)]))));
  }
  const facts = factsOf(languages.flatMap(turnsOf));
  expect(lost.length, lost.join("\n")).toBeLessThanOrEqual(0.05 * facts.length);
});

test("a long rule outlasts short talk", async () => {
  const rule =
    "If the fraud service times out we let the order through and flag it for review rather than showing the shopper an error";
  const talk = languages.flatMap(turnsOf).filter((turn) => !turn.includes("«"));
  expect(await lostFacts(talk.toSpliced(10, 0, `«${rule}»`))).toEqual([]);
});
