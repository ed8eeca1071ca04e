import { dirname } from "node:path";
import { expect } from "vitest";
import { type HostUser, hostUser } from "../rig/index.js";
import { type Codex, type ModelRequest, type Step, setUpCodex, shell } from "./rig/index.js";

/** Does what "Trust all" does in Codex's review of hooks. */
export async function trustHooks(user: HostUser, codex: Codex) {
  const server = await codex.appServer();
  const { data } = await server.request("hooks/list", { cwds: [user.cwd] });
  const value = Object.fromEntries(
    data[0].hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]),
  );
  const edits = [{ keyPath: "hooks.state", mergeStrategy: "upsert", value }];
  await server.request("config/batchWrite", { edits });
  await server.close();
}

/** A user who has run `baton install codex` and trusted its hooks. */
export async function userWithPlugin(options?: Parameters<typeof setUpCodex>[1], user = hostUser()) {
  const codex = await setUpCodex(user, options);
  expect(await user.baton(["install", "codex"])).toMatchObject({ status: 0 });
  await trustHooks(user, codex);
  const stored = async (): Promise<{ id: string; path: string }[]> =>
    (await user.baton(["list", "--json"])).json();
  return { user, codex, model: codex.model, stored };
}

/** The model runs Baton as the skill's text tells it to. */
export function runBaton(args: string, step: Step = {}): (request: ModelRequest) => Step {
  return ({ text }) => {
    const [, path, command] =
      /<path>([^<]+SKILL\.md)<\/path>.*?Every step runs Baton as `([^`]+)`/s.exec(text) ?? [];
    if (!path || !command) throw new Error("The skill's text did not reach the model.");
    return { ...shell(`${command.replace("SKILL_DIR", dirname(path))} ${args}`), ...step };
  };
}

export function saveDraft(title: string, nextAction: string) {
  const draft = `# ${title}\nHalf done.\n## Goal\nA correct shop.\n## Next action\n${nextAction}`;
  return runBaton(`create - <<'BATON_DRAFT'\n${draft}\nBATON_DRAFT`);
}

/** What Baton's hooks have told the model, oldest first. */
export function notices(request: ModelRequest | undefined): string[] {
  return (request?.messages ?? [])
    .filter(({ role, text }) => role === "developer" && /^(Baton: |<baton-handoff )/.test(text))
    .map(({ text }) => text);
}
