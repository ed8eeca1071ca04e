import type { Handoff, Role } from "@baton-handoff/core";
import { textOfRole } from "@baton-handoff/core/internal/model";
import { describe, expect, test } from "vitest";
import { cart, detected, formats, render } from "./all-formats.js";

const { claude, codex, gsd, octopus } = formats;
const bare: Handoff = { version: 1, title: "Cart", summary: "", keywords: [], createdAt: "", sections: [] };
const holding = (role: Role, text: string): Handoff => ({ ...bare, sections: [{ role, heading: "", text }] });
const outline = ({ sections }: Handoff) => sections.map(({ role, text }) => [role, text]);
const codes = (findings: { code: string }[]) => findings.map(({ code }) => code);

describe("claude", () => {
  const frontmatterOf = (text: string) => JSON.parse(text.split("---\n")[1] ?? "");
  const body =
    "# Session Handoff\n\n**Task:** Round once\n**Active Skill:** none\n**Blockers:** no rates\n\n## Do NOT Do\n- Touch `Money`\n\n## Next Step - Do This First\nRun it.\n";
  const sections = [
    ["goal", "Round once"],
    ["open", "no rates"],
    ["constraints", "- Touch `Money`"],
    ["next", "Run it."],
  ];

  test("fills the skill's frontmatter and headings", () => {
    const text = render(claude, cart);
    expect(frontmatterOf(text)).toEqual({
      format_version: 2,
      created: "2026-01-31T09:30:00Z",
      session_id: "c37f4069",
      previous_session: "",
      project: "/home/me/shop",
      status: "in_progress",
      branch: "main",
      commit: "a912d09",
      patch: "",
      files: ["src/cart.js", "src/coupon.js"],
      tasks: ["Update the changelog"],
      team: false,
    });
    expect(text).toContain("**Task:** Correct totals");
    expect(text).toContain("## Next Step — Do This First\nUpper-case");
    expect(text).toContain("## Do NOT Do\n### Constraints\n- Keep prices in cents.");
  });

  test("reads the skill's own file, with the tasks that only its frontmatter names", () => {
    const data = {
      format_version: 2,
      session_id: "s1",
      status: "blocked",
      commit: "0123456",
      patch: "",
      tasks: ["Ask"],
    };
    const read = claude.parse(`---\n${JSON.stringify(data)}\n---\n${body}`);
    expect(read).toMatchObject({ title: "Round once", status: "blocked", workspace: { head: "0123456" } });
    expect(outline(read)).toEqual([...sections, ["remaining", "- Ask"]]);
  });

  test.each(["", "---\ncreated: 2026-01-31T09:30:00Z\nsession_id: s1\nproject: /shop\n---\n"])(
    "reads an older file (%#)",
    (top) => {
      expect(detected(top + body)).toEqual(["claude"]);
      expect(outline(claude.parse(top + body))).toEqual(sections);
    },
  );

  test("believes a status that was changed by hand", () => {
    expect(claude.parse(render(claude, bare).replace("in_progress", "blocked")).status).toBe("blocked");
  });

  test("validates the frontmatter", () => {
    const errors = (from: string, to: string) =>
      codes(claude.validate(render(claude, cart).replace(from, to)).errors);
    expect(errors('"in_progress"', '"asleep"')).toEqual(["invalid-value"]);
    expect(errors('"patch": "",', "")).toEqual(["missing-key"]);
    expect(errors('"format_version": 2', '"format_version": 3')).toEqual(["unsupported-version"]);
  });
});

describe("codex", () => {
  const packet = render(codex, cart);

  test("tags claims, and promotes none", () => {
    expect(packet).toContain(
      "## Completed and verified\n- VERIFIED — The total is right; evidence: `npm test -- cart`\n\n## Done\n- Rewrote",
    );
    expect(packet).toContain("- UNVERIFIED — `npm test` exits 1");
    expect(render(codex, holding("done", "- It works."))).toContain(
      "## Completed and verified\nUnrecorded: nothing is marked VERIFIED.\n",
    );
  });

  test("hides quoted headings and placeholders from the packet's validator", () => {
    const text = render(codex, holding("user", "```\n## Goal\n##\n[TODO] and [tbd]\n```"));
    expect(text.match(/^##(?: Goal)?$/gm)).toHaveLength(1);
    expect(text).not.toMatch(/\[(?:todo|tbd)/i);
  });

  test.each([
    ["missing-section", "## Recovery", "## Rescue"],
    ["empty-section", "## Destination sentinel\nUnrecorded.", "## Destination sentinel"],
    ["empty-section", "## Handoff details", "```\n## Goal\n## Handoff details"],
    ["missing-tag", "- UNVERIFIED — ", "- "],
    ["missing-field", "- Reply language: unspecified\n", ""],
    ["invalid-value", "Goal status: active", "Goal status: busy"],
    ["placeholder", "Rewrote", "[TODO: say]"],
    ["placeholder", "Keep prices", "[fill in]"],
    ["secret", "Rewrote", `ghp_${"aB3dE6gH9".repeat(4)}`],
    ["too-large", "Rewrote", "word ".repeat(2400)],
  ])("fails on %s alone (%#)", (code, from, to) => {
    expect(codes(codex.validate(packet.replace(from, to)).errors)).toEqual([code]);
  });

  test("reads a packet in its writer's own words", () => {
    const text = packet
      .replace(/^.*?(?=## Goal)/s, "# Carrello\n\nCreated: ieri\n\n")
      .replace(
        /- Branch and HEAD.*\n.*/,
        "- Branch: `fix/cart`; HEAD `44b393a` (init)\n- Working-state summary and hash when applicable: dirty",
      )
      .replace(/## Handoff details.*/s, "");
    expect(detected(text)).toEqual(["codex"]);
    const read = codex.parse(text);
    expect(read.title).toBe("Carrello");
    expect(read.workspace).toEqual({
      cwd: "/home/me/shop",
      repository: "shop",
      branch: "fix/cart",
      head: "44b393a",
    });
    expect(textOfRole(read, "other")).toMatch(/Created: ieri.*\(init\).*dirty/s);
    expect(textOfRole(read, "verified")).toMatch(/^- VERIFIED — The total/);
  });
});

describe("octopus", () => {
  test("opens with the focus word for word, and lists skills in Octopus's form", () => {
    const text = render(octopus, { ...cart, focus: "Tests first,\nthen: docs" });
    expect(text.slice(0, text.indexOf("## Session summary"))).toContain("Tests first,\nthen: docs");
    expect(text).toContain("**Suggested next skills:**\n1. `test-tdd` — finish the failing test");
    expect(octopus.validate(text)).toEqual({ errors: [], warnings: [] });
  });

  test.each([
    "# Handoff\n\n## Focus\nRounding\n\n## Session summary\nHalf done.\n\n## Durable references\n- docs/adr/7.md\n",
    "**Focus:** Rounding\n\nHalf done.\n\n**Durable references:**\n- docs/adr/7.md\n",
  ])("reads what a model wrote (%#)", (opening) => {
    const text = `${opening}\n**Suggested next skills:**\n1. \`debug\` — find the cent\n`;
    expect(detected(text)).toEqual(["octopus"]);
    const read = octopus.parse(text);
    expect(read.focus).toBe("Rounding");
    expect(JSON.stringify(read)).toContain("Half done.");
    expect(textOfRole(read, "references")).toBe("- docs/adr/7.md");
    expect(textOfRole(read, "skills")).toBe("1. `debug` — find the cent");
    expect(textOfRole(read, "next")).toContain("`debug` — find the cent");
    expect(codes(octopus.validate(opening).errors)).toEqual(["missing-section"]);
  });
});

describe("gsd", () => {
  const save = {
    milestoneId: "M001",
    sliceId: "S01",
    kind: "pause",
    confirmedContext: "Rounded.",
    nextAction: "Test.",
  };
  const continueFile = (body: string) =>
    `# Work Checkpoint — M001/S01\n\n**Kind:** pause\n**Saved:** 2026-01-31T09:30:00.000Z\n\n${body}`;
  const resumeState = (lines: string) =>
    `## Resume State\nSource: Work Checkpoint of M001/S01 saved 2026-01-31T09:30:00.000Z (pause)\n${lines}`;

  test("is only the arguments of a save, with the next action by itself", () => {
    const args = JSON.parse(render(gsd, cart));
    expect(Object.keys(args)).toEqual([
      "milestoneId",
      "kind",
      "confirmedContext",
      "unresolved",
      "evidence",
      "nextAction",
    ]);
    expect(args.nextAction).toBe(textOfRole(cart, "next"));
    expect(args.unresolved.replace(/\s+/g, " ")).toContain(
      "ignore case **Constraints:** - Keep prices in cents. **Remaining:**",
    );
  });

  test.each([
    JSON.stringify(save),
    continueFile(
      "## Confirmed Context\n\nRounded.\n\n## Next Action\n\nTest.\n<!-- gsd:state-version=7:0 -->\n",
    ),
    resumeState("- Completed: Rounded.\n- Next action: Test.\n"),
  ])("reads each form of a checkpoint (%#)", (text) => {
    expect(detected(text)).toEqual(["gsd"]);
    const read = gsd.parse(text);
    expect(outline(read)).toEqual([
      ["done", "Rounded."],
      ["next", "Test."],
    ]);
    expect(JSON.parse(render(gsd, read))).toMatchObject({
      milestoneId: "M001",
      sliceId: "S01",
      kind: "pause",
      nextAction: "Test.",
    });
  });

  test("finds its own sections again in GSD's renderings", () => {
    const { confirmedContext, unresolved, evidence, nextAction } = JSON.parse(render(gsd, cart));
    const file = continueFile(
      `## Confirmed Context\n\n${confirmedContext}\n\n## Unresolved\n\n${unresolved}\n\n## Evidence\n\n${evidence}\n\n## Next Action\n\n${nextAction}\n`,
    );
    expect(outline(gsd.parse(file)).sort()).toEqual(outline(cart).sort());

    const flat = (text: string) => text.replace(/\s+/g, " ");
    const prompt = gsd.parse(
      resumeState(
        `- Completed: ${flat(confirmedContext)}\n- Remaining: ${flat(unresolved)}\n- Evidence: ${flat(evidence)}\n- Next action: ${nextAction}\n`,
      ),
    );
    expect(prompt).toMatchObject({ title: cart.title, workspace: cart.workspace });
    expect(outline(prompt).sort()).toEqual(cart.sections.map(({ role, text }) => [role, flat(text)]).sort());
  });

  test("takes the later of two equal headings, and warns", () => {
    const text = continueFile(
      "## Confirmed Context\n\nA\n\n## Next Action\n\nB\n\n## Evidence\n\nC\n\n## Next Action\n\nD\n",
    );
    expect(outline(gsd.parse(text))).toEqual([
      ["done", "A\n\n## Next Action\n\nB"],
      ["verified", "C"],
      ["next", "D"],
    ]);
    expect(codes(gsd.validate(text).warnings)).toEqual(["ambiguous"]);
  });

  test("reads the file of release 1.16.1", () => {
    const text =
      "---\nmilestone: M001\nslice: S01\ntask: T02\nstep: 2\nsaved_at: 2026-01-31T09:30:00.000Z\n---\n\n## Completed Work\nA\n\n## Remaining Work\nB\n\n## Next Action\nC\n";
    expect(detected(text)).toEqual(["gsd"]);
    expect(outline(gsd.parse(text))).toEqual([
      ["done", "A"],
      ["remaining", "B"],
      ["next", "C"],
    ]);
    expect(gsd.parse(text).extra).toEqual({ step: 2, gsd_unit: "M001/S01/T02" });
  });

  test.each([
    ["missing-key", { nextAction: " " }],
    ["invalid-value", { kind: "nap" }],
    ["invalid-value", { evidence: null }],
    ["invalid-value", { sliceId: undefined, taskId: "T01" }],
    ["invalid-document", { unresolved: ["a"] }],
  ])("reports %s for what GSD refuses (%#)", (code, changes) => {
    expect(codes(gsd.validate(JSON.stringify({ ...save, ...changes })).errors)).toEqual([code]);
  });
});

test.each(Object.entries(formats))(
  "%s drops its filler after an editor leaves trailing spaces",
  (_, format) => {
    const text = render(format, holding("verified", "It works.")).replaceAll("\n", "  \n");
    expect(format.parse(text).sections.map(({ role, text }) => [role, text.trim()])).toEqual([
      ["verified", "It works."],
    ]);
  },
);

test.each(["json", "gsd"] as const)("%s is read from inside a chat's code fence", (name) => {
  const text = render(formats[name], cart);
  const pasted = `\`\`\`json\n${text}\`\`\`\n`;
  expect(detected(pasted)).toEqual([name]);
  expect(formats[name].parse(pasted)).toEqual(formats[name].parse(text));
  expect(() => formats[name].parse(`// note\n${text}`)).toThrow(/Invalid JSON/);
});

test.each([
  "# Session Handoff\n\n## Goal\nx\n\n## Next action\ny",
  "---\nphase: 3\ntask: 2\nstatus: paused\n---\n<next_action>x</next_action>",
  '{"version": "1.0", "next_action": "x"}',
  "Notes on `artifact_contract: ce-handoff/v1`:\n\n```\n**Suggested next skills:**\n# Codex Context Handoff\n```",
  "",
])("no format claims a document that is not its own (%#)", (text) => expect(detected(text)).toEqual([]));
