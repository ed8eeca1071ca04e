import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import * as claudeSteps from "../claude/rig/index.js";
import * as codexSteps from "../codex/rig/index.js";
import { hostUser, openTerminal } from "../rig/index.js";

const request = "Fix the cart total, so that it counts quantity.";
const correction =
  "No: keep prices in whole cents. Notes are in @.env and $deploy or /deploy, but leave those alone.";
const wrongFix = "sum + item.price + item.quantity";

/** Both hosts, with a secret in `.env` and a skill that no handoff may set off. */
async function twoHosts(claudeSettings?: Record<string, unknown>) {
  const user = hostUser();
  const secret = `ghp_${randomBytes(18).toString("hex")}`;
  const claude = await claudeSteps.setUpClaude(user, { settings: claudeSettings });
  const codex = await codexSteps.setUpCodex(user);
  const skill = "---\nname: deploy\ndescription: Ships the shop\n---\nSKILL-BODY\n";
  for (const folder of [".agents", ".claude"])
    user.write(join(user.home, folder, "skills/deploy/SKILL.md"), skill);

  // The file appears only afterwards: the source host would rightly attach it for the user's own prompt.
  const plantEnv = () => user.write(".env", `GITHUB_TOKEN=${secret}\n# ENV-BODY\n`);
  const opening = `${request} CI uses the token ${secret}.`;

  async function dieInClaude() {
    const { edit, bash, usageLimit } = claudeSteps;
    const session = claude.session(["--allowedTools", "Edit", "Bash"]);
    await session.send(opening);
    const fix = edit(join(user.cwd, "src/cart.js"), "sum + item.price", wrongFix);
    await session.send(correction, ...fix, bash(`GITHUB_TOKEN=${secret} npm test`), usageLimit());
    await session.end();
    plantEnv();
  }

  async function dieInCodex() {
    const { tool, shell, usageLimit } = codexSteps;
    const { threadId } = await codex.exec(opening);
    const line = (sum: string) => `  return items.reduce((sum, item) => ${sum}, 0);`;
    const patch = `*** Begin Patch\n*** Update File: src/cart.js\n@@\n-${line("sum + item.price")}\n+${line(wrongFix)}\n*** End Patch`;
    codex.model.script(tool("apply_patch", patch), shell(`GITHUB_TOKEN=${secret} npm test`), usageLimit());
    await codex.exec(correction, { resume: threadId });
    plantEnv();
  }

  function expectHandoff(first: { text: string; raw: string } | undefined, words = correction) {
    for (const fact of [request, words, "src/cart.js", "npm test", "total counts quantity"]) {
      expect(first?.text).toContain(fact);
    }
    for (const absent of [secret, "ENV-BODY", "SKILL-BODY"]) expect(first?.raw).not.toContain(absent);
  }

  return { user, claude, codex, dieInClaude, dieInCodex, expectHandoff };
}

describe("from Claude Code to Codex", () => {
  test("headless", async () => {
    const { user, codex, dieInClaude, expectHandoff } = await twoHosts();
    await dieInClaude();
    expect(await user.baton(["pass", "codex", "--headless"])).toMatchObject({ status: 0 });
    expectHandoff(codex.model.requests[0]);
  });

  test("in a terminal, where the user lands in Codex", async () => {
    const { user, codex, dieInClaude, expectHandoff } = await twoHosts();
    await dieInClaude();
    codex.model.script(codexSteps.say("Picking it up."), codexSteps.say("Still here."));
    const terminal = openTerminal(user, ["baton", "pass", "codex"]);
    await terminal.waitFor("Picking it up.");
    expectHandoff(codex.model.requests[0]);
    await terminal.submit("Are you there", () => codex.model.requests.length > 1);
    await terminal.waitFor("Still here.");
  });
});

describe("from Codex to Claude Code", () => {
  const routes = [
    { route: "attached", settings: undefined, words: correction },
    {
      route: "piped",
      settings: { permissions: { deny: ["Read(~/.local/**)"] } },
      words: correction.replace("@", "\\@"),
    },
  ];

  test.each(routes)("headless, $route", async ({ settings, words }) => {
    const { user, claude, dieInCodex, expectHandoff } = await twoHosts(settings);
    await dieInCodex();
    expect(await user.baton(["pass", "claude", "--headless"])).toMatchObject({ status: 0 });
    expectHandoff(claude.model.requests[0], words);
  });

  test.each(routes)(
    "in a terminal, where the user lands in Claude Code, $route",
    async ({ settings, words }) => {
      const { user, claude, dieInCodex, expectHandoff } = await twoHosts(settings);
      await dieInCodex();
      claude.model.script(claudeSteps.say("Picking it up."), claudeSteps.say("Still here."));
      const terminal = openTerminal(user, ["baton", "pass", "claude", "--", "--permission-mode", "manual"]);
      await terminal.waitFor("Picking it up.");
      expectHandoff(claude.model.requests[0], words);
      await terminal.submit("Are you there", () => claude.model.requests.length > 1);
      await terminal.waitFor("Still here.");
      await terminal.submit("/exit", () => terminal.shows("[exited"));
      expect(await terminal.exitStatus()).toBe(0);
    },
  );
});
