import type { ThreadFacts } from "@baton-handoff/core";
import * as z from "zod/mini";
import { type AppServer, Refusal } from "../app-server/index.js";

/** Codex has no method to pin a thread, only this built-in section. */
const pinnedSection = { id: "01984de2-8f74-7c91-a3b2-5c5e937cf318", name: "Pinned" };

const listShape = z.object({ data: z.array(z.object({ id: z.string(), name: z.nullish(z.string()) })) });
const readShape = z.object({ thread: z.object({ cwd: z.string(), status: z.object({ type: z.string() }) }) });

/** By default a list leaves out headless threads and those of another model provider. */
async function findListed(
  server: AppServer,
  threadId: string,
  filter: object,
): Promise<{ name?: string | null } | undefined> {
  const sourceKinds = ["cli", "vscode", "exec", "appServer", "unknown"];
  const query = { includedThreadIds: [threadId], sourceKinds, modelProviders: [], ...filter };
  const { data } = await server.request("thread/list", query, listShape);
  return data.find(({ id }) => id === threadId);
}

export async function pinThread(server: AppServer, threadId: string): Promise<string | undefined> {
  const { data } = await server.request("threadSection/list", {}, listShape);
  const section =
    data.find(({ id }) => id === pinnedSection.id) ?? data.find(({ name }) => name === pinnedSection.name);
  if (!section) return undefined;
  await server.request("thread/section/move", { threadId, sectionId: section.id });
  return (await findListed(server, threadId, { sectionId: section.id }))?.name ?? undefined;
}

export async function readThread(server: AppServer, threadId: string): Promise<ThreadFacts | undefined> {
  try {
    const { thread } = await server.request("thread/read", { threadId }, readShape);
    const archived = (await findListed(server, threadId, { archived: true })) !== undefined;
    return { cwd: thread.cwd, busy: thread.status.type === "active", archived };
  } catch (error) {
    if (
      error instanceof Refusal &&
      /not loaded|not found|no rollout|invalid thread id/i.test(error.message)
    ) {
      return undefined;
    }
    throw error;
  }
}
