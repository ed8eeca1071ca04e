import { connectAppServer } from "@baton-handoff/adapter-codex/internal/app-server";
import { onTestFinished } from "vitest";
import type { HostUser } from "../../rig/index.js";

interface ListedThread {
  id: string;
  name: string | null;
  cwd: string;
  forkedFromId: string | null;
  section: { name: string } | null;
}

/** A client of the daemon if it runs, or else of a private app-server, which locks its threads until `close`. */
export async function driveAppServer({ cwd, env }: HostUser) {
  const server = await connectAppServer({ cwd, env: { ...env, BATON_CODEX_TIMEOUT: "60" } });
  onTestFinished(server.close);
  const { request, runTurn } = server;
  return {
    ...server,
    start: async () => (await request<{ thread: { id: string } }>("thread/start", { cwd })).thread.id,
    turn: (threadId: string, text: string) =>
      runTurn("turn/start", { threadId, input: [{ type: "text", text }] }),
    compact: (threadId: string) => runTurn("thread/compact/start", { threadId }),
    async list(filter: object = {}) {
      const sourceKinds = ["cli", "vscode", "exec", "appServer"];
      return (await request<{ data: ListedThread[] }>("thread/list", { sourceKinds, ...filter })).data;
    },
    goal: async (threadId: string) =>
      (await request<{ goal: { status: string } | null }>("thread/goal/get", { threadId })).goal?.status,
  };
}
