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
  /** The files that it plainly writes or removes. */
  targets: string[];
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

const launcher =
  /^(?:[({]\s*|\w+=\S*\s+|(?:sudo|time|env|command|npx|bunx|timeout \S+|(?:uv|poetry|pipenv) run|(?:bundle|pnpm|yarn) exec|python[\d.]* -m)\s+(?:-\S+\s+)*)+/;
const redirection = / ?(?:\d|&)?(?:>>?|<<?-?) ?(\S+)/g;
/** Stands for a space or an operator inside quotes. */
const quotedMark = "\u00B7";

function isScratch(path: string): boolean {
  return /^(?:&|\/dev\/|\/tmp\/|\/var\/folders\/|\$\{?TMPDIR)/.test(path);
}

function targetsOf(bare: string, kind: CommandKind): string[] {
  const [program, ...words] = bare.split(/ +/);
  const operands = words.filter((word) => !word.startsWith("-"));
  if (program === "tee") return operands;
  if (kind !== "change" || program === "git" || program === "patch") return [];
  if (program === "sed" || program === "perl") return operands.filter((word) => word !== "").slice(1);
  return program === "cp" ? operands.slice(-1) : operands;
}

function stepsOf(command: string): Step[] {
  const tokens = command
    .replace(/(<<-?\s*['"]?(\w+)[^\n]*)\n[\s\S]*?(?:\n\2(?=\n|$)|$)/g, "$1")
    .replaceAll("\\\n", " ")
    .replace(/"(?:[^"\\]|\\.)*"|'[^']*'/g, (text) => text.slice(1, -1).replace(/[\s|&;<>]/g, quotedMark))
    .trim()
    .split(/(&&|\|\|?|;|\n)/);
  return tokens.flatMap((token, index): Step[] => {
    if (index % 2 === 1) return [];
    const text = token.replace(redirection, "").trim();
    const bare = text
      .replace(launcher, "")
      .replace(/^(?:\.\/|\S*\/\.?bin\/)/, "")
      .replace(/ ?[)}]$/, "");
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

/** A guess from the text alone: nothing is run, and a here-document's body is not read. */
export function describeCommand(command: string): CommandShape {
  const steps = stepsOf(command);
  const kind = precedence.find((candidate) => steps.some((step) => step.kind === candidate)) ?? "other";
  const isMove = ({ bare }: Step): boolean => bare.startsWith("cd ");
  const runs = steps.filter((step) => isMove(step) || step.kind === "test" || step.kind === "check");
  const keyBy = (field: "text" | "bare"): string =>
    kind === "test" || kind === "check" ? runs.map((step) => step[field]).join(" && ") : command.trim();
  const hides = ({ joint, text }: Step): boolean =>
    text.endsWith("&") ||
    (joint !== undefined && joint !== "&&" && !(joint === "|" && command.includes("pipefail")));
  const isPlain = (path: string): boolean => /^[^*?$`{}~\u00B7]+\.\w+$/.test(path);
  return {
    kind,
    key: keyBy("text"),
    bareKey: keyBy("bare"),
    masked: steps.slice(steps.findIndex((step) => step.kind === kind)).some(hides),
    writes: steps.some(
      (step) => step.kind === "change" || step.kind === "revert" || / --(?:fix|write)\b/.test(step.text),
    ),
    targets: steps.some(isMove) ? [] : steps.flatMap(({ targets }) => targets).filter(isPlain),
  };
}
