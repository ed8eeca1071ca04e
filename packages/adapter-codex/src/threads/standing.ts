import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Env, StandingAuthorization } from "@baton-handoff/core";
import { normalizeDocument } from "@baton-handoff/core/internal/system";
import { codexHome } from "../home.js";

const grant = /^(?:baton may|(?:(?:you have|baton has|i give|i grant) )?standing authori[sz]ation)\b/;
const unasked = /\b(?:without asking|no need to ask|(?:do not|don['’]t) ask)\b/g;
/** A grant that is denied, withdrawn or hedged is for the model to weigh, and for the user to confirm. */
const reservation =
  /\b(?:no|not|never|none|(?<!hand )off|false|only|unless|except|but|if|ask\w*|confirm\w*|approv\w*|revoked|denied|withdrawn|required|needed|disabled)\b|n['’]t\b|\?/;

/** Codex reads the first of these that is not empty. */
function globalInstructions(env: Env): string {
  for (const name of ["AGENTS.override.md", "AGENTS.md"]) {
    try {
      const text = readFileSync(join(codexHome(env), name), "utf8");
      if (text.trim() !== "") return text;
    } catch {
      // A file that cannot be read allows nothing.
    }
  }
  return "";
}

/** Each sentence and list item outside code and comments, unwrapped and in lower case. */
function statementsOf(markdown: string): string[] {
  return `\n${normalizeDocument(markdown)}`
    .replace(/<!--[\s\S]*?(?:-->|$)|(```|~~~)[\s\S]*?(?:\1|$)/g, "\n\n")
    .replace(/^#.*$/gm, "")
    .split(/\n[ \t]*(?:\n|[-*+] |\d{1,9}[.)] )|(?<=[.!])(?=\s)(?!\s{1,9}(?:but|only|however|except)\b)/i)
    .map((block) => block.replace(/[*_`]/g, "").replace(/\s+/g, " ").trim().toLowerCase());
}

/** What the statements in an AGENTS.md allow outright. */
export function readGrants(markdown: string): StandingAuthorization {
  const grants = statementsOf(markdown).filter(
    (statement) => grant.test(statement) && !reservation.test(statement.replace(unasked, "")),
  );
  const grantsArchival = (statement: string): boolean => /\barchiv(?:e|al|ing)\b/.test(statement);
  return {
    freshThread: grants.some((statement) =>
      /\b(?:start|create|open|move|continue|switch|hand ?off)\b.{0,60}\b(?:fresh|new) (?:\w+ )?thread/.test(
        statement,
      ),
    ),
    archiveSource: grants.some(
      (statement) => grantsArchival(statement) && /\b(?:source|old)\b/.test(statement),
    ),
  };
}

/** From the AGENTS.md in Codex's home. One in a repository is never read. */
export function readStandingAuthorization(env: Env): StandingAuthorization {
  return readGrants(globalInstructions(env));
}
