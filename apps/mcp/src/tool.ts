import type { Baton } from "@baton-handoff/operations";
import type { ToolAnnotations } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod/mini";

type Shape = Record<string, z.ZodMiniType>;

export interface Tool<Input extends Shape = Shape> {
  name: string;
  description: string;
  /** Every tool also takes `cwd`. A `source` is checked before the tool runs. */
  input: Input;
  annotations: ToolAnnotations;
  /** Text is passed on as it is, and anything else as JSON. */
  run(baton: Baton, input: z.infer<z.ZodMiniObject<Input>>): Promise<unknown>;
}

export function defineTool<Input extends Shape>(tool: Tool<Input>): Tool {
  return tool;
}

export function optional<Schema extends z.ZodMiniType>(
  schema: Schema,
  description: string,
): z.ZodMiniOptional<Schema> {
  return z.optional(schema).check(z.describe(description));
}

export const sourceField = z.string().check(z.minLength(1), z.describe("A handoff's id or path"));
