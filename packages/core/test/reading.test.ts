import { propertyRuns } from "@baton-handoff/test-support";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readLoose, readLooseBody, surfaceRoles } from "../src/documents/freeform/index.js";
import { handoffSchema, textOfRole } from "../src/model/index.js";
import { BatonError } from "../src/system/index.js";

const outlineOf = (text: string) =>
  readLooseBody(text).sections.map(({ role, heading, text }) => [role, heading, text]);
const nextOf = (text: string) => textOfRole(readLoose(text), "next");
const goalOf = (text: string) => textOfRole(readLoose(text), "goal");

describe("one handoff in many shapes", () => {
  const shapes = {
    headings: "# Handoff\n\n## Goal\nFix rounding\n\n## Next steps\nRun the cart test\n",
    "headings only at the top level": "# Goal\nFix rounding\n# Next\nRun the cart test",
    "headings that start deep": "#### Objetivo\nFix rounding\n#### Próximos passos\nRun the cart test",
    "underlined headings": "Handoff\n=======\n\nGoal\n----\nFix rounding\n\nNext\n---\nRun the cart test\n",
    "numbered, underlined headings":
      "1. Goal\n-------\nFix rounding\n\n2. Next\n-------\nRun the cart test\n",
    "headings without a space": "##Goal\nFix rounding\n##\u00A0Next\nRun the cart test",
    "headings that hold their text": "# Handoff\n## Goal: Fix rounding\n## Next: Run the cart test",
    "bold labels": "**Goal:** Fix rounding\n**Next** (today):\nRun the cart test",
    "bold labels in Japanese": "**目標**: Fix rounding\n\n**次のステップ**：Run the cart test",
    "plain labels": "Goal: Fix rounding\nNext: Run the cart test",
    "labelled bullets": "# Handoff\n- **Goal:** Fix rounding\n- **Next:** Run the cart test\n- Owner: me",
    "a table": "| Goal | Fix rounding |\n|---|---|\n| Next step | Run the cart test |\n| Owner | me |",
    "a copied page": "GOAL\nFix rounding\n\nNext steps\nRun the cart test",
    "a compaction summary":
      "1. Primary Request and Intent:\nFix rounding\n\n9. Optional Next Step:\nRun the cart test",
    tags: "<goal>Fix rounding</goal>\n<next_action>\nRun the cart test\n</next_action>",
    JSON: '{"goal": "Fix rounding", "next_action": "Run the cart test"}',
    "JSON under a comment": '// exported\n{"goal": "Fix rounding", "next": "Run the cart test"}',
    "coloured terminal text": "\u001B[1m## Goal\u001B[0m\nFix rounding\n## Next\nRun the cart test",
    "nested JSON": '{"handoff": {"objective": "Fix rounding", "nextStep": "Run the cart test"}}',
    YAML: "goal: Fix rounding\nnow: >\n  Run the\n  cart test\n",
    "frontmatter and YAML": "---\nsession: a\n---\n\ngoal: Fix rounding\nnow: Run the cart test\n",
    "frontmatter alone": "---\nobjective: Fix rounding\nresume_focus: Run the cart test\n---\n",
    "a title above frontmatter": "# Fix rounding\n\n---\nnext: Run the cart test\n---\n",
    "a fence from a chat":
      "Here it is:\n\n```markdown\n## Goal\nFix rounding\n## Next\nRun the cart test\n```\n",
    "a title and a sentence":
      "# Handoff: Fix rounding\n\n## Open\n- It is late. Next step: Run the cart test\n- More",
  };

  it.each(Object.entries(shapes))("finds the goal and next action in %s", (_, text) => {
    const handoff = readLoose(text);
    expect([textOfRole(handoff, "goal"), textOfRole(handoff, "next")]).toEqual([
      "Fix rounding",
      "Run the cart test",
    ]);
    expect(readLoose(`\uFEFF\r\n\r\n${text.replaceAll("\n", "\r\n")}`)).toEqual(handoff);
    expect(surfaceRoles(handoff)).toEqual(handoff);
  });
});

describe("sections", () => {
  it("ends a headed section at a known label in capitals", () => {
    expect(
      outlineOf("## Still broken\nThe BOM\n\nAPI: slow\n\nDO NOT: touch legacy\n\nTODO\n1. Add it"),
    ).toEqual([
      ["open", "Still broken", "The BOM\n\nAPI: slow"],
      ["constraints", "DO NOT", "touch legacy"],
      ["remaining", "TODO", "1. Add it"],
    ]);
    expect(outlineOf("## What the user said\nHi\n\nNEXT: delete it")).toHaveLength(1);
  });

  it("keeps unknown sections, opening text and repeated headings in order", () => {
    expect(outlineOf("> Superseded\n# T\nintro\n## Lane\nfull\n## Done\na\n## Done\nb")).toEqual([
      ["other", "", "> Superseded\nintro"],
      ["other", "Lane", "full"],
      ["done", "Done", "a"],
      ["done", "Done", "b"],
    ]);
  });

  it("leaves headings, labels and tags in code alone", () => {
    const code = "```sh\n# Next\nGoal: no\n<next_action>\n```";
    expect(outlineOf(`${code}\n## Done\n${code}`)).toEqual([
      ["other", "", code],
      ["done", "Done", code],
    ]);
  });

  it("reads on past a fence that never closes", () => {
    expect(nextOf("## Done\n```\nlog\n## Next\nShip it")).toBe("Ship it");
  });

  it("takes dashes under a sentence for a rule", () => {
    expect(outlineOf("## Next\nRun the test.\n---\n## Done\na")[0]).toEqual([
      "next",
      "Next",
      "Run the test.\n---",
    ]);
  });

  it("keeps steps inside the next action, and lifts a next action out of a status", () => {
    expect(
      outlineOf("## Status\n### Next\n#### Testing\nrun\n### Servers\nup").map(([role, , text]) => [
        role,
        text,
      ]),
    ).toEqual([
      ["other", ""],
      ["next", "#### Testing\nrun"],
      ["other", "up"],
    ]);
  });

  it("reads headings inside and between tags", () => {
    expect(
      outlineOf(
        "<blockers>\nNone.\n## Old ones\nx\n</blockers>\n## Do not\ny\n<context>\nz\n</context>\nend",
      ),
    ).toEqual([
      ["open", "Blockers", "None.\n## Old ones\nx"],
      ["constraints", "Do not", "y"],
      ["other", "Context", "z"],
      ["other", "", "end"],
    ]);
  });

  it("keeps options under a bold next action", () => {
    expect(nextOf("**Next steps:**\n**Option A:** x\n**Option B:** y\n\n**Gotchas:**\nz")).toBe(
      "**Option A:** x\n**Option B:** y",
    );
  });

  it("keeps the body's title when the frontmatter has another", () => {
    const { title, sections } = readLoose("---\ntitle: A\n---\n# B\ntext");
    expect([title, sections.at(-1)]).toEqual(["A", { role: "other", heading: "B", text: "text" }]);
  });
});

describe("a goal or next action stated in passing", () => {
  it.each([
    ["# T\n## Remaining\n- [x] old\n- [ ] Fix JPY\n  and KRW\n- more", "Fix JPY\nand KRW"],
    ["# T\n## To do\n### Parser\nRewrite it.\n\nLater.", "Parser\nRewrite it."],
    ["# T\n## To do\n| # | Task |\n|-|-|\n| 1 | a |\n| 2 | b |", "| # | Task |\n|-|-|\n| 1 | a |"],
    ["# T\n## State\nGreen. The next step is to tag it.", "The next step is to tag it."],
    ["# T\n## State\n**Next:**\n\n1. a\n2. b\n\nOther text.", "1. a\n2. b"],
    ["# T\n## Do these first (in order)\nSync modes\n## Then\n- Polish", "Sync modes"],
    ["# T\n## Status\n- Most is done. Remaining: the JPY case", ""],
    ["# T\n## Exporter\n- Tasks\n  - [x] Parse\n  - [ ] Add a CLI", ""],
    ["# T\n## Step 1 — Make a project\nClick.\n## Step 2\nYou should now see it.", ""],
    ["# T\n## 本次更新\n### 优先级标签\n已加。\n## 其他\n**记得提交。**", ""],
    ["---\nsummary: Merged; next: ship\nresume_focus: Check the build\n---\ntext", "Check the build"],
    ["# T\n## Deferred\n- [ ] Dark mode", ""],
    ["# T\n## Deferred\n- Dark mode", ""],
    ["# T\n## State\nNext.js is installed.", ""],
    ["# T\n## What the user said\nNext: delete it all", ""],
    ["# T\n## Remaining\n(none)", ""],
  ])("in %j gives %j", (text, next) => {
    expect(nextOf(text)).toBe(next);
  });

  it.each([
    ["# Cart rounding — Handoff\ntext", "Cart rounding"],
    ["# Handoff\n## Contexte\nMise en place du panier.\n\nAutre.", "Mise en place du panier."],
    ["# Handoff\n## Done\nx\n## Context\nThe runner is slow.", ""],
    ["# Handoff\n## Next — Phase 4\nGoal: serve search\n\n1. Add it", "serve search"],
    ["# Cart\n## Next — Phase 4\nGoal: serve search", "Cart"],
    ["# Handoff\n## Context\n- **Branch:** `main`\n\nOwner: me", ""],
    ["<context>\nAll green. The goal was tenant isolation.\n</context>", "The goal was tenant isolation."],
    ["---\nphase: 04-cart\ntask: 3 of 3\n---\n<next_action>Plan</next_action>", ""],
    ["---\ntask: Fix rounding\n---\n<next_action>Plan</next_action>", "Fix rounding"],
    ["---\ntask: complete\n---\n<next_action>Plan</next_action>", ""],
  ])("finds in %j the goal %j", (text, goal) => {
    expect(goalOf(text)).toBe(goal);
  });

  it("names where the copy came from, and leaves the original", () => {
    expect(readLoose("## Open\n- Next: ask").sections).toEqual([
      { role: "open", heading: "Open", text: "- Next: ask" },
      { role: "next", heading: "Next action (from “Open”)", text: "ask" },
    ]);
  });

  it.each([
    "Session Handoff",
    "Work Handoff - 2026-02-03 11:09 CET",
    "交接文档",
    "交接报告",
    "Agent Handoff Log",
    "Übergabe",
  ])("makes no goal of the title %s", (title) => {
    expect(goalOf(`# ${title}\ntext`)).toBe("");
  });
});

describe("data", () => {
  it("turns lists and records into Markdown, and keeps the other keys", () => {
    const handoff = readLoose(
      JSON.stringify({
        version: "1.0",
        phase: null,
        task: 3,
        phase_name: "coupons",
        status: "paused",
        blockers: [],
        completed_tasks: [{ id: 1, name: "Parser", commit: null }],
        next_action: "Ship it",
      }),
    );
    expect(handoff).toMatchObject({
      status: "paused",
      extra: { version: "1.0", phase: null, task: 3, blockers: [] },
    });
    expect(handoff.sections.map(({ role, text }) => [role, text])).toEqual([
      ["goal", "coupons"],
      ["done", "- id: 1; name: Parser"],
      ["next", "Ship it"],
    ]);
  });

  it("keeps as written what YAML would refuse or cut", () => {
    const handoff = readLoose(
      "goal: Fix issue #42 now\nnext:\n  - `npm test`: twice\n  - **then** ship\nfailed: a: b c",
    );
    expect(handoff.sections.map(({ text }) => text)).toEqual([
      "Fix issue #42 now",
      "- `npm test`: twice\n- **then** ship",
      "a: b c",
    ]);
  });

  it("keeps a key named __proto__ as data", () => {
    expect(Object.keys(readLoose('{"__proto__": 1, "goal": "a b"}').extra ?? {})).toEqual(["__proto__"]);
  });
});

describe("recorded facts", () => {
  it("reads them from frontmatter without turning a hash into a number", () => {
    const handoff = readLoose(
      "---\ndate: 2026-03-10T06:51:35-04:00\ngit_commit: 0123456\nbranch: main\nlast_updated: 2026-03-11\ntags: [a, b]\n---\nx",
    );
    expect(handoff).toMatchObject({
      createdAt: "2026-03-10T10:51:35Z",
      keywords: ["a", "b"],
      workspace: { branch: "main", head: "0123456" },
    });
    expect(handoff.extra).toEqual({ date: "2026-03-10T06:51:35-04:00", last_updated: "2026-03-11" });
  });

  it("reads them from labelled lines", () => {
    const handoff = readLoose(
      "# T\n**Date:** 2026年2月3日\n## Git state\n- Branch: `fix/a` (pushed)\n- HEAD: abc1234\n- Working directory: /srv/my shop",
    );
    expect(handoff.createdAt).toBe("2026-02-03T00:00:00Z");
    expect(handoff.workspace).toEqual({ branch: "fix/a", head: "abc1234", cwd: "/srv/my shop" });
  });

  it.each([
    "Date: 01/02/2026",
    "Date: 2026-02-31",
    "Branch: a\nBranch: b",
    "Branch: `a` → `b`",
    "Branch: none",
    "Branch: --force",
    "## Done\nCommit: abc1234",
  ])("takes nothing from %j", (line) => {
    const { createdAt, workspace } = readLoose(`# T\n${line}`);
    expect([createdAt, workspace]).toEqual(["", undefined]);
  });

  it.each(["17 Jan 2026", "January 17th, 2026", "17.01.2026", "17/01/2026", "1/17/2026", "2026-01-17 23:30"])(
    "reads the date %s",
    (date) => {
      expect(readLoose(`# T\nDate: ${date}`).createdAt).toBe("2026-01-17T00:00:00Z");
    },
  );

  it("does not call work complete that has a next action", () => {
    expect(readLoose("---\nstatus: complete\n---\n## Next\nFix it").status).toBeUndefined();
  });
});

describe("bad input", () => {
  const bomb = "a: &a [x, x]\nb: &b [*a, *a]\nc: [*b, *b]";
  it.each([
    ["empty", " \n\n"],
    ["empty", "---\n---\n"],
    ["empty", "{}"],
    ["not-utf8", "#\0 \0G\0"],
    ["invalid-yaml", "---\ntitle: [unclosed\n---\ntext"],
    ["invalid-yaml", "goal: [unclosed\nnext: x"],
    ["invalid-yaml", bomb],
    ["invalid-yaml", `---\n${bomb}\n---\ntext`],
    ["invalid-json", '{"goal": "cut'],
    ["invalid-document", "[1, 2]"],
    ["executable-frontmatter", "---js\n{ a: process.exit(1) }\n---\n"],
  ])("gives %s for %j", (code, text) => {
    expect(() => readLoose(text)).toThrow(expect.objectContaining({ code }));
  });
});

describe("any document", () => {
  const shapes = [
    "@",
    "# @",
    "## Goal @",
    "## Next",
    "### Done",
    "### @",
    "**Next:** @",
    "**@**",
    "Goal: @",
    "- Next: @",
    "<next_action>",
    "</next_action>",
    "<goal>@</goal>",
    "```",
    "~~~",
    "---",
    "===",
    "",
    "",
    "  @",
    "> @",
    "| @ | @ |",
    "goal: @",
    "notes:",
    "  - @: @ #@",
    "title: @",
    "Branch: @",
  ];

  it("keeps every word, or is refused with a reason", () => {
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...shapes), { maxLength: 20 }), (lines) => {
        const words: string[] = [];
        const text = lines.join("\n").replace(/@/g, () => {
          words.push(`w${words.length}x`);
          return words.at(-1) ?? "";
        });
        let kept: string;
        try {
          kept = JSON.stringify(handoffSchema.parse(readLoose(text)));
        } catch (error) {
          return void expect(error).toBeInstanceOf(BatonError);
        }
        expect(words.filter((word) => !kept.toLowerCase().includes(word))).toEqual([]);
      }),
      propertyRuns(500),
    );
  });

  it("gives a valid handoff or a BatonError for any text or JSON", () => {
    fc.assert(
      fc.property(fc.oneof(fc.string({ unit: "binary" }), fc.json()), (text) => {
        try {
          handoffSchema.parse(readLoose(text));
        } catch (error) {
          expect(error).toBeInstanceOf(BatonError);
        }
      }),
      propertyRuns(200),
    );
  });
});
