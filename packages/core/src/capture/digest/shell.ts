import { clip, compiled, oneLine } from "../../system/index.js";
import { joinPath } from "../paths.js";
import { type CommandKind, kindOf, precedence } from "./command-kinds.js";
import { type Reach, reachOfCommand } from "./reach.js";

export interface CommandShape {
  kind: CommandKind;
  /** The same for runs of a test or check that differ only in how their output is trimmed. */
  key: string;
  /** The key without variables and launchers. */
  bareKey: string;
  /** The exit status is that of something after the test or check, as in `npm test | tail`. */
  masked: boolean;
  /** It may have changed the working tree. */
  writes: boolean;
  /** Its exit status is that of a search, which exits 1 when nothing matches. */
  endsInSearch: boolean;
  /** What each of its working steps does, such as `git commit` or `python app.py`. */
  verbs: string[];
  /** The files that it plainly writes or removes. */
  targets: string[];
  /** Those of the targets that it removes. */
  removes: string[];
  /** The files that it plainly prints or searches. */
  reads: string[];
  /** It does nothing but print those. */
  onlyPrints: boolean;
  /** Where it ran, when that is not the session's directory. */
  directory?: string;
  /** The worktree that it adds. */
  worktree?: string;
  reach?: Reach;
}

interface ShellStep {
  /** Without redirections. */
  text: string;
  bare: string;
  kind: CommandKind;
  targets: string[];
  /** The operator after it. */
  joint: string | undefined;
}

const wrappers = String.raw`do|then|else|if|while|!|rtk(?: proxy)?|sudo|time|env|command|npx|bunx|uvx|xvfb-run|cross-env|timeout \S+|coverage run|php(?= \S*bin/)|(?:uv|poetry|pipenv|pdm|hatch|pixi) run|(?:bundle|pnpm|yarn) exec|(?:python[\d.]*|py) -m`;
/** Runs a command in the container or image that it names last. */
const container =
  /^(?:docker|podman)(?:[ -]compose(?: -[fp] \S+){0,4})? (?:exec|run)(?: -[euvw] \S+| -\S+){0,12} [^-\s]\S* /;
/** What stands before a program's name: a bracket, a variable, the program's folder, or another program that starts it. */
const launcher = new RegExp(
  String.raw`^(?:[({]\s*|\w+=\S*\s+|\.[/\\]|(?:\S*[/\\])?(?:\.?bin|Scripts)[/\\]|(?:${wrappers})\s+(?:-\S+\s+)*)+`,
);
const redirection = / ?(?:\d|&)?(?:>>?|<<?-?) ?(\S+)/g;
const hereDocument = /(<<-?\s*['"]?(\w+)[^\n]*)\n[\s\S]*?(?:\n\2(?=\n|$)|$)/g;
const quotation = /(?<!\\)(?:"(?:[^"\\]|\\[\s\S])*"|'[^']*')/g;
/** What changes neither the tests that run nor their result. */
const incidental =
  /^(?:rtk(?: proxy)?|time|timeout \S+|npx|bunx) |(?<=^(?:npm|pnpm|yarn)) run(?= )|(?<=lint):fix\b| (?:--?(?:v+|q|verbose|quiet|silent|no-colou?r|no-coverage|count=1|fix|write|(?:tb|reporter)=\S+)|--)(?= |$)/g;
const rewrites = / --(?:fix|write)\b|\w:fix\b|^(?:\S+ ){1,2}(?:fmt|format)$|^gofmt -w/;
/** In a script given inline. */
const writesFile = /\bopen\([^)]*,\s*\\?['"][wa]|\.write_(?:text|bytes)\(|\bwriteFile(?:Sync)?\(/;
const printer = /^(?:cat|nl|head|tail|sed) /;
const search = /^(?:[ef]?grep|rg) /;
const leadingMove = /^\s*cd +(?:"([^"$`]+)"|'([^']+)'|([^\s"'$`;&|]+)) *(?:&&|;|\n)\s*/;
/** Stands for a space or an operator inside quotes. */
const quotedMark = "\u00B7";

function isScratch(path: string): boolean {
  return /^(?:&|\/dev\/|\/tmp\/|\/var\/folders\/|\$\{?TMPDIR)/.test(path);
}

/** The program, and its arguments without the options. */
function wordsOf(bare: string): string[] {
  return bare.split(/ +/).filter((word) => !word.startsWith("-"));
}

function verbOf({ bare }: ShellStep): string {
  const [program = "", ...operands] = wordsOf(bare.replace(/^git -C \S+/, "git"));
  const depth = /^(?:run|exec|compose|pr|issue)$/.test(operands[0] ?? "") ? 2 : 1;
  return [program.replace(/[\d.]+$/, ""), ...operands.slice(0, depth)].join(" ").slice(0, 100);
}

function removedBy({ bare, targets }: ShellStep): string[] {
  if (bare.startsWith("mv ")) return wordsOf(bare).slice(1, -1);
  return bare.startsWith("rm ") ? targets : [];
}

function readBy({ bare, kind }: ShellStep): string[] {
  if (kind !== "look") return [];
  if (printer.test(bare)) return wordsOf(bare).slice(1);
  return search.test(bare) ? wordsOf(bare).slice(2) : [];
}

function targetsOf(bare: string, kind: CommandKind): string[] {
  const [program, ...operands] = wordsOf(bare);
  if (program === "tee") return operands;
  if (kind !== "change" || program === "git" || program === "patch") return [];
  if (program === "sed" || program === "perl") return operands.filter((word) => word !== "").slice(1);
  return program === "cp" ? operands.slice(-1) : operands;
}

/** The step from its program's name on. Of what runs in a container, only tests and checks concern the tree. */
function bareOf(text: string): string {
  const bare = text
    .replace(/^command -[vV] /, "which ")
    .replace(compiled(launcher), "")
    .replace(/ ?[)}]$/, "");
  if (!container.test(bare)) return bare;
  const inside = bare.replace(container, "").replace(launcher, "");
  return ["test", "check"].includes(kindOf(inside)) ? inside : bare;
}

function stepsOf(command: string): ShellStep[] {
  const tokens = command
    .replace(hereDocument, "$1")
    .replaceAll("\\\n", " ")
    .replace(quotation, (text) => text.slice(1, -1).replace(/[\s|&;<>]/g, quotedMark))
    .trim()
    .split(/(&&|\|\|?|;|\n)/);
  return tokens.flatMap((token, index): ShellStep[] => {
    if (index % 2 === 1) return [];
    const text = token.replace(redirection, "").trim();
    const bare = bareOf(text);
    const own = kindOf(bare);
    const written = [...token.matchAll(redirection)].flatMap(
      ([all, path]) => (all.includes(">") && path) || [],
    );
    const named = [...targetsOf(bare, own), ...written];
    const targets = named.filter((path) => !isScratch(path));
    // `echo x > file` writes a file of the project's; `npm test | tee log` and `rm /tmp/x` do not.
    const isWriter = /^(?:cat|echo|printf)\b/.test(bare) || (bare.startsWith("tee ") && token.includes("<"));
    let kind = own;
    if (own === "change" && named.length > 0 && targets.length === 0) kind = "other";
    else if (isWriter && targets.length > 0) kind = "change";
    return [{ text, bare, kind, targets: kind === "change" ? targets : [], joint: tokens[index + 1] }];
  });
}

/** Each simple command of a line as it was written, from its program's name on. */
export function splitSteps(command: string): string[] {
  return cutAt(command, /(?:(?!&&)[^;\n|])+/g)
    .map((step) => step.replace(/^[&\s]+|\s+$/g, ""))
    .map((step) => step.replace(launcher, "") || step);
}

/** The matches of a pattern, for which nothing inside quotes is an operator. */
function cutAt(text: string, pattern: RegExp): string[] {
  const unquoted = text.replace(quotation, (quote) => "_".repeat(quote.length));
  return [...unquoted.matchAll(pattern)].map(({ index, 0: match }) =>
    text.slice(index, index + match.length),
  );
}

/** The commands of a line that could be run alone, each without what it is piped or redirected to. */
export function chainsOf(command: string): string[] {
  const text = command.replace(hereDocument, "$1").replace(/ *\\\n */g, " ");
  return cutAt(text, /(?:(?!&&|\|\|)[^;\n])+/g)
    .flatMap((chain) => cutAt(chain.replace(/^[&|]/, ""), /^(?:(?! (?:\||\d?>)).)+/gs))
    .map((chain) => chain.trim());
}

export function withoutMove(command: string): string {
  return command.replace(leadingMove, "");
}

/** The command with only the start of its here-documents, and with `…` for the steps that only look around. */
export function gistOf(command: string): string {
  const text = command
    .replace(
      hereDocument,
      (all, opening: string) =>
        `${opening} ${clip(oneLine(all.slice(opening.length)).replace(/[;&"']/g, " "), 120)}`,
    )
    .replace(/ *\\\n */g, " ");
  const chains = cutAt(text, /(?:(?!&&)[^;\n])+(?:&&|[;\n]|$)/g).map((each) => {
    const chain = each.trimStart();
    const { kind, reach } = describeCommand(chain);
    const isAside = (kind === "look" && !reach && !chain.startsWith("cd ")) || chain.startsWith("git add ");
    return isAside ? "… && " : chain.replace(/(?<=[&;])$/, " ");
  });
  const gist = chains
    .join("")
    .replace(/(?:… && )+/g, "… && ")
    .replace(/… && $/, "…");
  return gist === "…" ? text : gist;
}

/** A guess from the text alone: nothing is run. */
export function describeCommand(command: string, cwd?: string): CommandShape {
  const moved = leadingMove.exec(command)?.slice(1).find(Boolean);
  const directory = moved ? joinPath(cwd, moved) : cwd;
  const steps = stepsOf(command);
  const kind = precedence.find((candidate) => steps.some((step) => step.kind === candidate)) ?? "other";
  const isMove = ({ bare }: ShellStep): boolean => bare.startsWith("cd ");
  const runs = steps.filter((step) => isMove(step) || step.kind === "test" || step.kind === "check");
  const keyBy = (field: "text" | "bare"): string =>
    (cwd ? `cd ${cwd} && ` : "") +
    (kind === "test" || kind === "check"
      ? runs.map((step) => step[field].replace(incidental, "")).join(" && ")
      : command.trim());
  const hides = ({ joint, text }: ShellStep): boolean =>
    text.endsWith("&") ||
    (joint !== undefined && joint !== "&&" && !(joint === "|" && command.includes("pipefail")));
  const isPlain = (path: string): boolean => /^[^*?!$`{}()~\u00B7]+\.[a-z]\w*$/i.test(path);
  const filesOf = (pathsOf: (step: ShellStep) => string[]): string[] =>
    steps.slice(moved ? 1 : 0).some(isMove)
      ? []
      : steps
          .flatMap(pathsOf)
          .filter(isPlain)
          .map((path) => (directory ? joinPath(directory, path) : path));
  const reads = filesOf(readBy);
  const worktree = /\bworktree add (?:-[bB] \S+ |-\S+ )*([\w./~-]+)/.exec(command)?.[1];
  const reaches = steps.map((step) =>
    reachOfCommand(step.bare.slice(0, 1000).replaceAll(quotedMark, "_"), step.kind),
  );
  return {
    kind,
    key: keyBy("text"),
    bareKey: keyBy("bare"),
    masked: steps.slice(steps.findIndex((step) => step.kind === kind)).some(hides),
    writes:
      steps.some((step) => step.kind === "change" || step.kind === "revert" || rewrites.test(step.bare)) ||
      (kind === "other" && writesFile.test(command)),
    endsInSearch: search.test(steps.at(-1)?.bare ?? ""),
    verbs: steps.filter((step) => step.kind !== "look").map(verbOf),
    targets: filesOf(({ targets }) => targets),
    removes: filesOf(removedBy),
    reads,
    onlyPrints:
      reads.length > 0 &&
      steps.every((step) => isMove(step) || (step.kind === "look" && printer.test(step.bare))),
    directory,
    worktree: worktree && joinPath(directory, worktree),
    reach: reaches.includes("effect") ? "effect" : reaches.find(Boolean),
  };
}
