import { expect, test } from "vitest";
import { findAdvice, readLoose } from "../src/documents/freeform/index.js";

const adviceOf = (text) => findAdvice(readLoose(text));

test.each([
  [
    "a heading",
    "# Cart\n\n## Next steps\n1. Round the total.\n2. Ship it.\n",
    "1. Round the total.\n2. Ship it.",
  ],
  ["a label", "# Cart\n\n## Status\nHalf done.\n\n**Next:** round the total.\n", "round the total."],
  [
    "a sentence",
    "# Cart\n\n## Notes\nIt builds. The next step is to round the total.\n",
    "The next step is to round the total.",
  ],
  [
    "a lead-in, with its steps",
    "# Cart\n\n## Next action\nAdd them in turn:\n\n1. Post\n2. Bike\n",
    "Add them in turn:\n\n1. Post\n2. Bike",
  ],
  [
    "a heading that is part of the step",
    "# Cart\n\n## Next: couriers\nStart with the post.\n",
    "Next: couriers: Start with the post.",
  ],
  [
    "what is not ticked off",
    "# Cart\n\n## Next steps\n- [x] Add tax.\n- ~~Add fees.~~\n- [ ] Round it.\n",
    "- [ ] Round it.",
  ],
  [
    "the plain heading, of two",
    "# Game\n\n## Phases\n### Decks (NEXT)\n- Several.\n\n## Workflow\n### 2. Next Steps\n1. Add decks.\n",
    "1. Add decks.",
  ],
  [
    "the plainer heading, of two that say more",
    "# Cart\n\n## Next time you clone\nInstall the hooks.\n\n## Pending / next steps\nRound it.\n",
    "Pending / next steps: Round it.",
  ],
  [
    "a heading with other words",
    "# Cart\n\n## Suggested next tasks\nRound it.\n",
    "Suggested next tasks: Round it.",
  ],
  [
    "the newest entry, first",
    "# Handoff 2026-03-09\n\n## Next\nRelease.\n\n# Handoff 2026-03-02\n\n## Next\nTest.\n",
    "Release.",
  ],
  [
    "the newest entry, last",
    "# Log\n\n## 2026-03-02\n### Next\nTest.\n\n## 2026-03-09\n### Next\nRelease.\n",
    "Release.",
  ],
])("the step comes whole from %s", (_, document, text) => {
  expect(adviceOf(document)).toMatchObject({ text, continues: false });
});

test.each([
  ["a list of what remains", "# Cart\n\n## TODO\n- Round the total.\n"],
  ["open work", "# Cart\n\n## Still open\n- Test the worker.\n"],
  ["an unticked box", "# Cart\n\n## Notes\n- [ ] Round the total.\n"],
  ["a guide", "# Cart\n\n## Step 1\nInstall Node.\n\n## How to resume\nRun `npm ci`.\n"],
  ["a story", "# Cart\n\n## Notes\nNext, I rounded the total. Start with a clean tree, always.\n"],
  ["a heading about the past", "# Cart\n\n## What happened next\nThe build broke.\n"],
  ["a list in order of priority", "# Cart\n\n## Open threads, in rough priority order\n1. Fees.\n"],
  ["a first step of something else", "# Cart\n\n## First steps after cloning\nInstall the hooks.\n"],
  ["a case that may arise", "# Cart\n\n## What to do if the build fails\nDelete the cache.\n"],
  ["a heading about something else", "# Cart\n\n## Risks in the next phase\nThe tax may change.\n"],
  ["steps that are marked as done", "# Cart\n\n## Next steps (completed)\n- Add tax.\n"],
  ["steps that are kept for the record", "# Cart\n\n## Previous next steps\n- Add tax.\n"],
  ["a section that says none", "# Cart\n\n## Next steps\nNone.\n"],
  [
    "an older entry",
    "# Session handoff (2026-03-09)\n\nAll shipped.\n\n# Session handoff (2026-03-02)\n\n## Next\n- Test.\n",
  ],
])("no step is taken from %s", (_, document) => {
  expect(adviceOf(document)).toBeUndefined();
});

test("a long section gives whole steps, or only its place", () => {
  const step = (number) => `${number}. ${"Round the total. ".repeat(50).trim()}`;
  expect(adviceOf(`# Cart\n\n## Next\n${[1, 2, 3].map(step).join("\n")}\n`)).toEqual({
    heading: "Next",
    text: step(1),
    continues: true,
  });
  expect(adviceOf(`# Cart\n\n## Next\n${"Round it. ".repeat(200)}\n`)).toMatchObject({
    heading: "Next",
    text: undefined,
  });
});

test("a step under a subheading is not cut between its parts", () => {
  const step = (name) =>
    `### ${name}\n**1. Read**\n${"Read it. ".repeat(50).trim()}\n\n**2. Write**\n${"Write it. ".repeat(50).trim()}`;
  const { text } = adviceOf(`# Cart\n\n## Next\n${step("Tax")}\n\n${step("Fees")}\n`);
  expect([text.includes("Write it."), text.includes("Fees")]).toEqual([true, false]);
});

test("of undated entries with the same heading, none is picked", () => {
  const journal =
    "# Log\n\n## Session 1\n### Next steps\nAdd tax.\n\n## Session 2\n### Next steps\nAdd fees.\n";
  expect(adviceOf(journal)).toEqual({ heading: "Next steps", continues: true });
});
