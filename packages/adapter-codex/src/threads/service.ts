import { BatonError, type GoalStatus, type Place, type ThreadService } from "@baton-handoff/core";
import {
  type AppServer,
  connectAppServer,
  injectText,
  loadThread,
  nameThread,
  quoteCodex,
  Refusal,
  readGoal,
  startPrivateServer,
  startThread,
  withServer,
} from "../app-server/index.js";
import { defuseMentions } from "../launch/defuse.js";
import { pinThread, readThread } from "./lists.js";

/** A Goal that only a limit has stopped is unfinished, and may go on when the limit lifts. */
const goalStatuses: Readonly<Record<string, GoalStatus>> = {
  active: "active",
  usageLimited: "active",
  budgetLimited: "active",
  paused: "paused",
  blocked: "blocked",
  complete: "complete",
};

function turnWith(threadId: string, prompt: string): { threadId: string; input: object[] } {
  return { threadId, input: [{ type: "text", text: defuseMentions(prompt) }] };
}

async function seed(server: AppServer, text: string): Promise<string> {
  const threadId = await startThread(server);
  await injectText(server, threadId, text);
  return threadId;
}

async function ask(server: AppServer, threadId: string, prompt: string): Promise<string> {
  const turn = await server.runTurn("turn/start", turnWith(threadId, prompt));
  if (turn.status !== "completed") {
    const cause = quoteCodex(turn.error?.message ?? turn.status);
    throw new BatonError("host", `The new thread could not finish its first turn: ${cause}.`);
  }
  return turn.items.findLast((item) => item.type === "agentMessage")?.text ?? "";
}

async function archive(server: AppServer, threadId: string): Promise<void> {
  try {
    await server.request("thread/archive", { threadId });
  } catch (error) {
    if (!(error instanceof Refusal && error.message.includes("active writer"))) throw error;
    throw new BatonError(
      "host",
      "It is open in a Codex that does not use the shared daemon. Quit that one first.",
    );
  }
}

export async function connectThreads(place: Place): Promise<ThreadService> {
  const server = await connectAppServer(place);
  const loaded = new Set<string>();

  async function load(threadId: string): Promise<void> {
    if (!loaded.has(threadId)) await loadThread(server, threadId);
    loaded.add(threadId);
  }

  return {
    shared: server.shared,
    async create(text) {
      // The daemon would have to be told the directory, and would then mark the project as trusted.
      if (server.shared) return withServer(await startPrivateServer(place), (own) => seed(own, text));
      const threadId = await seed(server, text);
      loaded.add(threadId);
      return threadId;
    },
    async append(threadId, text) {
      await load(threadId);
      await injectText(server, threadId, text);
    },
    async ask(threadId, prompt) {
      await load(threadId);
      return ask(server, threadId, prompt);
    },
    async begin(threadId, prompt) {
      await load(threadId);
      await server.request("turn/start", turnWith(threadId, prompt));
    },
    name: (threadId, goal) => nameThread(server, threadId, goal),
    pin: (threadId) => pinThread(server, threadId),
    read: (threadId) => readThread(server, threadId),
    async goal(threadId) {
      const status = await readGoal(server, threadId);
      return status === undefined ? "none" : (goalStatuses[status] ?? "unknown");
    },
    async pauseGoal(threadId) {
      await server.request("thread/goal/set", { threadId, status: "paused" });
    },
    archive: (threadId) => archive(server, threadId),
    close: server.close,
  };
}
