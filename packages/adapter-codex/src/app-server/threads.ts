import { clip, oneLine, plainText } from "@baton-handoff/core/internal/system";
import * as z from "zod/mini";
import type { AppServer } from "./connect.js";

const startedShape = z.object({ thread: z.object({ id: z.string().check(z.regex(/^\w[\w-]*$/)) }) });

/**
 * Starts a thread in the private server's own directory. Naming a `cwd` instead would mark the
 * project as trusted in the user's config.toml.
 */
export async function startThread(server: AppServer, model?: string): Promise<string> {
  return (await server.request("thread/start", { model }, startedShape)).thread.id;
}

/** Adds a user message without a turn. Unlike in a prompt, a `$skill` in it stays text. */
export async function injectText(server: AppServer, threadId: string, text: string): Promise<void> {
  const items = [{ type: "message", role: "user", content: [{ type: "input_text", text }] }];
  await server.request("thread/inject_items", { threadId, items });
}

/** Titles a thread `Handoff: <goal>`, and returns the title. */
export async function nameThread(server: AppServer, threadId: string, goal: string): Promise<string> {
  const name = clip(`Handoff: ${oneLine(plainText(goal)).replace(/^handoff: ?/i, "") || "untitled"}`, 80);
  await server.request("thread/name/set", { threadId, name });
  return name;
}

const goalShape = z.object({ goal: z.nullable(z.object({ status: z.string() })) });

/** The status of a thread's Goal. While it is `active`, merely loading the thread starts turns. */
export async function readGoal(server: AppServer, threadId: string): Promise<string | undefined> {
  return (await server.request("thread/goal/get", { threadId }, goalShape)).goal?.status;
}

/** Loads a stored thread, which the server then holds. */
export async function loadThread(server: AppServer, threadId: string): Promise<void> {
  await server.request("thread/resume", { threadId, excludeTurns: true });
}

/** Whether this server holds the thread. No other process can then write to it or archive it. */
export async function isLoaded(server: AppServer, threadId: string): Promise<boolean> {
  const { data } = await server.request("thread/loaded/list", {}, z.object({ data: z.array(z.string()) }));
  return data.includes(threadId);
}
