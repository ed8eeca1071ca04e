import { startTranscript } from "@baton-handoff/test-support/transcripts";
import { expect, test } from "vitest";
import { gsdProject } from "./support/project.js";

const kept = {
  goal: "Charge postage by weight, for tubes as well as boxes.",
  constraints: "- Do not change the `Parcel` type.\n- Do not run the migration: **ops** does that.",
  next: "Give tubes a weight in src/parcel.ts, then run `npm test`.",
};
const said = ["Weigh each parcel before pricing it.", "重量は100 g単位で切り上げてください。"];
const draft = `# Weigh parcels

## Goal
${kept.goal}

## Constraints
${kept.constraints}

## Next action
${kept.next}
`;

test("one handoff goes from Claude Code through GSD, Octopus and Codex and back, unchanged", async () => {
  const { library, home, cwd, write } = gsdProject({ active: "M001/S01/T01" });
  const textsOf = async (source: string) => {
    const { sections } = (await library.show(source)).handoff;
    const text = (role: string) => sections.find((section) => section.role === role)?.text;
    return { goal: text("goal"), constraints: text("constraints"), next: text("next"), user: text("user") };
  };

  write("src/parcel.ts", "export {};\n");
  const claude = startTranscript("claude", { home, cwd });
  claude.user(said[0]).edit("src/parcel.ts").say("Boxes are weighed.").user(said[1]).say("Noted.").save();
  const { id } = await library.create({ draft: { text: draft }, session: claude.id });
  const original = await textsOf(id);
  expect(original).toMatchObject(kept);
  for (const words of said) expect(original.user).toContain(words);

  await library.pass({ host: "gsd", source: id, yes: true });
  expect(await textsOf("gsd:")).toEqual(original);

  const document = (await library.pass({ host: "octopus", source: "gsd:" })).receipt.path;
  expect(await textsOf(document)).toEqual(original);

  const forCodex = (await library.pass({ host: "codex", source: document, print: true })).text;
  const codex = startTranscript("codex", { home, cwd, number: 1 });
  codex.user(forCodex).usageLimit().save();

  const forClaude = (await library.pass({ host: "claude", source: codex.id, print: true })).text;
  for (const text of [...Object.values(kept), ...said]) {
    expect(forCodex).toContain(text);
    expect(forClaude).toContain(text);
  }
});
