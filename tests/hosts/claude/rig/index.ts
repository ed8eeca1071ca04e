import { join } from "node:path";
import { type HostUser, openTerminal, type RunOptions } from "../../rig/index.js";
import { openSession } from "./headless.js";
import { startModel } from "./model.js";

export type { Session } from "./headless.js";
export type { ModelRequest, Reply } from "./model.js";
export * from "./steps.js";

const dummyKey = "dummy-key-for-the-scripted-model";

interface ClaudeOptions {
  settings?: Record<string, unknown>;
  /** Sign in with a dummy token instead of a dummy key, as a subscriber does. */
  subscription?: boolean;
}

/** Sets the user's Claude Code up to talk to a scripted model, past its first-run dialogs. */
export async function setUpClaude(user: HostUser, { settings, subscription }: ClaudeOptions = {}) {
  const model = await startModel();
  const home = join(user.home, ".claude");
  Object.assign(user.env, {
    [subscription ? "CLAUDE_CODE_OAUTH_TOKEN" : "ANTHROPIC_API_KEY"]: dummyKey,
    ANTHROPIC_BASE_URL: model.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_ERROR_REPORTING: "1",
    DISABLE_TELEMETRY: "1",
  });
  const firstRun = {
    hasCompletedOnboarding: true,
    theme: "dark",
    customApiKeyResponses: { approved: [dummyKey.slice(-20)], rejected: [] },
    projects: { [user.cwd]: { hasTrustDialogAccepted: true } },
  };
  user.write(join(user.home, ".claude.json"), JSON.stringify(firstRun));
  const settingsFile = join(home, "settings.json");
  if (settings) user.write(settingsFile, `${JSON.stringify(settings, null, 2)}\n`);

  const run = (args: string[], options?: RunOptions) => user.run("claude", args, options);
  /** Headless, in manual permission mode unless `args` names another. */
  const session = (args: string[] = [], options: RunOptions = {}) => openSession(user, model, args, options);
  /** Not in auto mode, the default, whose safety check needs the real service. */
  const tui = (args: string[] = [], options?: RunOptions) =>
    openTerminal(user, ["claude", "--permission-mode", "manual", ...args], options);
  return { model, home, settingsFile, run, session, tui };
}

export type Claude = Awaited<ReturnType<typeof setUpClaude>>;
