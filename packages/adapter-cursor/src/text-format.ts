// Until about February 2026 a transcript was text: `user:` and `assistant:` blocks, with nothing escaped.

import { type Json, parseObject } from "@baton-handoff/core/kit";

/** A value's later lines are written as they are, so only the inputs that Cursor's tools have begin a new one. */
const inputName =
  /^ {2}(command|working_directory|path|file_path|target_file|target_notebook|patch|contents|code_edit|instructions|edits|old_string|new_string|replace_all|todos|merge|description|plan|name|overview|prompt|questions|pattern|glob|glob_pattern|target_directory|query|search_term|url|explanation|offset|limit|timeout|block_until_ms|is_background|required_permissions|output_mode|head_limit|server|toolName|arguments): ?/;

/** Lists and flags are written as JSON. */
function parseInput(name: string, text: string): unknown {
  const isJson = /^(?:todos|merge|questions|arguments)$/.test(name);
  return isJson ? parseObject(`{"value":${text}}`)?.value : text;
}

function readCall(chunk: string): Json {
  const [heading = "", ...lines] = chunk.trimEnd().split("\n");
  const values = new Map<string, string[]>();
  let value: string[] = [];
  for (const line of lines) {
    const [opening = "", name = ""] = inputName.exec(line) ?? [];
    if (name && !values.has(name)) {
      value = [line.slice(opening.length)];
      values.set(name, value);
    } else value.push(line);
  }
  const input = Object.fromEntries(
    [...values].map(([name, text]) => [name, parseInput(name, text.join("\n"))]),
  );
  const name = heading.slice("[Tool call] ".length).trim();
  return {
    type: "tool_use",
    name,
    input: name === "ApplyPatch" && !values.has("patch") ? lines.join("\n") : input,
  };
}

/** Nothing marks the end of `[Thinking]`, so a reply that follows it in the same block is dropped with it. */
function readAssistant(text: string): Json[] {
  return text
    .replace(/^<think>[\s\S]*?<\/think>/, "")
    .split(/^(?=\[(?:Tool call|Tool result|Thinking)\])/m)
    .filter((chunk) => !/^\[(?:Tool result|Thinking)\]/.test(chunk))
    .map((chunk) => (chunk.startsWith("[Tool call]") ? readCall(chunk) : { type: "text", text: chunk }));
}

/** The records that the JSONL format would have. None for any other text. */
export function textRecords(text: string): Json[] {
  if (!/^\s*user: *\r?\n/.test(text) || !text.includes("<user_query>")) return [];
  const records: Json[] = [];
  let block = "";
  // A user's block opens with a tag, and inside their query a line such as `assistant:` is only text.
  for (const chunk of text
    .trimStart()
    .split("\n")
    .map((line) => line.trimEnd())
    .join("\n")
    .split(/(?<=\n\n)(?=user:\n(?:<|\[Image)|assistant:\n)/)) {
    block += chunk;
    const role = block.startsWith("user:") ? "user" : "assistant";
    if (role === "user" && block.includes("<user_query>") && !chunk.includes("</user_query>")) continue;
    const body = block.slice(role.length + ":\n".length);
    records.push({
      role,
      message: { content: role === "user" ? [{ type: "text", text: body }] : readAssistant(body) },
    });
    block = "";
  }
  return records;
}
