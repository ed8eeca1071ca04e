import { parseArgs } from "node:util";
import type { LaunchRequest } from "@baton-handoff/core";
import {
  type AppServer,
  injectText,
  loadThread,
  nameThread,
  startPrivateServer,
  startThread,
  withServer,
} from "../app-server/index.js";
import { seedCommand } from "../seed-command.js";

/** Codex compacts a thread that changes model, so the seed is made for the one that will be used. */
function chosenModel(args: readonly string[]): string | undefined {
  const options = { model: { type: "string", short: "m" } } as const;
  const { model } = parseArgs({ args: [...args], options, strict: false }).values;
  return typeof model === "string" ? model : undefined;
}

/**
 * Codex takes an injected message for a turn that was cut short, and a fork tells the model that it was interrupted.
 * A shell command is the one turn that ends without a model, and it leaves the seed unlisted.
 */
async function endTurn(server: AppServer, threadId: string): Promise<void> {
  await server.runTurn("thread/shellCommand", { threadId, command: seedCommand });
}

/** A new thread that holds the handoff. The app-server has exited, and so unlocked it, by the time this resolves. */
export async function seedThread(request: LaunchRequest): Promise<string> {
  return withServer(await startPrivateServer(request), async (server) => {
    const threadId = await startThread(server, chosenModel(request.args));
    await injectText(server, threadId, request.text);
    // Neither a needless notice nor a missing title is worth giving up the seed for.
    await endTurn(server, threadId).catch(() => {});
    await nameThread(server, threadId, request.handoff.title).catch(() => {});
    return threadId;
  });
}

export async function appendToThread(server: AppServer, threadId: string, text: string): Promise<void> {
  await loadThread(server, threadId);
  await injectText(server, threadId, text);
}
