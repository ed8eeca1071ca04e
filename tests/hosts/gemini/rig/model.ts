import type { ServerResponse } from "node:http";
import {
  type ChatModel,
  type ChatReply,
  type ChatRequest,
  type ChatStep,
  say,
} from "../../rig/chat-model.js";
import { serve, until } from "../../rig/index.js";

interface Part {
  text?: string;
  functionResponse?: { response: { output?: string; error?: string } };
}

interface Body {
  contents: { role: string; parts: Part[] }[];
  systemInstruction?: { parts: Part[] };
  tools?: { functionDeclarations?: { name: string }[] }[];
  generationConfig?: { responseMimeType?: string };
}

/** One answer serves the model router and the check of who speaks next. */
const sideAnswer = JSON.stringify({
  reasoning: "Scripted.",
  complexity_reasoning: "Scripted.",
  complexity_score: 90,
  model_choice: "pro",
  next_speaker: "user",
});

function resultIn({ functionResponse }: Part): string | undefined {
  return functionResponse?.response.output ?? functionResponse?.response.error;
}

function readRequest({ contents, systemInstruction, tools = [] }: Body, raw: string): ChatRequest {
  const textOf = (messages: { parts: Part[] }[]): string =>
    messages.flatMap(({ parts }) => parts.map((part) => part.text ?? resultIn(part) ?? "")).join("\n");
  return {
    raw,
    text: textOf([systemInstruction ?? { parts: [] }, ...contents]),
    news: textOf(contents.slice(contents.findLastIndex(({ role }) => role === "model") + 1)),
    toolOutput: contents.flatMap(({ parts }) => parts.map(resultIn)).findLast(Boolean) ?? "",
    tools: tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations.map(({ name }) => name)),
  };
}

function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

function send(
  response: ServerResponse,
  streams: boolean,
  { text, call, tokens = 9000, failure }: ChatStep,
): void {
  const parts = [text && { text }, call && { functionCall: { name: call.name, args: call.input } }].filter(
    Boolean,
  );
  const reply = {
    candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: tokens, candidatesTokenCount: 40, totalTokenCount: tokens + 40 },
  };
  if (failure) sendJson(response, failure.status, { error: failure.error });
  else if (!streams) sendJson(response, 200, reply);
  else
    response
      .writeHead(200, { "content-type": "text/event-stream" })
      .end(`data: ${JSON.stringify(reply)}\n\n`);
}

/** A stand-in for the Gemini API, which is scripted as the Chat Completions one is. */
export async function startModel(): Promise<ChatModel> {
  const replies: ChatReply[] = [];
  let failing: ChatStep | undefined;
  const model: ChatModel = {
    url: "",
    requests: [],
    sideRequests: [],
    script: (...more) => void replies.push(...more),
    last: () => model.requests.at(-1) as ChatRequest,
    waitFor: (matches) =>
      until(() => model.requests.find(matches), `a model request that matches ${matches}`),
  };
  model.url = await serve(async ({ url = "" }, raw, response) => {
    if (url.includes(":countTokens")) return sendJson(response, 200, { totalTokens: 100 });
    const body: Body = JSON.parse(raw);
    const request = readRequest(body, raw);
    const streams = url.includes(":streamGenerateContent");
    if (!streams || request.tools.length === 0) {
      model.sideRequests.push(request);
      const wantsJson = body.generationConfig?.responseMimeType === "application/json";
      return send(response, streams, say(wantsJson ? sideAnswer : "Work on the shop"));
    }
    model.requests.push(request);
    const reply = replies.shift() ?? failing ?? say("Done.");
    const step = typeof reply === "function" ? await reply(request) : reply;
    failing = step.failure && step;
    return send(response, streams, step);
  });
  return model;
}
