import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { expect, test } from "vitest";

const draft = `# Weigh parcels

The scale is wired in, and tubes still weigh nothing.

## Goal
Charge postage by weight.

## Decisions
- Round up to the next 100 g.

## References
- docs/specs/postage.md: the price table
- docs/adr/007-scales.md: why this scale

## Next action
Give tubes a weight.

## Skills
1. \`test-tdd\` — cover tubes
2. \`audit-security\` — before the merge
3. \`/octopus:doc-spec\` — record the table
4. \`debug\` — if the scale drifts
`;

function setUp(text = draft) {
  const user = scratch();
  user.write(".octopus.yml", "agents:\n  - claude\n");
  user.write(".claude/skills/test-tdd/SKILL.md", "");
  user.write("AGENTS.md", "---\nname: debug\n---\n\n## /octopus:doc-spec\n\nSee also `audit-security`.\n");
  user.write("docs/specs/postage.md", "Zone 1 costs 3.20.\n");
  const path = user.write(join(user.base, "draft.md"), text);
  const saved = () => readdirSync(user.temp).map((name) => join(user.temp, name));
  const library = libraryFor(user);
  return { ...user, library, path, saved };
}

test("saves a private document in the temp directory, prints its path and checks what it names", async () => {
  const { baton, library, path, saved, read, git, temp } = setUp();
  const focus = "Tubes first; keep $RATE & `grams` as they are";
  const { id } = await library.create({ draft: path, focus });
  const before = git("status", "--porcelain");
  const { stdout, stderr, status } = baton(["pass", "octopus", id]);

  const [file] = saved();
  expect(status).toBe(0);
  expect(stdout.trimEnd().split("\n").at(-1)).toBe(file);
  expect([dirname(file), basename(file)]).toEqual([
    temp,
    expect.stringMatching(/^octopus-handoff-\d{8}T\d{6}Z\.md$/),
  ]);
  if (process.platform !== "win32") expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(git("status", "--porcelain")).toBe(before);

  const text = read(file);
  expect(text.slice(0, 300)).toContain(focus);
  expect(text).toMatch(/\*\*Suggested next skills:\*\*\n1\. `test-tdd` — cover tubes\n2\. `audit-security`/);
  expect(text).toContain("- Round up to the next 100 g.\n\n_Unrecorded (");
  expect(text).not.toContain("3.20");
  expect(stderr.match(/no skill `.*?`/g)).toEqual(["no skill `audit-security`"]);
  expect(stderr).toContain("docs/adr/007-scales.md");
  expect(stderr).not.toContain("docs/specs/postage.md");
});

test("never overwrites", async () => {
  const { library, path, saved, write, read, temp } = setUp();
  const stamp = (second: number) =>
    new Date(Date.now() + second * 1000).toISOString().replace(/[-:]|\.\d+/g, "");
  const taken = Array.from({ length: 120 }, (_, second) =>
    write(join(temp, `octopus-handoff-${stamp(second)}.md`), "Mine."),
  );
  await library.pass({ host: "octopus", source: path });
  expect(new Set(taken.map(read))).toEqual(new Set(["Mine."]));
  expect(saved().filter((file) => !taken.includes(file))).toEqual([expect.stringMatching(/Z-2\.md$/)]);
});

test("cuts ticket-sized work to two screens, redacted, and points to doc-spec", async () => {
  const token = ["ghp", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"].join("_");
  const steps = Array.from({ length: 400 }, (_, index) => `- Weighed parcel ${index} on the new scale.`).join(
    "\n",
  );
  const { library, path, saved, read } = setUp(
    `${draft}\n## Constraints\nDo not use ${token} again.\n\n## Done\n${steps}\n`,
  );
  expect((await library.pass({ host: "octopus", source: path })).warnings.join()).toMatch(
    /longer than two screens.*doc-spec or doc-prd/,
  );
  const text = read(saved()[0]);
  expect(text.length).toBeLessThanOrEqual(8000);
  for (const kept of ["Do not use <REDACTED> again.", "Give tubes a weight.", "4. `debug`"])
    expect(text).toContain(kept);
});

test("an unwritable temp directory is named, and the handoff stays in the store", async () => {
  const { library, path, base } = setUp();
  const { id } = await library.create({ draft: path });
  const passing = library.with({ env: { TMPDIR: join(base, "gone") } }).pass({ host: "octopus", source: id });
  await expect(passing).rejects.toMatchObject({
    code: "unwritable",
    message: expect.stringMatching(/Cannot write .*gone.*TMPDIR/),
  });
  expect((await library.show(id)).id).toBe(id);
});

test("a handoff that Octopus's own skill wrote is found, resumed and passed on", async () => {
  const { write, temp, ...user } = scratch();
  const library = libraryFor(user);
  const path = write(
    join(temp, "octopus-handoff-1766000000.md"),
    "# Handoff: postage zones\n\n**Session summary**\nIslands have no zone yet.\n\n**Suggested next skills:**\n1. `debug` — the island lookup\n",
  );
  write(join(temp, "notes.md"), "# Postage zones\n");
  expect((await library.list()).hits).toMatchObject([{ path }]);
  expect((await library.resume(path)).text).toMatch(/Islands have no zone yet[\s\S]*`debug`/);
  expect((await library.pass({ host: "codex", source: path, print: true })).text).toContain(
    "1. `debug` — the island lookup",
  );
});
