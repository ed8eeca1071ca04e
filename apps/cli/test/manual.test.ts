import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { checkout, scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { expect, test } from "vitest";
import { commandsByName } from "./command-tree.js";

const pages = ["README.md", ...readdirSync(join(checkout, "docs")).map((name) => `docs/${name}`)];
const read = (page: string) => readFileSync(join(checkout, page), "utf8");
const withoutCode = (text: string) => text.replace(/^(`{3,}).*\n[\s\S]*?^\1$/gm, "");

function anchorsOf(page: string) {
  return [...withoutCode(read(page)).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test.each(pages)("the links in %s lead somewhere", (page) => {
  const links = [...withoutCode(read(page)).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)];
  const broken = links.filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(checkout, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test.each(pages)("the commands and flags in %s exist", (page) => {
  const commands = commandsByName();
  const lines = read(page).match(/(?<=^|^\$ |`)baton [a-z][^`\n|#&]*/gm) ?? [];
  const unknown = lines.filter((line) => {
    const words = line.split(" -- ")[0].trim().split(/\s+/);
    const command = commands.get(words.slice(0, 3).join(" ")) ?? commands.get(words.slice(0, 2).join(" "));
    const flags = [...(command?.options ?? []), ...commands.get("baton").options].map(({ long }) => long);
    return !command || words.some((word) => /^--[a-z]/.test(word) && ![...flags, "--help"].includes(word));
  });
  expect(unknown).toEqual([]);
});

test("the README lists every page", () => {
  expect(pages.slice(1).filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
});

/** The first block of that language whose text starts as given. */
function exampleIn(page: string, language: string, start: string) {
  const blocks = [...read(page).matchAll(new RegExp(`^\`\`\`${language}\\n([\\s\\S]*?)^\`\`\`$`, "gm"))];
  return blocks.map(([, text]) => text).find((text) => text.startsWith(start));
}

test("the example of a stored handoff is what Baton writes", async () => {
  const text = exampleIn("docs/formats.md", "markdown", "---\n");
  expect((await libraryFor(scratch({ git: false })).convert({ text }, { to: "ce" })).text).toBe(text);
});

test("the example of redaction is what Baton prints", () => {
  const [, input, output] = /^\$ echo '(.*)' \| baton redact -\n(.*\n)$/.exec(
    exampleIn("docs/security.md", "console", "$ echo"),
  );
  expect(scratch({ git: false }).baton(["redact", "-"], { input: `${input}\n` }).stdout).toBe(output);
});
