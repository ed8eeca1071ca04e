import { type CommandKind, kindOf, precedence } from "./command-kinds.js";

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
  /** The files that it plainly prints. */
  reads: string[];
}

interface Step {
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
const quotation = /"(?:[^"\\]|\\.)*"|'[^']*'/g;
/** What changes neither the tests that run nor their result. */
const incidental =
  /^(?:rtk(?: proxy)?|time|timeout \S+|npx|bunx) |(?<=^(?:npm|pnpm|yarn)) run(?= )|(?<=lint):fix\b| (?:--?(?:v+|q|verbose|quiet|silent|no-colou?r|no-coverage|count=1|fix|write|(?:tb|reporter)=\S+)|--)(?= |$)/g;
const rewrites = / --(?:fix|write)\b|\w:fix\b|^(?:\S+ ){1,2}(?:fmt|format)$|^gofmt -w/;
/** In a script given inline. */
const writesFile = /\bopen\([^)]*,\s*\\?['"][wa]|\.write_(?:text|bytes)\(|\bwriteFile(?:Sync)?\(/;
/** Stands for a space or an operator inside quotes. */
const quotedMark = "\u00B7";

function isScratch(path: string): boolean {
  return /^(?:&|\/dev\/|\/tmp\/|\/var\/folders\/|\$\{?TMPDIR)/.test(path);
}

/** The program, and its arguments without the options. */
function wordsOf(bare: string): string[] {
  return bare.split(/ +/).filter((word) => !word.startsWith("-"));
}

function verbOf({ bare }: Step): string {
  const [program = "", ...operands] = wordsOf(bare.replace(/^git -C \S+/, "git"));
  const depth = /^(?:run|exec|compose|pr|issue)$/.test(operands[0] ?? "") ? 2 : 1;
  return [program.replace(/[\d.]+$/, ""), ...operands.slice(0, depth)].join(" ").slice(0, 100);
}

function removedBy({ bare, targets }: Step): string[] {
  if (bare.startsWith("mv ")) return wordsOf(bare).slice(1, -1);
  return bare.startsWith("rm ") ? targets : [];
}

function readBy({ bare, kind }: Step): string[] {
  return kind === "look" && /^(?:cat|nl|head|tail|sed) /.test(bare) ? wordsOf(bare).slice(1) : [];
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
  const bare = text.replace(launcher, "").replace(/ ?[)}]$/, "");
  if (!container.test(bare)) return bare;
  const inside = bare.replace(container, "").replace(launcher, "");
  return ["test", "check"].includes(kindOf(inside)) ? inside : bare;
}

function stepsOf(command: string): Step[] {
  const tokens = command
    .replace(hereDocument, "$1")
    .replaceAll("\\\n", " ")
    .replace(quotation, (text) => text.slice(1, -1).replace(/[\s|&;<>]/g, quotedMark))
    .trim()
    .split(/(&&|\|\|?|;|\n)/);
  return tokens.flatMap((token, index): Step[] => {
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

/** The command without its here-documents, and with `…` for the steps that only look around. */
export function gistOf(command: string): string {
  const text = command.replace(hereDocument, "$1 …").replaceAll("\\\n", " ");
  const unquoted = text.replace(quotation, (quote) => "_".repeat(quote.length));
  const chains = [...unquoted.matchAll(/(?:(?!&&)[^;\n])+(?:&&|[;\n]|$)/g)].map((match) => {
    const chain = text.slice(match.index, match.index + match[0].length).trimStart();
    const isLook = describeCommand(chain).kind === "look" && !chain.startsWith("cd ");
    const isAside = isLook || chain.startsWith("git add ");
    return isAside ? "… && " : chain.replace(/(?<=[&;])$/, " ");
  });
  const gist = chains
    .join("")
    .replace(/(?:… && )+/g, "… && ")
    .replace(/… && $/, "…");
  return gist === "…" ? text : gist;
}

/** A guess from the text alone: nothing is run. */
export function describeCommand(command: string): CommandShape {
  const steps = stepsOf(command);
  const kind = precedence.find((candidate) => steps.some((step) => step.kind === candidate)) ?? "other";
  const isMove = ({ bare }: Step): boolean => bare.startsWith("cd ");
  const runs = steps.filter((step) => isMove(step) || step.kind === "test" || step.kind === "check");
  const keyBy = (field: "text" | "bare"): string =>
    kind === "test" || kind === "check"
      ? runs.map((step) => step[field].replace(incidental, "")).join(" && ")
      : command.trim();
  const hides = ({ joint, text }: Step): boolean =>
    text.endsWith("&") ||
    (joint !== undefined && joint !== "&&" && !(joint === "|" && command.includes("pipefail")));
  const isPlain = (path: string): boolean => /^[^*?$`{}()~\u00B7]+\.\w+$/.test(path);
  const filesOf = (pathsOf: (step: Step) => string[]): string[] =>
    steps.some(isMove) ? [] : steps.flatMap(pathsOf).filter(isPlain);
  return {
    kind,
    key: keyBy("text"),
    bareKey: keyBy("bare"),
    masked: steps.slice(steps.findIndex((step) => step.kind === kind)).some(hides),
    writes:
      steps.some((step) => step.kind === "change" || step.kind === "revert" || rewrites.test(step.bare)) ||
      (kind === "other" && writesFile.test(command)),
    endsInSearch: steps.at(-2)?.joint === "|" && /^(?:[ef]?grep|rg) /.test(steps.at(-1)?.bare ?? ""),
    verbs: steps.filter((step) => step.kind !== "look").map(verbOf),
    targets: filesOf(({ targets }) => targets),
    removes: filesOf(removedBy),
    reads: filesOf(readBy).filter((path) => !isScratch(path)),
  };
}
