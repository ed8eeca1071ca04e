import { startTranscript } from "@baton-handoff/test-support/transcripts";
import { expect, test } from "vitest";
import { gsdProject } from "../../../packages/adapter-gsd/test/support/project.js";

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

test("one handoff goes from Claude Code through GSD, Octopus and Codex and back, unchanged", () => {
  const { baton, home, cwd, write } = gsdProject({ active: "M001/S01/T01" });
  const run = (args: string[], input?: string) => {
    const result = baton(args, { input });
    expect(result.status, result.stderr).toBe(0);
    return result;
  };
  const textsOf = (source: string) => {
    const { sections } = run(["show", source, "--json"]).json();
    const text = (role: string) => sections.find((section) => section.role === role)?.text;
    return { goal: text("goal"), constraints: text("constraints"), next: text("next"), user: text("user") };
  };

  write("src/parcel.ts", "export {};\n");
  const claude = startTranscript("claude", { home, cwd });
  claude.user(said[0]).edit("src/parcel.ts").say("Boxes are weighed.").user(said[1]).say("Noted.").save();
  const { id } = run(["create", "-", "--session", claude.id, "--json"], draft).json();
  const original = textsOf(id);
  expect(original).toMatchObject(kept);
  for (const words of said) expect(original.user).toContain(words);

  run(["pass", "gsd", id, "--yes"]);
  expect(textsOf("gsd:")).toEqual(original);

  const document = run(["pass", "octopus", "gsd:"]).stdout.trim();
  expect(textsOf(document)).toEqual(original);

  const forCodex = run(["pass", "codex", document, "--print"]).stdout;
  const codex = startTranscript("codex", { home, cwd, number: 1 });
  codex.user(forCodex).usageLimit().save();

  const forClaude = run(["pass", "claude", codex.id, "--print"]).stdout;
  for (const text of [...Object.values(kept), ...said]) {
    expect(forCodex).toContain(text);
    expect(forClaude).toContain(text);
  }
});
