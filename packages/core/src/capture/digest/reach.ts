import type { SessionCall } from "../../adapter/sessions.js";
import type { CommandKind } from "./command-kinds.js";

/** How a step reaches outside the working tree: it changes something there, or brings something in. */
export type Reach = "effect" | "input";

const effects = new RegExp(
  `^(?:${[
    String.raw`git (?:-C \S+ )?(?:push|send-email)`,
    String.raw`(?:gh|glab) \S+ (?:create|comment|note|edit|update|merge|close|reopen|review|approve|ready|delete|run|rerun|cancel|set|upload|fork)`,
    "(?:docker|podman|helm|gem|twine|nuget) (?:push|upload|install|upgrade|uninstall)",
    String.raw`(?:kubectl|terraform|tofu|pulumi|cdk) (?:\S+ ){0,4}(?:apply|create|delete|destroy|patch|scale|restart|up)`,
    String.raw`(?:aws|gcloud|az) (?:\S+ ){1,3}(?:create|put|update|delete|send|start|stop|cp|sync|rm)\S*`,
    String.raw`(?!git |gh |mkdir |chmod )(?:[^\s-]\S* ){0,2}(?:\S*[/:_-])?(?:deploy|publish|migrate)(?:[:_-]\S*|\.\w+)?`,
    "vercel|scp|ssh(?! -[GTV])|mail|sendmail|ansible-playbook",
    String.raw`rsync .*\S:\S*`,
  ].join("|")})(?: |$)`,
);
const request = /^(?:curl|wget|https?|(?:gh|glab) api) /;
const writingRequest =
  / (?:-X ?|--(?:request|method)[ =])?(?:POST|PUT|PATCH|DELETE)\b| (?:-[dFT]|--(?:data\S*|json|form|post-\S+|field|raw-field|input))[ =]|^g\w+ api .* -f /;
const reading = /^(?:gh|glab|jira|linear) (?:issue|pr|mr|discussion) view /;

/** `step` is one command, from its program's name on. */
export function reachOfCommand(step: string, kind: CommandKind): Reach | undefined {
  if (/ --(?:dry-run|help)\b/.test(step)) return undefined;
  if (!request.test(step))
    return kind === "other" && effects.test(step) ? "effect" : reading.test(step) ? "input" : undefined;
  if (/\b(?:localhost|127\.0\.0\.1)\b/.test(step)) return undefined;
  const isQuery =
    / (?:-X ?|--method[ =])GET\b/.test(step) || (/ graphql /.test(step) && !/mutation/.test(step));
  return writingRequest.test(step) && !isQuery ? "effect" : "input";
}

const readingVerb =
  /(?:^|[._-])(?:get|list|read|fetch|search|find|query|view|show|describe|lookup|load|snapshot|screenshot|ask|resolve[_-]library|inspect|count|status|wait|whoami)(?![a-z])/;

/** A server's tool is taken to have had an effect, unless its name says that it only reads. */
export function reachOfCall({ name, kind }: SessionCall): Reach | undefined {
  if (kind === "fetch" || kind === "subagent") return "input";
  if (kind !== "other") return undefined;
  const tool = name.slice(name.indexOf(".") + 1);
  if (readingVerb.test(tool)) return "input";
  return name.includes(".") || /create|update|delete|send|post/i.test(tool) ? "effect" : undefined;
}
