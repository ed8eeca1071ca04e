import fc from "fast-check";

/** Whatever some format takes for its own, and its escaped form. */
const hostileLines = [
  ...["", " ", "\t", "\\", "\\\\", "---", "---js", "===", "plain words", "trailing  ", "  indented"],
  ...["# Title", "## Goal", "## Next action", "  ## Done", "### Sub", "\\## Goal", "##", "## x (role: next)"],
  ...["# Codex Context Handoff", "# Session Handoff", "## Handoff details", "## Resume State"],
  ...["```", "```js", "````", "~~~", "- ```", "  ```", "\\```", "      ```"],
  ...["**Task:** x", "**Title:** x", "**Focus:**", "**Goal**: x", "**Suggested next skills:**", "*Sub:* x"],
  ...["- Goal status: active", "- Path: /x", "Created: 2026-01-01", "- Branch: x", "- item", "1. step"],
  ...["- VERIFIED — x", "- UNVERIFIED — x", "VERIFIED — as the source recorded it:", "- a.ts (new)"],
  ...["[TODO]", "[\\TODO: x]", "[fill in]", "[tbd]", "<REDACTED>", "<!-- x", "&#13;", "&\\#10;", "&#44;"],
  ...["Unrecorded.", "unrecorded", "\\unrecorded", "none", "unspecified", "unknown", "(empty)", "\\(empty)"],
  ...[
    "Unrecorded: nothing is marked VERIFIED.",
    "価格を直す",
    "😀 é",
    "a\rb",
    "\f",
    "\u2028",
    "\u0085",
    "\uFEFF",
  ],
  ...["a, b", "a: b", "a (b)", '"quoted"', "`code`", "C:\\repo\\new", "/home/me/my shop", "main", "$&"],
];

const headings = [
  "",
  "Goal",
  "Done",
  "Notes",
  "Failing",
  "Next action",
  "Context",
  "Do NOT Do",
  "Recovery",
  "Task",
  "Focus",
];
const moreHeadings = [
  "Handoff details",
  "Title",
  "Completed",
  "Source lifecycle",
  "次のステップ",
  "Done (role: open)",
];

/** Handoffs that are hard to write down. `roles` comes from the model, which this package does not import. */
export function randomHandoff<Role extends string>(roles: readonly Role[]) {
  const line = fc.oneof(
    { weight: 6, arbitrary: fc.constantFrom(...hostileLines) },
    fc.string({ maxLength: 8 }),
  );
  const text = fc.array(line, { maxLength: 6 }).map((lines) => lines.join("\n"));
  const value = fc.oneof(line, line, text);
  const some = <T extends object>(model: { [Key in keyof T]: fc.Arbitrary<T[Key]> }) =>
    fc
      .record(model, { requiredKeys: [], noNullPrototype: true })
      .filter((one) => Object.keys(one).length > 0);
  const hash = fc.oneof(fc.constantFrom("0123456", "1234e56", "a912d09c".repeat(5), "clean"), value);
  const key = fc.oneof(
    fc.constantFrom("patch", "team", "locale", "goal_status", "gsd_unit", "title", "on"),
    line,
  );
  const json = fc.oneof(
    value,
    fc.constantFrom(1, 1.5, true, false, null, "none", "M001/S01", ["a"], { a: [{}] }),
  );
  return fc.record(
    {
      version: fc.constant(1 as const),
      title: value,
      summary: value,
      keywords: fc.array(value, { maxLength: 3 }),
      createdAt: fc.constantFrom("", "2026-01-31T09:30:00Z", "2026-01-31T09:30:00.120Z"),
      focus: value,
      status: fc.constantFrom("in_progress", "blocked", "paused", "complete"),
      language: value,
      source: some({
        host: value,
        sessionId: value,
        transcript: value,
        kind: fc.constantFrom("capture", "draft"),
      }),
      parent: value,
      workspace: some({
        cwd: value,
        root: value,
        repository: value,
        rootCommit: hash,
        branch: value,
        head: hash,
        fingerprint: hash,
        files: fc.dictionary(value, hash, { maxKeys: 3, noNullPrototype: true }),
      }),
      extra: fc.dictionary(key, json, { minKeys: 1, maxKeys: 3, noNullPrototype: true }),
      sections: fc.array(
        fc.record(
          {
            role: fc.constantFrom(...roles),
            heading: fc.oneof(fc.constantFrom(...headings, ...moreHeadings), value),
            text,
          },
          { noNullPrototype: true },
        ),
        { maxLength: 12, size: "max" },
      ),
    },
    {
      requiredKeys: ["version", "title", "summary", "keywords", "createdAt", "sections"],
      noNullPrototype: true,
    },
  );
}
