import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { BatonError, type Sessions } from "@baton-handoff/core";
import {
  asNumber,
  asObject,
  asText,
  type FileContext,
  isRunning,
  type Json,
  jsonlSessions,
  type Recorder,
  readSideFile,
  type SessionHeader,
} from "@baton-handoff/core/kit";
import { Calls } from "./calls.js";
import { factsIn, takeEvent } from "./events.js";
import { fileBeside, lockHolders, sessionFiles, workspaceOf } from "./state.js";
import { readTodos } from "./todos.js";
import { tools } from "./tools.js";

export const label = "Copilot CLI";

function header(event: Json, file: FileContext): SessionHeader | undefined {
  const { sessionId, version, context } = asObject(event.data);
  if (event.type !== "session.start" || typeof sessionId !== "string") return undefined;
  const [first, now] = [factsIn(context), workspaceOf(file.path)];
  const newerFormat = (asNumber(version) ?? 1) > 1;
  return {
    ...first,
    id: asText(sessionId),
    cwd: now.cwd ?? first.cwd,
    branch: now.branch ?? first.branch,
    newerFormat,
  };
}

/** The database has the last word, as Baton follows only the simpler statements. */
async function takeStoredTasks({ path, env }: FileContext, to: Recorder): Promise<void> {
  const database = fileBeside(path, "session.db");
  if (!database || !existsSync(database)) return;
  try {
    to.emit({ type: "tasks", tasks: await readTodos(database, env) });
  } catch (error) {
    if (!(error instanceof BatonError)) throw error;
    to.warn(`The task list may be out of date. ${error.message}`);
  }
}

async function readSession(events: () => Iterable<Json>, to: Recorder, file: FileContext): Promise<void> {
  const path = fileBeside(file.path, "plan.md");
  const plan = { text: path ? readSideFile(path).trim() : "", path };
  const calls = new Calls(plan);
  for (const event of events()) takeEvent(event, to, calls);
  calls.settleJobs();
  if (plan.text && !calls.hasPlan) to.emit({ type: "plan", ...plan, approved: false });
  if (calls.hasTasks) await takeStoredTasks(file, to);
}

export const sessions: Sessions = jsonlSessions({
  label,
  tools,
  instructionFiles: ["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"],
  callingVariable: "COPILOT_AGENT_SESSION_ID",
  files: sessionFiles,
  header,
  promptMarker: '"user.message"',
  take: (event, to) => takeEvent(event, to, new Calls()),
  read: readSession,
  complete: ({ path }) =>
    fileBeside(path, "") ? { open: lockHolders(dirname(path)).some(isRunning) } : undefined,
});
