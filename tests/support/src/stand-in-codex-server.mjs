// The part of `codex app-server` that Baton uses, with faults on demand. See stand-in-codex.ts.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [statePath, ...args] = process.argv.slice(2);
if (args.includes("proxy")) process.exit(1);

const state = JSON.parse(readFileSync(statePath, "utf8"));
const save = () => writeFileSync(statePath, JSON.stringify(state));
const send = (message) => console.log(JSON.stringify(message));
state.pids.push(process.pid);
save();

function thread(id) {
  const found = state.threads.find((each) => each.id === id);
  if (!found) throw new Error(`thread not loaded: ${id}`);
  return found;
}

function change(id, fields) {
  Object.assign(thread(id), fields);
  return {};
}

const methods = {
  initialize: () => ({}),
  "thread/start": () => {
    state.threads.push({ id: randomUUID(), cwd: process.cwd(), texts: [] });
    return { thread: state.threads.at(-1) };
  },
  "thread/resume": ({ threadId }) => ({ thread: thread(threadId) }),
  "thread/read": ({ threadId }) => ({ thread: { ...thread(threadId), status: { type: "idle" } } }),
  "thread/inject_items": ({ threadId, items }) => thread(threadId).texts.push(items[0].content[0].text),
  "turn/start": ({ threadId, input }) => {
    thread(threadId).texts.push(input[0].text);
    const turn = { status: "completed", items: [{ type: "agentMessage", text: state.reply }] };
    send({ method: "turn/completed", params: { threadId, turn } });
    return {};
  },
  "thread/name/set": ({ threadId, name }) => change(threadId, { name }),
  "threadSection/list": () => ({ data: [{ id: "pinned", name: "Pinned" }] }),
  "thread/section/move": ({ threadId, sectionId }) => change(threadId, { sectionId }),
  "thread/list": ({ archived = false, sectionId }) => ({
    data: state.threads.filter(
      (each) => Boolean(each.archived) === archived && (!sectionId || each.sectionId),
    ),
  }),
  "thread/goal/get": ({ threadId }) => ({ goal: thread(threadId).goal ?? null }),
  "thread/goal/set": ({ threadId, status }) => change(threadId, { goal: { status } }),
  "thread/archive": ({ threadId }) => change(threadId, { archived: true }),
};

const faults = {
  /** Like npm's wrapper around a stuck binary: two processes, which ignore the end of stdin and SIGTERM. */
  hang() {
    const stuck = 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1000)';
    state.pids.push(spawn(process.execPath, ["-e", stuck], { stdio: "inherit" }).pid);
    save();
    process.on("SIGTERM", () => {});
  },
  crash() {
    console.error(state.complaint);
    process.exit(101);
  },
  unknown: (id) => send({ id, error: { code: -32600, message: "Invalid request: unknown variant" } }),
  /** Reports success and does nothing. */
  ignore: (id) => send({ id, result: {} }),
};

console.log("A banner that is not JSON");
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  if (state.faults[method]) {
    faults[state.faults[method]](id);
    continue;
  }
  try {
    const result = methods[method](params);
    save();
    send({ id, result });
  } catch (error) {
    send({ id, error: { code: -32600, message: error.message } });
  }
}
