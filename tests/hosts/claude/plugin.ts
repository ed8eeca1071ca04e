import { expect } from "vitest";
import { hostUser } from "../rig/index.js";
import { bash, type ModelRequest, type Reply, setUpClaude } from "./rig/index.js";

/** A user who has run `baton install claude`. */
export async function userWithPlugin(settings?: Record<string, unknown>, { subscription = false } = {}) {
  const user = hostUser();
  const claude = await setUpClaude(user, { settings, subscription });
  expect(await user.baton(["install", "claude"])).toMatchObject({ status: 0 });
  const stored = async (): Promise<{ id: string; path: string }[]> =>
    (await user.baton(["list", "--json"])).json();
  return { user, claude, model: claude.model, stored };
}

/** The model runs Baton with the command that the skill's text gave it. */
export function runBaton(args: string): (request: ModelRequest) => ReturnType<typeof bash> {
  return ({ text }) => {
    const command = /Every step runs Baton as `([^`]+)`/.exec(text)?.[1];
    if (!command) throw new Error("The skill's text did not reach the model.");
    return bash(`${command} ${args}`);
  };
}

export function saveDraft(title: string, nextAction: string, options = ""): Reply {
  const draft = `# ${title}\nHalf done.\n## Goal\nA correct shop.\n## Next action\n${nextAction}\n## Failed approaches\nA {"round": true} option; \`$PRICE\` isn't set.`;
  return runBaton(`create - ${options} <<'BATON_DRAFT'\n${draft}\nBATON_DRAFT`);
}

export function countIn(text: string, part: string): number {
  return text.split(part).length - 1;
}
