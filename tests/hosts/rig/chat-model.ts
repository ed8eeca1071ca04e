import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { serve } from "./server.js";
import { until } from "./wait.js";

/** The scripted model's answer to one request. */
export interface ChatStep {
  text?: string;
  call?: { name: string; input: unknown };
  /** The size of the context to report. */
  tokens?: number;
  /** An HTTP error in place of an answer. It answers the host's retries too, until more is scripted. */
  failure?: { status: number; error: Record<string, unknown>; headers?: Record<string, string> };
}

/** What a host sent to the model. */
export interface ChatRequest {
  /** The whole body, for asserting that something is nowhere in it. */
  raw: string;
  /** The text of every message, the system's too. */
  text: string;
  /** The same, since the model last spoke. */
  news: string;
  /** The latest tool result. */
  toolOutput: string;
  /** The names of the tools on offer. */
  tools: string[];
}

export type ChatReply = ChatStep | ((request: ChatRequest) => ChatStep | Promise<ChatStep>);

interface Body {
  model: string;
  stream?: boolean;
  tools?: { function?: { name: string } }[];
  messages: { role: string; content?: string | { text?: string }[] | null }[];
}

export function say(text: string): ChatStep {
  return { text };
}

export function tool(name: string, input: unknown): ChatStep {
  return { call: { name, input } };
}

/** A 429 that says that the plan is used up. With `resetsAt`, it has a `retry-after`. */
export function usageLimit({ resetsAt }: { resetsAt?: Date } = {}): ChatStep {
  const seconds = resetsAt ? Math.max(0, Math.ceil((resetsAt.getTime() - Date.now()) / 1000)) : 0;
  const error = { type: "usage_limit_reached", message: "The usage limit has been reached" };
  return { failure: { status: 429, error, headers: { "retry-after": String(seconds) } } };
}

function readRequest({ messages, tools = [] }: Body, raw: string): ChatRequest {
  const texts = messages.map(({ content }) =>
    Array.isArray(content) ? content.map(({ text }) => text ?? "").join("\n") : (content ?? ""),
  );
  const lastOf = (role: string): number => messages.findLastIndex((message) => message.role === role);
  return {
    raw,
    text: texts.join("\n"),
    news: texts.slice(lastOf("assistant") + 1).join("\n"),
    toolOutput: texts[lastOf("tool")] ?? "",
    tools: tools.flatMap((offered) => offered.function?.name ?? []),
  };
}

function sendJson(response: ServerResponse, status: number, body: unknown, headers = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

function send(response: ServerResponse, body: Body, { text, call, tokens = 9000, failure }: ChatStep): void {
  const called = call && { name: call.name, arguments: JSON.stringify(call.input) };
  const tool_calls = called && [{ index: 0, id: `call_${randomUUID()}`, type: "function", function: called }];
  const message = { role: "assistant", content: text ?? null, tool_calls };
  const finish_reason = call ? "tool_calls" : "stop";
  const usage = { prompt_tokens: tokens, completion_tokens: 40, total_tokens: tokens + 40 };
  const head = { id: `chatcmpl-${randomUUID()}`, created: 1, model: body.model };
  const chunk = (choice: object, rest = {}): string =>
    `data: ${JSON.stringify({ ...head, object: "chat.completion.chunk", choices: [{ index: 0, ...choice }], ...rest })}\n\n`;

  if (failure) sendJson(response, failure.status, { error: failure.error }, failure.headers);
  else if (body.stream) {
    response.writeHead(200, { "content-type": "text/event-stream" });
    const end = chunk({ delta: {}, finish_reason }, { usage });
    response.end(`${chunk({ delta: message, finish_reason: null })}${end}data: [DONE]\n\n`);
  } else {
    const choices = [{ index: 0, message, finish_reason }];
    sendJson(response, 200, { ...head, object: "chat.completion", choices, usage });
  }
}

/** A request with no tools, such as one for a title, is no turn. */
const answerWithoutTools = ({ tools }: ChatRequest): ChatStep | undefined =>
  tools.length === 0 ? say("Work on the shop") : undefined;

/** A stand-in for OpenAI's Chat Completions API. `aside` answers requests that must not use up the script. */
export async function startChatModel({ aside = answerWithoutTools } = {}) {
  const replies: ChatReply[] = [];
  let failing: ChatStep | undefined;
  const model = {
    /** The base URL, which ends in `/v1`. */
    url: "",
    /** The turns' requests, oldest first. */
    requests: [] as ChatRequest[],
    /** Those that `aside` answered. */
    sideRequests: [] as ChatRequest[],
    /** Queues one reply for each coming request. After them the model says "Done." */
    script: (...more: ChatReply[]) => void replies.push(...more),
    last: () => model.requests.at(-1) as ChatRequest,
    waitFor: (matches: (request: ChatRequest) => unknown) =>
      until(() => model.requests.find(matches), `a model request that matches ${matches}`),
  };

  const origin = await serve(async (incoming, raw, response) => {
    if (!incoming.url?.split("?")[0]?.endsWith("/chat/completions")) return sendJson(response, 404, {});
    const body: Body = JSON.parse(raw);
    const request = readRequest(body, raw);
    const sideStep = aside(request);
    (sideStep ? model.sideRequests : model.requests).push(request);
    if (sideStep) return send(response, body, sideStep);
    const reply = replies.shift() ?? failing ?? say("Done.");
    const step = typeof reply === "function" ? await reply(request) : reply;
    failing = step.failure && step;
    return send(response, body, step);
  });
  model.url = `${origin}/v1`;
  return model;
}

export type ChatModel = Awaited<ReturnType<typeof startChatModel>>;
