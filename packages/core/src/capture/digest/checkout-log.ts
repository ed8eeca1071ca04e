import { detach } from "../redactor.js";
import type { Checkout, Run } from "./types.js";

/** The ways in which git names the current branch. */
const printedBranch =
  /^(?:Switched to (?:a new )?branch '(\S+)'|Already on '(\S+)'|On branch (\S+)$|## ([^\s.]+(?:\.[^\s.]+)*)\.\.\.\S|\[(\S+) (?:\(root-commit\) )?[\da-f]{7,40}\] )/gm;
const switchTo = /.*\bgit (?:switch|checkout(?= -[bB]))(?: -\S+)* ([\w./-]+)/s;
/** Of a branch, as far as its name shows: a file's would have a dot. */
const checksOut = /\bgit checkout(?: -\w+)* [\w/-]+ *(?:$|[;&|\n])/;
const movesHead = /^git (?:commit|pull|merge|rebase|reset|cherry-pick|revert|am)\b/;
const runsElsewhere = /\bgit -C |\bcd |\bworktree\b/;

/** What the session's git commands show of its own checkout. */
export class CheckoutLog {
  readonly checkout: Checkout = { hasMoved: false };

  add({ at, command, directory, outcome, subagent, verbs }: Run, output: string): void {
    const text = command.head;
    if (directory || subagent || !text.includes("git ") || runsElsewhere.test(text)) return;
    if (verbs.some((verb) => movesHead.test(verb))) this.checkout.hasMoved = true;
    const printed = /\bgit (?:status|switch|checkout|commit)\b/.test(text)
      ? [...output.slice(0, 8000).matchAll(printedBranch)].at(-1)?.slice(1).find(Boolean)
      : undefined;
    const name = printed ?? (outcome === "passed" ? switchTo.exec(text)?.[1] : undefined);
    if (name) this.checkout.branch = { at, name: detach(name) };
    else if (outcome === "passed" && checksOut.test(text)) this.checkout.branch = { at };
  }
}
