import { propertyRuns, scratch } from "@baton-handoff/test-support";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readLoose } from "../src/documents/freeform/index.js";
import { coldRead, isThin, labelLocalPaths, missingReferences } from "../src/documents/lint/index.js";
import type { Handoff, Role } from "../src/model/index.js";

type Texts = Partial<Record<Role, string>>;

function handoffOf(texts: Texts): Handoff {
  const sections = Object.entries(texts).map(([role, text]) => ({ role: role as Role, heading: "", text }));
  return { version: 1, title: "Handoff", summary: "", keywords: [], createdAt: "", sections };
}

const sound = {
  goal: "Fix the cart's rounding.",
  next: "Give JPY zero decimals.",
  constraints: "Keep the Money type.",
};
const codesOf = (texts: Texts, options = {}) =>
  coldRead(handoffOf({ ...sound, ...texts }), options).map(({ code }) => code);
const failedRun = { lastTestRun: { command: "npm test", passed: false } };
const dump = `\`\`\`ts\n${"total += 1;\n".repeat(40)}\`\`\``;

describe("coldRead", () => {
  it.each<[Texts, string[]]>([
    [{}, []],
    [{ next: "" }, ["missing-next-action"]],
    [{ next: "None." }, ["missing-next-action"]],
    [{ next: "Continue working on it." }, ["vague-next-action"]],
    [{ next: "- continue testing" }, ["vague-next-action"]],
    [{ next: "继续工作" }, ["vague-next-action"]],
    [{ next: "Continue with the coupon parser." }, []],
    [{ goal: "" }, ["missing-goal"]],
    [{ goal: "", user: "> Fix it" }, []],
    [{ constraints: "" }, ["missing-constraints"]],
    [{ constraints: "", other: "Never push to main." }, []],
    [{ constraints: "None" }, []],
    [{ done: "[TODO: list the work]" }, ["placeholder"]],
    [{ done: "[TODO]" }, ["placeholder"]],
    [{ done: "- [List of what is done]" }, ["placeholder"]],
    [{ done: "TBD" }, ["placeholder"]],
    [{ done: "Removed the TODO and `[TODO]`; see [the TODO list here](a). - [x] ok" }, []],
    [{ other: dump }, ["code-dump"]],
    [{ user: `[TODO]\n${dump}`, other: "> [TODO]" }, []],
  ])("finds in %j: %j", (texts, codes) => {
    expect(codesOf(texts)).toEqual(codes);
  });

  it("still asks for a next action that Baton only took from a list", () => {
    expect(
      coldRead(readLoose("# Cart\n## Remaining\n- Fix JPY\n## Do not\nPush")).map(({ code }) => code),
    ).toEqual(["missing-next-action"]);
  });

  it.each([
    "All tests pass.",
    "- `npm test` passed",
    "Tests are green and there are no lint errors.",
    "All 12 tests passing, 0 failures",
    "测试全部通过",
  ])("doubts %j only after a failed run", (done) => {
    expect(codesOf({ done }, failedRun)).toEqual(["contradicted-test-claim"]);
    expect(codesOf({ done, open: "- `npm test` exited 1: `not ok 2`" })).toEqual(["contradicted-test-claim"]);
    expect(codesOf({ done }, { lastTestRun: { command: "npm test", passed: true } })).toEqual([]);
    expect(codesOf({ done })).toEqual([]);
  });

  it.each<Texts>([
    { next: "Edit the parser until the tests pass." },
    { acceptance: "All tests pass." },
    { done: "11 of 12 tests pass." },
    { done: "The tests passed before the change." },
    { done: "Not all tests pass." },
    { user: "All tests pass" },
    { other: 'The agent wrote: "All tests pass."' },
  ])("sees no claim in %j", (texts) => {
    expect(codesOf(texts, failedRun)).toEqual([]);
  });

  it("lets one kind of test pass while another fails", () => {
    expect(codesOf({ done: "Unit tests pass.", open: "The browser test fails." })).toEqual([]);
  });

  it("names missing files when it has a root", () => {
    const [finding] = coldRead(handoffOf({ ...sound, files: "- src/gone.ts" }), {
      root: scratch({ git: false }).cwd,
    });
    expect(finding).toEqual({ code: "missing-reference", message: expect.stringContaining("src/gone.ts") });
  });
});

describe("missingReferences", () => {
  it.each<[Texts, string[]]>([
    [
      { done: "Edited `src/cart.ts:12`, src/tax.ts and [the plan](docs/plan.md)." },
      ["src/tax.ts", "docs/plan.md"],
    ],
    [{ files: "- cart.ts\n- tax.ts\n- lib/button.tsx" }, ["tax.ts"]],
    [{ files: "- shop/src/cart.ts\n- shop/src/tax.ts" }, ["shop/src/tax.ts"]],
    [{ done: "- Replaced src/tax.ts with the package\n- Dropped src/vat.ts" }, []],
    [{ next: "Add a guard at src/tax.ts:40" }, ["src/tax.ts"]],
    [{ next: "Create src/tax.ts", other: "src/tax.ts will hold the rates" }, []],
    [{ files: "- src/tax.ts (deleted)" }, []],
    [{ user: "see src/tax.ts", remaining: "- src/vat.ts" }, []],
    [
      {
        other:
          "https://a.example/b.md, github.com/a/b.js, Node.js, process.env, and/or, v1.2/v1.3, `*.test.ts`, e.g",
      },
      [],
    ],
    [{ other: "../outside/a.ts, /etc/nothing/a.conf, ~/a/b.md, /api/users.json" }, []],
  ])("finds in %j: %j", (texts, missing) => {
    const { cwd, write } = scratch({ git: false });
    write("src/cart.ts", "");
    write("packages/ui/lib/button.tsx", "");
    expect(missingReferences(handoffOf(texts), cwd)).toEqual(missing);
  });
});

describe("isThin", () => {
  it.each<[string, boolean]>([
    ["# Handoff\nWorked on stuff.", true],
    ["# Cart\n## Next\nContinue", true],
    ["Goal: fix the rounding\nNext: run the cart test", false],
    [`# Notes\n${"The parser now reads coupons in any case. ".repeat(6)}`, false],
  ])("of %j is %s", (text, thin) => {
    expect(isThin(readLoose(text))).toBe(thin);
  });
});

describe("labelLocalPaths", () => {
  const places = { root: "/home/dev/my shop", home: "/home/dev" };
  const label = (text: string, where = places) =>
    labelLocalPaths(handoffOf({ done: text }), where).sections[0]?.text;

  it.each([
    ["Edited /home/dev/my shop/src/a.ts:3 and `/home/dev/my shop/.env`.", "Edited src/a.ts:3 and `.env`."],
    ["See /tmp/a.log. Again /tmp/a.log", "See /tmp/a.log (machine-local). Again /tmp/a.log"],
    ["Run `cat ~/notes.md` now", "Run `cat ~/notes.md` (machine-local) now"],
    ["In ~/My Documents/a.md", "In ~/My Documents/a.md (machine-local)"],
    ["[log](/tmp/a.log)", "[log](/tmp/a.log) (machine-local)"],
    ["In /home/dev/shop-2/a.ts", "In /home/dev/shop-2/a.ts (machine-local)"],
    ["In /home/dev/my shop", "In /home/dev/my shop (machine-local)"],
  ])("rewrites %j", (text, expected) => {
    expect(label(text)).toBe(expected);
  });

  it.each([
    "GET /api/users, /clear, https://a.example/tmp/b",
    "```\ncd /tmp/a\n```",
    "1. > read /tmp/a",
    'They said "open /tmp/a"',
  ])("leaves %j", (text) => {
    expect(label(text)).toBe(text);
  });

  it("leaves the user's words", () => {
    const handoff = handoffOf({ user: "/home/dev/my shop/a.ts and /tmp/b" });
    expect(labelLocalPaths(handoff, places)).toEqual(handoff);
  });

  it("reads Windows paths", () => {
    expect(
      label("C:\\code\\shop\\src\\a.ts, D:\\logs\\a.txt", { root: "C:\\code\\shop", home: "C:\\Users\\dev" }),
    ).toBe("src/a.ts, D:\\logs\\a.txt (machine-local)");
  });

  it("changes nothing the second time", () => {
    const piece = fc.constantFrom(
      places.root,
      "/tmp/a",
      "~/b",
      "/src",
      "/",
      " ",
      " ",
      "`",
      ".",
      "\n",
      '"',
      "](",
      ")",
      "x",
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 14 }), (pieces) => {
        const once = label(pieces.join("")) ?? "";
        expect(label(once)).toBe(once);
      }),
      propertyRuns(500),
    );
  });
});
