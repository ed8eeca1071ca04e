import { execSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { labelOf } from "@baton-handoff/core/internal/adapter";
import { builtCli, checkout, scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { startTranscript } from "@baton-handoff/test-support/transcripts";
import { describe, expect, test } from "vitest";
import { withDemoProject } from "../../../scripts/demo-project.mjs";
import { adapters } from "../src/adapters.js";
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

test("the manual is at most 25 pages and 22,500 words", () => {
  expect(pages.length).toBeLessThanOrEqual(25);
  expect(pages.flatMap((page) => read(page).match(/\S+/g)).length).toBeLessThan(22_500);
});

describe("the reference", () => {
  const reference = read("docs/commands.md");

  test("has every command, with each of its flags", () => {
    const rows = reference.split("\n");
    const rowOf = (name: string) => rows.find((row) => new RegExp(`^\\| \`${name}[ \`]`).test(row)) ?? "";
    const missing = [...commandsByName()].slice(1).flatMap(([words, { options, commands }]) => {
      const row = rowOf(words.replace("baton ", ""));
      const shared = row.includes("those below") ? rows.filter((each) => each.startsWith("| `--")) : [];
      const text = [row, ...shared, row.includes("those of `list`") ? rowOf("list") : ""].join();
      const flags = options.filter(({ long }) => !new RegExp(`\`${long}[ \`]`).test(text));
      return row || commands.length > 0 ? flags.map(({ long }) => `${words} ${long}`) : [words];
    });
    expect(missing).toEqual([]);
  });

  test("has every setting", async () => {
    const { settings } = await libraryFor(scratch({ git: false })).readConfig();
    const keys = Object.keys(settings).map((key) => key.replace(/^args\..*/, "args.HOST"));
    expect(keys.filter((key) => !reference.includes(`\`${key}\``))).toEqual([]);
  });

  test("has every error code", () => {
    const codes = read("packages/core/src/system/errors.ts").match(/(?<=^ {2}\| ")[\w-]+/gm);
    expect(codes.filter((code) => !reference.includes(`\`${code}\``))).toEqual([]);
  });
});

test("the support table has a row for each host, and is right about which Baton starts", () => {
  const rows = read("docs/support.md").match(/^\| \[.*/gm) ?? [];
  const stated = rows.map((row) => {
    const [, host, , pass, , run] = row.split("|").map((cell) => cell.trim());
    return [/\[(.*)\]/.exec(host)[1], pass === "starts it", run !== "cannot be run"];
  });
  const starts = (host) => host.deliver?.kind === "launch";
  const actual = adapters.map((host) => [labelOf(host), starts(host), starts(host) && "sessions" in host]);
  expect(stated.sort()).toEqual(actual.sort());
});

/** Matches output in which commits, times and sizes may differ, and `…` stands for what the page leaves out. */
function patternOf(example: string) {
  const source = example
    .replace(/[.*+?^${}()|[\]\\]/g, "\\$&")
    .replace(/^…\n/gm, "(?:.*\\n)*?")
    .replaceAll("…", ".*")
    .replaceAll("042aab2", "[0-9a-f]{7}")
    .replace(/\d+ min ago/, "\\d+ min ago")
    .replace(/resets \d\d:\d\d/, "resets .*")
    .replace(/\d\\\.\d kB/, "[\\d.]+ kB");
  return new RegExp(`^${source}$`);
}

test("the README's demo is what npm start prints", () => {
  const [command, output] = exampleIn("README.md", "text", "$ baton").split(/\n(.*)/s);
  const line = `"${process.execPath}" "${builtCli}" ${command.replace("$ baton ", "")} 2>&1`;
  expect(withDemoProject((place) => execSync(line, { ...place, encoding: "utf8" }))).toMatch(
    patternOf(output),
  );
});

test("the guide's push is what Baton prints, and its draft is saved with no warning", () => {
  const user = scratch();
  const remote = join(user.base, "shop.git");
  user.git("clone", "-q", "--bare", ".", remote);
  user.git("remote", "add", "origin", remote);
  user.git("fetch", "-q");
  user.write("src/cart.js", "export {};\n");
  const startedAt = new Date(Date.now() - 60_000);
  startTranscript("claude", { ...user, startedAt })
    .user("Fix the cart total")
    .edit("src/cart.js")
    .usageLimit()
    .save();
  const { stdout, stderr } = user.baton(["push", "--yes"]);
  const example = exampleIn("docs/guide.md", "console", "$ baton push --yes\n").replace(/.*\n/, "");
  expect(`${stderr}${stdout}`.replace(remote, "/srv/git/shop.git")).toMatch(patternOf(example));

  const [, input] = /\n(.*)^DRAFT$/ms.exec(exampleIn("docs/guide.md", "sh", "baton create -"));
  expect(user.baton(["create", "-", "--json"], { input }).json()).toMatchObject({
    title: "Coupon codes",
    warnings: [],
  });
});

test.each([
  ["docs/context-health.md", "$ baton assess"],
  ["docs/codex-threads.md", "$ baton codex archive-plan"],
])("the example in %s is what Baton prints", (page, start) => {
  const user = scratch({ git: false });
  for (const step of exampleIn(page, "console", start)
    .replaceAll("\\\n", "")
    .split(/^\$ baton /m)
    .slice(1)) {
    const [command, output] = step.split(/\n(.*)/s);
    expect(user.baton(command.split(/ +/)).stdout).toBe(output);
  }
});
