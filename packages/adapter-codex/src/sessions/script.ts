import type { Task } from "@baton-handoff/core";
import { taskStatus } from "@baton-handoff/core/kit";

/** What a code-mode script asks of its tools, as far as its literals show. It is never run. */
export interface Script {
  commands: string[];
  directories: string[];
  patches: string[];
  tasks?: Task[];
}

// A comment, a string with the key before it if it has one, or the name of the plan tool.
const token =
  /\/\/.*|(?:["']?\b(cmd|command|workdir|step|status)["']?\s*:\s*)?(?:"([^"\\\n]*(?:\\[\s\S][^"\\\n]*)*)"?|'([^'\\\n]*(?:\\[\s\S][^'\\\n]*)*)'?|`([^`\\]*(?:\\[\s\S][^`\\]*)*)`?)|\bupdate_plan\b/g;
const escapes: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", "\n": "" };

function unescapeLiteral(literal: string): string {
  return literal.replace(
    /\\(?:u([\da-fA-F]{4})|([\s\S]))/g,
    (_, code: string | undefined, character: string) =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : (escapes[character] ?? character),
  );
}

export function parseScript(source: string): Script {
  const script: Script = { commands: [], directories: [], patches: [] };
  let steps: string[] = [];
  let statuses: string[] = [];
  let updatesPlan = false;
  // The steps may be written in the call or above it, and a later plan replaces an earlier one.
  const closePlan = (): void => {
    if (steps.length > 0)
      script.tasks = steps.map((title, index) => ({ title, status: taskStatus(statuses[index]) }));
    steps = [];
    statuses = [];
  };
  for (const [whole, key, double, single, template] of source.matchAll(token)) {
    const literal = double ?? single ?? template;
    if (whole === "update_plan") {
      updatesPlan = true;
      closePlan();
    }
    if (literal === undefined) continue;
    if (key === "step") steps.push(unescapeLiteral(literal));
    else if (key === "status") statuses.push(literal);
    else if (key === "workdir") script.directories.push(unescapeLiteral(literal));
    else if (key) script.commands.push(unescapeLiteral(literal));
    else if (literal.includes("*** Begin Patch")) script.patches.push(unescapeLiteral(literal));
  }
  closePlan();
  return updatesPlan ? script : { ...script, tasks: undefined };
}
