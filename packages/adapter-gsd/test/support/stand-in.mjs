// A stand-in for GSD's MCP server, with its rules for `gsd_checkpoint_save` and its words for each refusal.
// STAND_IN is JSON: { release: "older" | "bare", fault, refusal, active }.

import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { createInterface } from "node:readline";
import { addCheckpoint, changeDatabase } from "./database.mjs";

const { release, fault, refusal, active } = JSON.parse(process.env.STAND_IN ?? "{}");
const state = join(process.cwd(), ".gsd");
const saveTool = "gsd_checkpoint_save";
const tools = {
  bare: ["gsd_progress"],
  older: ["gsd_progress", "gsd_plan_slice", "gsd_task_complete"],
  current: ["gsd_progress", "gsd_plan_slice", "gsd_task_complete", "gsd_project_snapshot", saveTool],
}[release ?? "current"];

const required = ["milestoneId", "confirmedContext", "nextAction"];
const optional = ["projectDir", "sliceId", "taskId", "unresolved", "evidence"];

const text = (words) => ({ content: [{ type: "text", text: words }] });
const refuse = (words) => ({ ...text(words), isError: true });
const fail = (error) => ({
  ...refuse(`Error saving checkpoint: ${error}`),
  structuredContent: { operation: "checkpoint_save", error },
});

function schemaProblem(input) {
  for (const name of [...required, ...optional]) {
    const value = input[name];
    if (value === undefined && optional.includes(name)) continue;
    const type = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
    if (type !== "string") return `Invalid input: expected string, received ${type} at ${name}`;
    if (required.includes(name) && !value.trim()) return `${name} must be a non-empty string at ${name}`;
  }
  if (!["pause", "handoff"].includes(input.kind))
    return 'Invalid option: expected one of "pause"|"handoff" at kind';
}

function save(input, meta = {}) {
  const problem = schemaProblem(input);
  if (problem)
    return refuse(
      `MCP error -32602: Input validation error: Invalid arguments for tool ${saveTool}: ${problem}`,
    );
  const key = meta["io.opengsd/idempotency-key"] ?? meta["claudecode/toolUseId"];
  if (!key?.trim()) {
    return refuse(
      `Planning mutation ${saveTool} requires replay-stable private request metadata _meta["io.opengsd/idempotency-key"] or _meta["claudecode/toolUseId"]. Retry with the same nonblank value.`,
    );
  }
  const { projectDir, milestoneId, sliceId = null, taskId = null, kind } = input;
  if (projectDir && !isAbsolute(projectDir))
    return refuse(`projectDir must be an absolute path. Received: ${projectDir}`);
  if (taskId && !sliceId) return fail("sliceId is required when taskId is given");
  if (refusal) return fail(refusal);

  const unit = [milestoneId, sliceId, taskId].filter(Boolean).join("/");
  const payload = JSON.stringify([
    unit,
    kind,
    input.confirmedContext,
    input.unresolved,
    input.evidence,
    input.nextAction,
  ]);
  const keysPath = join(state, "stand-in-keys.json");
  const keys = existsSync(keysPath) ? JSON.parse(readFileSync(keysPath, "utf8")) : {};
  if (keys[key] && keys[key].payload !== payload) {
    return fail(`domain operation idempotency conflict for key mcp:${saveTool}:${key}`);
  }
  const write = () =>
    fault === "forget"
      ? { checkpointId: "forgotten", sequence: 1 }
      : changeDatabase(join(state, "gsd.db"), (database) => addCheckpoint(database, unit, input));
  const saved = keys[key]?.saved ?? write();
  if (!saved) {
    return fail(
      `${unit} has no lifecycle row: plan it first, or run /gsd db adopt for a row from an older version`,
    );
  }
  writeFileSync(keysPath, JSON.stringify({ ...keys, [key]: { payload, saved } }));
  const stale = fault === "unrendered" ? { stale: true } : {};
  return {
    ...text(`Saved ${kind} checkpoint ${saved.sequence} for ${unit}.`),
    structuredContent: { operation: "checkpoint_save", ...saved, milestoneId, sliceId, taskId, ...stale },
  };
}

function snapshot() {
  const [activeMilestone = null, activeSlice = null, activeTask = null] = (active ?? "M001/S01/T01")
    .split("/")
    .filter(Boolean)
    .map((id) => ({ id, title: id }));
  return text(JSON.stringify({ current: { activeMilestone, activeSlice, activeTask, phase: "executing" } }));
}

function answer(method, params = {}) {
  if (method === "initialize") {
    return {
      protocolVersion: "2025-06-18",
      capabilities: { tools: {} },
      serverInfo: { name: "gsd", version: "0" },
    };
  }
  if (method === "tools/list") {
    const start = Number(params.cursor ?? 0);
    const page = tools.slice(start, start + 3).map((name) => ({ name, inputSchema: { type: "object" } }));
    return { tools: page, ...(start + 3 < tools.length && { nextCursor: String(start + 3) }) };
  }
  if (!tools.includes(params.name)) return refuse(`MCP error -32602: Tool ${params.name} not found`);
  return params.name === saveTool ? save(params.arguments, params._meta) : snapshot();
}

const record = (entry) => appendFileSync(join(state, "stand-in.jsonl"), `${JSON.stringify(entry)}\n`);
record({ pid: process.pid, managed: process.env.GSD_MCP_CLIENT_MANAGED });
if (fault === "crash") throw new Error("No such built-in module: node:sqlite");
if (fault === "hang") setTimeout(() => {}, 60_000);

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined || fault === "hang") continue;
  if (method === "tools/call") record(params);
  const result = answer(method, params);
  if (fault === "die-after-save" && params?.name === saveTool) process.exit(1);
  console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
}
