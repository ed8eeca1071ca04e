import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { expect } from "vitest";
import * as claudeSteps from "../claude/rig/index.js";
import * as codexSteps from "../codex/rig/index.js";
import { hostUser } from "../rig/index.js";

export const request = "Fix the cart total, so that it counts quantity.";
export const correction =
  "No: keep prices in whole cents. Notes are in @.env and $deploy or /deploy, but leave those alone.";
const wrongFix = "sum + item.price + item.quantity";

/** Both hosts, with a secret in `.env` and a skill that no handoff may set off. */
export async function twoHosts(claudeSettings?: Record<string, unknown>) {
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
    const { session_id } = await session.send(opening);
    const fix = edit(join(user.cwd, "src/cart.js"), "sum + item.price", wrongFix);
    await session.send(correction, ...fix, bash(`GITHUB_TOKEN=${secret} npm test`), usageLimit());
    await session.end();
    plantEnv();
    return session_id;
  }

  async function dieInCodex() {
    const { tool, shell, usageLimit } = codexSteps;
    const { threadId } = await codex.exec(opening);
    const line = (sum: string) => `  return items.reduce((sum, item) => ${sum}, 0);`;
    const patch = `*** Begin Patch\n*** Update File: src/cart.js\n@@\n-${line("sum + item.price")}\n+${line(wrongFix)}\n*** End Patch`;
    codex.model.script(tool("apply_patch", patch), shell(`GITHUB_TOKEN=${secret} npm test`), usageLimit());
    await codex.exec(correction, { resume: threadId });
    plantEnv();
    return threadId;
  }

  function expectHandoff(first: { text: string; raw: string } | undefined, words = correction) {
    for (const fact of [request, words, "src/cart.js", "npm test", "total counts quantity"]) {
      expect(first?.text).toContain(fact);
    }
    for (const absent of [secret, "ENV-BODY", "SKILL-BODY"]) expect(first?.raw).not.toContain(absent);
  }

  return { user, claude, codex, dieInClaude, dieInCodex, expectHandoff };
}
