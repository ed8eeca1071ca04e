import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { setTimeout as pause } from "node:timers/promises";
import { sendEvents, serve, until } from "../../rig/index.js";
import { type Step, say } from "./steps.js";

type Content = string | { text?: string }[];

interface InputItem {
  type: string;
  role?: string;
  content?: Content;
  output?: Content;
}

/** What Codex sent to the model. */
export interface ModelRequest {
  threadId: string;
  kind: "turn" | "compaction" | "title";
  /** The whole body, for asserting that something is nowhere in it. */
  raw: string;
  messages: { role: string; text: string }[];
  /** The text of every message. */
  text: string;
  /** The latest tool result. */
  toolOutput: string;
}

type Reply = Step | ((request: ModelRequest) => Step | Promise<Step>);

/** Codex does not wait for a plugin's MCP server, and this model is quick enough to call it too soon. */
const serverNotUp = /tools\.mcp__\w+ is not a function/;

function again(step: Step): Step {
  return { ...step, items: step.items?.map((item) => ({ ...item, call_id: `call_${randomUUID()}` })) };
}

function textOf(content: Content = ""): string {
  return typeof content === "string" ? content : content.map((part) => part.text ?? "").join("\n");
}

function readRequest({ headers }: IncomingMessage, raw: string): ModelRequest {
  const body: { input: InputItem[]; text?: { format?: unknown } } = JSON.parse(raw);
  const compacting =
    JSON.parse(String(headers["x-codex-turn-metadata"] ?? "{}")).request_kind === "compaction";
  const messages = body.input
    .filter((item) => item.type === "message")
    .map((item) => ({ role: item.role ?? "", text: textOf(item.content) }));
  return {
    threadId: String(headers["thread-id"]),
    kind: compacting ? "compaction" : body.text?.format ? "title" : "turn",
    raw,
    messages,
    text: messages.map((message) => message.text).join("\n"),
    toolOutput: textOf(body.input.findLast((item) => item.type.endsWith("_output"))?.output),
  };
}

function send(response: ServerResponse, { items = [], tokens = 10_000, headers, failure }: Step): void {
  if (failure) {
    response.writeHead(failure.status, { "content-type": "application/json", ...headers });
    response.end(JSON.stringify({ error: failure.error }));
    return;
  }
  const usage = { input_tokens: tokens, output_tokens: 100, total_tokens: tokens + 100 };
  const events = [
    { type: "response.created", response: { id: "response" } },
    ...items.map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response: { id: "response", usage } },
  ];
  sendEvents(response, events, headers);
}

/** A stand-in for the Responses API. Titles and summaries are answered without using up the script. */
export async function startModel() {
  const replies: Reply[] = [];
  const lastSteps = new Map<string, Step>();
  const model = {
    url: "",
    /** Requests of the `turn` kind, oldest first. */
    requests: [] as ModelRequest[],
    /** Title and compaction requests. */
    sideRequests: [] as ModelRequest[],
    /** Answers out of order, as for a subagent, when it returns something. */
    route: (_request: ModelRequest): Reply | undefined => undefined,
    /** Queues one reply for each coming request. After them the model says "Done." */
    script: (...more: Reply[]) => void replies.push(...more),
    waitFor: (matches: (request: ModelRequest) => unknown) =>
      until(() => model.requests.find(matches), `a model request that matches ${matches}`),
  };

  function nextReply({ kind }: ModelRequest): Reply {
    if (kind === "title") return say('{"title":"Work on the shop"}');
    if (kind === "compaction") return say("Some work was done on the shop.");
    return replies.shift() ?? say("Done.");
  }

  const origin = await serve(async (incoming, body, response) => {
    if (incoming.method !== "POST" || incoming.url !== "/v1/responses") return response.writeHead(404).end();
    const request = readRequest(incoming, body);
    (request.kind === "turn" ? model.requests : model.sideRequests).push(request);
    const isEarly = request.kind === "turn" && serverNotUp.test(request.toolOutput);
    const retry = isEarly ? lastSteps.get(request.threadId) : undefined;
    const reply = retry ? () => pause(500, again(retry)) : (model.route(request) ?? nextReply(request));
    const step = typeof reply === "function" ? await reply(request) : reply;
    if (request.kind === "turn") lastSteps.set(request.threadId, step);
    return send(response, step);
  });
  model.url = `${origin}/v1`;
  return model;
}
