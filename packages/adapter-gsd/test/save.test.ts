import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { startTranscript } from "@baton-handoff/test-support/transcripts";
import { describe, expect, test } from "vitest";
import { gsdProject, standIn } from "./support/project.js";

const draft = `# Weigh parcels

The scale is wired in, and tubes still weigh nothing.

## Goal
Charge postage by weight.

## Constraints
- Do not change the Parcel type.
- Do not run the migration.

## Verified
- \`npm test\`: 7 of 8 pass.

## Next action
Give tubes a weight in src/parcel.ts, then run npm test.
`;

async function setUp(behaviour = {}, text = draft) {
  const project = gsdProject(behaviour);
  const { library } = project;
  project.write("src/parcel.ts", "export {};\n");
  const { id } = await library.create({ draft: { text: text.replaceAll("ROOT", project.cwd) } });
  const pass = (hostOptions = {}, options = {}, env = {}) =>
    library.with({ env }).pass({ host: "gsd", source: id, yes: true, hostOptions, ...options });
  /** Checks that it failed with this message and lost nothing. */
  async function expectRefusal(passing, message: RegExp) {
    await expect(passing).rejects.toMatchObject({
      name: "BatonError",
      message: expect.stringMatching(message),
    });
    expect((await library.show(id)).text).toContain("Charge postage by weight.");
  }
  return { ...project, id, pass, expectRefusal };
}

test("saves one checkpoint for the task in flight, through a server that spares a running GSD", async () => {
  const { pass, rows, starts, cwd, base, library } = await setUp(
    { active: "M001/S01/T02" },
    `${draft}\n## References\nSee ROOT/README.md.\n`,
  );
  expect(await pass()).toMatchObject({ host: "gsd", delivered: true });
  expect(starts()).toMatchObject([{ managed: "1" }]);

  const [row] = rows();
  expect(row).toMatchObject({
    scope_key: "continue:m001/s01/t02",
    checkpoint_kind: "handoff",
    suggested_next_action: "Give tubes a weight in src/parcel.ts, then run npm test.",
  });
  const flattened = (text: string) => text.replace(/\s+/g, " ");
  expect(flattened(row.confirmed_context)).toContain("**Goal:** Charge postage by weight.");
  expect(flattened(row.unresolved_summary)).toContain(
    "**Constraints:** - Do not change the Parcel type. - Do not run the migration.",
  );
  expect(row.evidence_summary).toMatch(/7 of 8 pass[\s\S]*src\/parcel\.ts/);
  expect(JSON.stringify(row)).toContain("See README.md.");
  expect(JSON.stringify(row)).not.toContain(JSON.stringify(base).slice(1, -1));
  expect(readdirSync(join(cwd, ".gsd"), { recursive: true }).join()).not.toMatch(/CONTINUE|HANDOFF/i);
  expect((await library.verify("gsd:M001/S01/T02")).verdict).toBe("HANDOFF VERIFIED");
});

test("a conversion names the unit in flight and no local path, and GSD accepts it as it is", async () => {
  const { library, id, base, write } = await setUp({}, `${draft}\n## References\nSee ROOT/README.md.\n`);
  const { text, warnings } = await library.convert(id, { to: "gsd" });
  expect(JSON.parse(text)).toMatchObject({
    milestoneId: "M001",
    sliceId: "S01",
    taskId: "T01",
    kind: "handoff",
  });
  expect(text).not.toContain(JSON.stringify(base).slice(1, -1));
  expect(text).not.toMatch(/Directory|Worktree/);
  expect(warnings).toEqual([]);
  const saved = write(join(base, "arguments.json"), text);
  expect((await library.verify(saved)).verdict).toBe("HANDOFF VERIFIED");
});

test("a repeated save adds no row, and an old text can become the head again", async () => {
  const { pass, rows, baton, id } = await setUp();
  await pass();
  expect((await pass()).receipt.message).toContain("already has this as handoff checkpoint 1");
  expect(baton(["pass", "gsd", id, "--yes", "--kind", "pause", "--json"]).json()).toMatchObject({
    host: "gsd",
    delivered: true,
  });
  await pass({ unit: "m001/s01/t01" });
  expect(rows().map((row) => [row.sequence, row.checkpoint_kind])).toEqual([
    [1, "handoff"],
    [2, "pause"],
    [3, "handoff"],
  ]);
});

test("warns that a slice's checkpoint does not reach a task, and omits the absent id", async () => {
  const { pass, saves } = await setUp({ active: "M001/S01", fault: "unrendered" });
  const warnings = (await pass()).warnings.join("\n");
  expect(warnings).toMatch(/M001\/S01 has no task id.*--unit M001\/S01\/T01/);
  expect(warnings).toContain("not rendered");
  expect(saves()[0].arguments).not.toHaveProperty("taskId");
});

test("redacts a file that never went through Baton, and lists the uncommitted files", async () => {
  const { pass, write, rows, base } = await setUp();
  const token = ["ghp", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"].join("_");
  write("src/zones.ts", "");
  const path = write(join(base, "notes.md"), `${draft}\n## Open\nThe push with ${token} failed.\n`);
  await pass({}, { source: path });
  expect(rows()[0].unresolved_summary).toContain("The push with <REDACTED> failed.");
  expect(rows()[0].evidence_summary).toContain("src/parcel.ts, src/zones.ts");
});

test("cuts a long handoff to a screenful, around the goal, the user's words, the do-nots and the next action", async () => {
  const lines = (name: string, count: number) =>
    Array.from(
      { length: count },
      (_, index) => `- ${name} ${index} concerns the weight of parcel ${index}.`,
    ).join("\n");
  const words = lines("Request", 30);
  const { pass, write, rows, base } = await setUp();
  const path = write(
    join(base, "long.md"),
    `${draft}\n## What the user said\n${words}\n\n## Done\n${lines("Step", 300)}\n`,
  );
  expect((await pass({}, { source: path })).warnings.join()).toContain("cut to fit one screen");
  const { confirmed_context, unresolved_summary, evidence_summary, suggested_next_action } = rows()[0];
  const saved = confirmed_context + unresolved_summary + evidence_summary + suggested_next_action;
  expect(saved.length).toBeLessThanOrEqual(4000);
  for (const kept of [
    words,
    "Charge postage by weight.",
    "Do not run the migration.",
    "Give tubes a weight",
  ]) {
    expect(saved).toContain(kept);
  }
});

test("without --yes or a terminal, shows the repository's command in full and starts nothing", async () => {
  const { pass, serve, starts, expectRefusal } = await setUp();
  serve({}, { args: [standIn, "\u001b[2Khidden"], env: { NODE_OPTIONS: "--require=./hook.js" } });
  const result = pass({}, { yes: false });
  await expectRefusal(
    result,
    /stand-in\.mjs.*\\u\{1b\}\[2Khidden[\s\S]*NODE_OPTIONS=--require=\.\/hook\.js[\s\S]*--yes/,
  );
  expect(starts()).toEqual([]);
});

test("takes the server from GSD's own variables", async () => {
  const { pass, cwd, rows } = await setUp();
  rmSync(join(cwd, ".mcp.json"));
  const env = {
    GSD_WORKFLOW_MCP_COMMAND: process.execPath,
    GSD_WORKFLOW_MCP_ARGS: JSON.stringify([standIn]),
  };
  await pass({}, {}, env);
  expect(rows()).toHaveLength(1);
});

describe("an older GSD", () => {
  test("gets the file that it reads, beside the slice's plan, and the earlier file is kept", async () => {
    const { pass, write, read, rows, library } = await setUp({ release: "older" });
    const path = write(".gsd/phases/01-checkout/01-01-CONTINUE.md", "Earlier notes.\n");
    expect((await pass()).receipt.message).toContain("This GSD has no gsd_checkpoint_save tool");
    expect(read(path)).toMatch(/^---\nmilestone: M001\nslice: S01\ntask: T01\nstatus: interrupted\n/);
    expect(read(path).match(/^## .*/gm)).toEqual([
      "## Completed Work",
      "## Remaining Work",
      "## Next Action",
    ]);
    expect(read(`${path}.bak`)).toBe("Earlier notes.\n");
    expect(rows()).toEqual([]);
    expect(JSON.parse((await library.convert(path, { to: "json" })).text).sections).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ role: "goal", text: "Charge postage by weight." }),
        expect.objectContaining({ role: "constraints", text: expect.stringContaining("Parcel type") }),
      ]),
    );
  });

  test("gets it in the milestone's worktree, in the older layout too", async () => {
    const { pass, git, sql, cwd } = await setUp({ release: "older" });
    sql("UPDATE artifacts SET path = 'milestones/M001/slices/S01/S01-PLAN.md'");
    git("worktree", "add", "-q", ".gsd-worktrees/M001");
    await pass();
    expect(existsSync(join(cwd, ".gsd-worktrees/M001/.gsd/milestones/M001/slices/S01/S01-CONTINUE.md"))).toBe(
      true,
    );
  });

  test("has no file for a slice without a plan, or with a plan outside .gsd", async () => {
    const { pass, sql, expectRefusal } = await setUp({ release: "older" });
    await expectRefusal(pass({ unit: "M001/S02" }), /resumes only a planned slice/);
    sql("UPDATE artifacts SET path = '../PLAN.md'");
    await expectRefusal(pass(), /resumes only a planned slice/);
  });

  test("is not what a newer one without its workflow tools is taken for", async () => {
    const { pass, sql, cwd, expectRefusal } = await setUp({ release: "bare" });
    sql("PRAGMA user_version = 51");
    await expectRefusal(pass(), /without its workflow tools.*gsd mcp init/);
    expect(existsSync(join(cwd, ".gsd/phases"))).toBe(false);
  });
});

describe("bad input names its cause and fix, and the handoff stays in the store", () => {
  test("before any server is started", async () => {
    const { pass, write, starts, cwd, expectRefusal } = await setUp();
    await expectRefusal(
      pass({ unit: "M001/S01/T09" }),
      /T09 is not planned.*--unit one of: M001, M001\/S01,/,
    );
    await expectRefusal(pass({ unit: "M001//T01" }), /is written M001, /);
    await expectRefusal(pass({ kind: "recap" }), /pause or handoff/);
    write(".mcp.json", '{\n"mcpServers": {,}\n}');
    await expectRefusal(pass(), /\.mcp\.json.*Invalid JSON at line 2/);
    write(".mcp.json", '\uFEFF{"mcpServers": {}}\r\n');
    await expectRefusal(pass(), /no "gsd-workflow" server.*gsd mcp init/);
    write(".gsd/gsd.db", "not a database, though long enough to have the header of one ".repeat(9));
    await expectRefusal(pass(), /gsd\.db is damaged.*gsd doctor/);
    expect(starts()).toEqual([]);
    rmSync(join(cwd, ".gsd"), { recursive: true });
    await expectRefusal(pass(), /no GSD project.*plan a milestone/);
  });

  test("no next action", async () => {
    const { pass, starts, expectRefusal } = await setUp({}, draft.slice(0, draft.indexOf("## Next")));
    await expectRefusal(pass(), /needs a next action/);
    expect(starts()).toEqual([]);
  });

  test("a server that fails", async () => {
    const { pass, serve, rows, expectRefusal } = await setUp();
    const failures: [object, RegExp, object?][] = [
      [{}, /cannot start.*gsd mcp init/, { command: "no-such-gsd-server" }],
      [{ fault: "crash" }, /stopped before it answered.*Node 22.*No such built-in module/],
      [{ refusal: "M001/S01/T01 has no lifecycle row: plan it first" }, /refused.*plan it first.*--unit/],
      [{ refusal: "stale view" }, /refused.*stale view.*Try again/],
      [{ refusal: "db_unavailable" }, /refused.*db_unavailable.*gsd doctor/],
      [{ active: "" }, /No GSD unit is in flight/],
      [{ fault: "forget" }, /does not hold it as sent/],
    ];
    for (const [behaviour, message, entry] of failures) {
      serve(behaviour, entry);
      await expectRefusal(pass(), message);
    }
    expect(rows()).toEqual([]);
  });

  test("a server that dies after saving leaves one row, however often the save is retried", async () => {
    const { pass, rows, expectRefusal } = await setUp({ fault: "die-after-save" });
    await expectRefusal(pass(), /stopped before it answered/);
    expect((await pass()).receipt.message).toContain("already has this");
    expect(rows()).toHaveLength(1);
  });

  test("a server that hangs is stopped", async () => {
    const { pass, starts, expectRefusal } = await setUp({ fault: "hang" });
    const result = pass({}, {}, { BATON_GSD_TIMEOUT: "0.5" });
    await expectRefusal(result, /did not answer within 0\.5 s.*BATON_GSD_TIMEOUT/);
    expect(() => process.kill(starts()[0].pid, 0)).toThrow("ESRCH");
  });
});

test("saving is no drift where git does not ignore .gsd, though a new plan is", async () => {
  const project = gsdProject();
  project.write(".git/info/exclude", "");
  const { id } = await project.library.create({ draft: { text: draft } });
  await project.library.pass({ host: "gsd", source: id, yes: true });
  project.write(".gsd/phases/01-post/01-01-CONTINUE.md", "rendered\n");
  expect((await project.library.verify("gsd:")).verdict).toBe("HANDOFF VERIFIED");
  project.write(".gsd/phases/01-post/01-01-PLAN.md", "planned\n");
  expect((await project.library.verify("gsd:")).differences.join()).toContain("01-01-PLAN.md is new");
});

test("a capture verifies where git does not ignore .gsd", async () => {
  const project = gsdProject();
  project.write(".git/info/exclude", "");
  startTranscript("claude", project).user("Weigh the parcels.").usageLimit().save();
  const { id } = await project.library.capture();
  expect((await project.library.show(id)).text).not.toContain("gsd.db");
  project.checkpoint("M001/S01/T01", "Weigh the tubes.");
  expect((await project.library.verify(id)).verdict).toBe("HANDOFF VERIFIED");
});
