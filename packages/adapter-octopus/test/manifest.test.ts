import { parseYaml } from "@baton-handoff/core/internal/documents/markdown";
import { propertyRuns } from "@baton-handoff/test-support";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { addCommand, hasCommand, removeCommand } from "../src/install/manifest.js";

const add = (manifest: string) => addCommand(manifest, ".octopus.yml");
const top = "# Our assistants\nagents:\n  - claude # the default\n";
const lint = "  - name: lint\n    description: Lint it\n    run: make lint\n";
const deploy = "  - name: deploy\n    description: Ship it\n    run: make deploy\n";

const manifests: [string, string, string[]][] = [
  ["no list", `${top}workflow: true\n`, []],
  ["comments at the end", `${top}\n# Uncomment to configure:\n# commands:\n#   - name: baton\n`, []],
  ["blank lines at the end", `${top}\n\n`, []],
  ["an empty inline list", `${top}commands: []\nhooks: true\n`, []],
  ["an empty inline list with a comment", `${top}commands: [ ]  # none yet\n`, []],
  ["a bare header", `${top}commands:\n\n# Hooks\nhooks: true\n`, []],
  ["a header with trailing spaces", `${top}commands:  \n${lint}`, ["lint"]],
  ["a header with a comment", `${top}commands: # ours\n${lint}`, ["lint"]],
  ["entries before another key", `commands:\n${lint}\n# Rarely\n${deploy}\n${top}`, ["lint", "deploy"]],
  ["entries indented by four", `${top}commands:\n${lint.replaceAll(/^ /gm, "   ")}`, ["lint"]],
  ["a longer name", `${top}commands:\n${lint.replace("lint", "baton-old")}`, ["baton-old"]],
  ["an empty file", "", []],
];

const spellings: [string, (text: string) => string][] = [
  ["LF", (text) => text],
  ["no final newline", (text) => text.trimEnd()],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["CRLF, no final newline and a BOM", (text) => `\uFEFF${text.trimEnd().replaceAll("\n", "\r\n")}`],
];

describe.each(spellings)("with %s", (_, spell) => {
  test.each(manifests)("%s gains the command and is restored byte for byte", (_, clean, names) => {
    const manifest = spell(clean);
    const edited = add(manifest);
    const { commands } = parseYaml(edited.replace("\uFEFF", ""), "the manifest");
    expect(commands.map(({ name }) => name)).toEqual([...names, "baton"]);
    expect(commands.at(-1).run).toBe("cat .octopus/baton.md");
    expect(edited).toMatch(/^\uFEFF?commands:$/m);
    expect(edited).not.toMatch(manifest.includes("\r") ? /[^\r]\n/ : /\r/);
    expect([hasCommand(manifest), hasCommand(edited)]).toEqual([false, true]);
    expect(add(edited)).toBe(edited);
    expect(removeCommand(edited)).toBe(manifest);
  });
});

describe("edits made since are kept", () => {
  test("elsewhere in the file", () => {
    const edit = (text: string) => `${text.replace("claude", "codex")}# Later\nhooks: true\n`;
    expect(removeCommand(edit(add(top)))).toBe(edit(top));
  });

  test.each([top, `${top}commands: []\n`])("an entry added to a list that Baton opened", (manifest) => {
    expect(removeCommand(add(manifest) + deploy)).toBe(`${top}commands:\n${deploy}`);
  });

  test("an entry put between Baton's comment and its entry", () => {
    const edited = add(top).replace("  - name: baton", `${deploy}  - name: baton`);
    expect(removeCommand(edited)).toBe(`${top}commands:\n${deploy}`);
  });

  test("a comment after Baton's entry", () => {
    const manifest = `${top}commands:\n${lint}`;
    expect(removeCommand(`${add(manifest)}  # - name: soon\n`)).toBe(`${manifest}  # - name: soon\n`);
  });

  test("Baton's entry is found when its comment was deleted", () => {
    const manifest = `${top}commands:\n${lint}`;
    expect(removeCommand(add(manifest).replace(/ *# Added.*\n/, ""))).toBe(manifest);
  });

  test("the user's own command named baton is never removed", () => {
    const manifest = `commands:\n${lint.replace("lint", "baton")}`;
    expect(removeCommand(manifest)).toBe(manifest);
  });
});

test.each([
  [`${top}<<<<<<< HEAD\n`, /Line 4 of .octopus.yml is a merge conflict marker/],
  [`${top}commands: [{ name: lint }]\n`, /Line 4 .* inline/],
  ["commands:\n- name: lint\n  run: make lint\n", /Line 2 .* Indent it/],
  ['{ "agents": ["claude"] }\n', /Line 1 .* not a `key:` line/],
  [`commands:\n${lint.replace("lint", "baton")}`, /Line 2 .* already has a command named baton/],
])("refuses %j", (manifest, message) => {
  expect(() => add(manifest)).toThrow(message);
});

test("any manifest is refused or restored byte for byte", () => {
  const line = fc.oneof(
    fc.constantFrom(
      "commands:",
      "commands: []",
      "commands: # x ",
      "agents:",
      "  - name: a",
      "    run: b",
      "",
      "\t",
      "# c",
    ),
    fc.string({ maxLength: 8 }).map((text) => `  ${text}`),
  );
  const manifests = fc.array(fc.tuple(line, fc.constantFrom("\n", "\n", "\r\n", "")), { maxLength: 10 });
  fc.assert(
    fc.property(manifests, (lines) => {
      const manifest = lines.flat().join("");
      let edited: string;
      try {
        edited = add(manifest);
      } catch (error) {
        expect(error).toMatchObject({ code: "invalid-document" });
        return;
      }
      expect(hasCommand(edited)).toBe(true);
      expect(removeCommand(edited)).toBe(manifest);
    }),
    propertyRuns(500),
  );
});
