import * as z from "zod/mini";
import type { Channel } from "./channel.js";
import { Refusal, stopped, unsupported, within } from "./errors.js";
import type { Limits } from "./limits.js";

export interface Rpc {
  /** Throws a `BatonError` when the answer is an error, is late, or does not fit `shape`. */
  request<T = unknown>(method: string, params: object, shape?: z.ZodMiniType<T>): Promise<T>;
  notify(method: string): void;
  /** Makes a request that starts a turn in `threadId`, and waits for that turn to end. */
  runTurn(method: string, params: { threadId: string } & Record<string, unknown>): Promise<Turn>;
}

const messageShape = z.object({
  id: z.optional(z.union([z.number(), z.string()])),
  method: z.optional(z.string()),
  params: z.optional(z.unknown()),
  result: z.optional(z.unknown()),
  error: z.optional(z.object({ code: z.optional(z.number()), message: z.string() })),
});

const turnEndShape = z.object({
  threadId: z.string(),
  turn: z.object({
    status: z.string(),
    error: z.nullish(z.object({ message: z.string() })),
    items: z.array(z.object({ type: z.string(), text: z.optional(z.string()) })),
  }),
});

type Message = z.infer<typeof messageShape>;
type Turn = z.infer<typeof turnEndShape>["turn"];

const methodNotFound = -32601;

/** Undefined for anything else on stdout, such as a version manager's banner. */
function readMessage(text: string): Message | undefined {
  try {
    return messageShape.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** JSON-RPC over a channel. `ended` resolves when the other side has gone. */
export function createRpc(channel: Channel, ended: Promise<string>, limits: Limits): Rpc {
  const answers = new Map<unknown, (message: Message) => void>();
  const turns = new Map<string, (turn: Turn) => void>();
  const send = (message: Message): void => channel.send(JSON.stringify(message));
  const whileAlive = <T>(work: Promise<T>): Promise<T> =>
    Promise.race([work, ended.then((how) => Promise.reject(stopped(how)))]);
  let lastId = 0;

  channel.onMessage((text) => {
    const message = readMessage(text);
    if (!message) return;
    if (message.method === undefined) answers.get(message.id)?.(message);
    else if (message.method === "turn/completed") {
      const { data } = turnEndShape.safeParse(message.params);
      if (data) turns.get(data.threadId)?.(data.turn);
    } else if (message.id !== undefined && turns.size > 0) {
      // The turn wants an approval. Baton never gives one on the user's behalf.
      send({ id: message.id, error: { code: methodNotFound, message: "Nobody is here to approve this." } });
    }
  });

  async function request<T>(method: string, params: object, shape?: z.ZodMiniType<T>): Promise<T> {
    const id = ++lastId;
    const answer = new Promise<Message>((resolve) => answers.set(id, resolve));
    send({ id, method, params });
    const { result, error } = await within(limits.answerMs, `answer ${method}`, whileAlive(answer));
    answers.delete(id);
    if (error) {
      const unknown = error.code === methodNotFound || error.message.includes("unknown variant");
      throw unknown ? unsupported(method) : new Refusal(method, error.message);
    }
    if (!shape) return result as T;
    const parsed = shape.safeParse(result);
    if (!parsed.success) throw unsupported(method);
    return parsed.data;
  }

  return {
    request,
    notify: (method) => send({ method }),
    async runTurn(method, params) {
      const end = new Promise<Turn>((resolve) => turns.set(params.threadId, resolve));
      try {
        await request(method, params);
        return await within(limits.turnMs, "finish its turn", whileAlive(end));
      } finally {
        turns.delete(params.threadId);
      }
    },
  };
}
