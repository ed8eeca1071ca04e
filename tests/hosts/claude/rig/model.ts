import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { sendEvents, serve, until } from "../../rig/index.js";
import { type Step, say } from "./steps.js";

type Content = string | { type: string; text?: string; content?: Content }[];

interface Body {
  model: string;
  stream?: boolean;
  tools?: unknown[];
  messages: { role: string; content: Content }[];
}

/** What Claude Code sent to the model. */
export interface ModelRequest {
  kind: "turn" | "compaction" | "side";
  /** The whole body, for asserting that something is nowhere in it. */
  raw: string;
  /** The text of every message, with tool results and hook context. */
  text: string;
  /** The same, since the model last spoke. */
  news: string;
  /** The latest tool result. */
  toolOutput: string;
}

export type Reply = Step | ((request: ModelRequest) => Step | Promise<Step>);

function textOf(content: Content = ""): string {
  if (typeof content === "string") return content;
  return content.map((block) => block.text ?? textOf(block.content)).join("\n");
}

function readRequest({ messages, tools }: Body, raw: string): ModelRequest {
  const texts = messages.map((message) => textOf(message.content));
  const news = texts.slice(messages.findLastIndex((message) => message.role === "assistant") + 1).join("\n");
  const blocks = messages.flatMap(({ content }) => (typeof content === "string" ? [] : content));
  const isSide = !tools?.length || news.includes("SUGGESTION MODE");
  return {
    kind: /create a detailed summary of|<summary> block/i.test(news)
      ? "compaction"
      : isSide
        ? "side"
        : "turn",
    raw,
    text: texts.join("\n"),
    news,
    toolOutput: textOf(blocks.findLast((block) => block.type === "tool_result")?.content),
  };
}

function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { "content-type": "application/json", "x-should-retry": "false" });
  response.end(JSON.stringify(body));
}

function send(
  response: ServerResponse,
  body: Body,
  { text = "", call, tokens = 20_000, headers = {}, failure }: Step,
): void {
  const block = call ? { type: "tool_use", id: `toolu_${randomUUID()}`, ...call } : { type: "text", text };
  const stop_reason = call ? "tool_use" : "end_turn";
  const usage = { input_tokens: 9, cache_read_input_tokens: tokens - 10, output_tokens: 1 };
  const message = { id: `msg_${randomUUID()}`, type: "message", role: "assistant", model: body.model, usage };
  const [empty, delta] = call
    ? [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(call.input) }]
    : [{ text: "" }, { type: "text_delta", text }];

  for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
  if (failure) sendJson(response, failure.status, { type: "error", error: failure.error });
  else if (!body.stream) sendJson(response, 200, { ...message, content: [block], stop_reason });
  else {
    sendEvents(response, [
      { type: "message_start", message: { ...message, content: [] } },
      { type: "content_block_start", index: 0, content_block: { ...block, ...empty } },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 1 } },
      { type: "message_stop" },
    ]);
  }
}

/** A stand-in for the Messages API. Titles and summaries are answered without using up the script. */
export async function startModel() {
  const replies: Reply[] = [];
  const model = {
    url: "",
    /** Requests of the `turn` kind, oldest first. */
    requests: [] as ModelRequest[],
    /** Title and compaction requests. */
    sideRequests: [] as ModelRequest[],
    /** Queues one reply for each coming request. After them the model says "Done." */
    script: (...more: Reply[]) => void replies.push(...more),
    last: () => model.requests.at(-1) as ModelRequest,
    waitFor: (matches: (request: ModelRequest) => unknown) =>
      until(() => model.requests.find(matches), `a model request that matches ${matches}`),
  };

  function nextReply({ kind }: ModelRequest): Reply {
    if (kind === "side") return say('{"title":"Work on the shop"}');
    if (kind === "compaction") return say("<summary>Some work was done on the shop.</summary>");
    return replies.shift() ?? say("Done.");
  }

  model.url = await serve(async (incoming, raw, response) => {
    const path = incoming.url?.split("?")[0];
    if (path === "/v1/messages/count_tokens")
      return sendJson(response, 200, { input_tokens: Math.ceil(raw.length / 4) });
    if (path !== "/v1/messages") return sendJson(response, 404, {});
    const body: Body = JSON.parse(raw);
    const request = readRequest(body, raw);
    (request.kind === "turn" ? model.requests : model.sideRequests).push(request);
    const reply = nextReply(request);
    return send(response, body, typeof reply === "function" ? await reply(request) : reply);
  });
  return model;
}

export type Model = Awaited<ReturnType<typeof startModel>>;
