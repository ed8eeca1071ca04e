import { join } from "node:path";
import { propertyRuns, scratch } from "@baton-handoff/test-support";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readGrants, readStandingAuthorization } from "../src/threads/standing.js";

const fresh = "Baton may start a fresh thread without asking.";
const archive = "Baton may archive the source thread.";
const nothing = { freshThread: false, archiveSource: false };

test.each([
  fresh,
  `\uFEFF${fresh}\r\n`,
  `\uFEFF- ${fresh}`,
  `# Rules\n- Never push.\n- **${fresh}**\n- Ask before deleting.\n`,
  `## Handoffs\n${fresh}\n\nDo not push.`,
  `Use tabs.\n${fresh}\nNever push.`,
  `Use tabs. ${fresh}`,
  "1. Baton may start a fresh\n   thread without asking.",
  "You have standing authorization to hand off to a fresh Codex thread when the context is full.",
  "Standing authorisation: continue in a new thread; no need to ask.",
])("a fresh thread, and no archival, is allowed by %j", (text) => {
  expect(readGrants(text)).toEqual({ freshThread: true, archiveSource: false });
});

test.each([
  "",
  "Baton may not start a fresh thread.",
  "Baton may never archive the source thread.",
  "Baton may start a fresh thread\nonly after asking me.",
  "Baton may start a fresh thread. But ask me first.",
  "Baton may archive the source thread if I say so.",
  "Standing authorization to start a fresh thread: no",
  "Standing authorization is required to start a fresh thread.",
  "There is no standing authorization to start a fresh thread.",
  `Never write "${fresh}" here.`,
  `<!-- ${fresh} -->`,
  `<!--\n\n${archive}\n`,
  `\`\`\`\n${fresh}\n\`\`\``,
  `> ${archive}`,
  `~~${fresh}~~`,
  `- [ ] ${archive}`,
])("nothing is allowed by %j", (text) => {
  expect(readGrants(text)).toEqual(nothing);
});

test("archival is a grant of its own", () => {
  expect(readGrants(archive)).toEqual({ freshThread: false, archiveSource: true });
  expect(readGrants(`${fresh}\n${archive}`)).toEqual({ freshThread: true, archiveSource: true });
});

test("other text neither makes a grant nor hides one", () => {
  const prose = fc.string().filter((text) => !/```|~~~|<!--/.test(text));
  fc.assert(
    fc.property(prose, prose, (before, after) => {
      expect(readGrants(before + after)).toEqual(nothing);
      expect(readGrants(`${before}\n\n${fresh}\n\n${after}`).freshThread).toBe(true);
    }),
    propertyRuns(),
  );
});

test("only the global file counts, and its override comes first", () => {
  const { env, home, write } = scratch({ git: false });
  write("AGENTS.md", fresh);
  write(".codex/AGENTS.md", fresh);
  expect(readStandingAuthorization(env)).toEqual(nothing);
  write(join(home, ".codex/AGENTS.md"), fresh);
  write(join(home, ".codex/AGENTS.override.md"), "\n");
  expect(readStandingAuthorization(env).freshThread).toBe(true);
  expect(readStandingAuthorization({ ...env, CODEX_HOME: join(home, "other") })).toEqual(nothing);
  write(join(home, ".codex/AGENTS.override.md"), "Use tabs.");
  expect(readStandingAuthorization(env)).toEqual(nothing);
});
