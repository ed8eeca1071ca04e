// Redaction knows a secret by its shape, which a hex dump or base64 destroys. So whatever was printed from a
// file of secrets is withheld whole.

import type { SessionCall } from "../../adapter/sessions.js";
import { compiled } from "../../system/index.js";
import { splitSteps } from "./shell.js";

export const withheld = "<REDACTED> (may be from a secrets file)";

const secretsFile = new RegExp(
  `(?:^|[/\\\\])(?:${[
    String.raw`\.env(?:rc|[.*-][\w.*-]*)?|(?!process\.|\w*\.?meta\.|os\.|this\.)[\w*-]{2,}\.env|\.dev\.vars`,
    String.raw`[._]netrc|\.npmrc|\.pypirc|\.pgpass|\.my\.cnf|\.htpasswd|\.git-credentials|\.vault-token`,
    String.raw`id_(?:rsa|dsa|ecdsa|ed25519)|[\w.*-]+\.(?:pem|p12|pfx|jks|keystore|tfvars|tfstate)`,
    String.raw`[\w.-]*(?:private|secret|server|client|master|signing|tls|ssl|api)[\w.-]*\.key`,
    String.raw`\.?(?:[\w-]+[._-])?(?:secrets?|credentials)\.(?:json|ya?ml|toml|ini|txt|properties)|\.secrets?`,
    String.raw`auth\.json|service[_-]?account[\w-]*\.json|kubeconfig`,
    String.raw`\.aws/credentials|\.kube/config|\.docker/config\.json|gh/hosts\.yml|run/secrets/[\w.*-]+|proc/\w+/environ`,
  ].join("|")})$`,
  "i",
);
const template = /[.-](?:example|sample|template|dist|defaults)\b/i;
/** Every name above holds one of these, and most commands hold none. */
const hint =
  /env|\.vars|netrc|npmrc|pypirc|pass|\.cnf|credential|token|id_|\.p[e1f]|jks|key|\.tf|secret|auth\.|account|kube|\.docker|hosts\./i;
const separators = /[\s"'`=<>|;&(),@:[\]]+/;

/** Steps that name a file without printing it. */
const handles =
  /^(?:ls|stat|test|\[\[?|rm|touch|chmod|cp|mv|ln|wc|git (?:add|rm|commit|status|check-ignore|ls-files)|gh (?:pr|issue)|(?:echo|printf) [^$`]*$)(?: |$)/;
/** Steps that put a file's values in the environment, and steps that could print them from there. */
const loads = /^(?:source|\.|export|dotenvx?|direnv) |--env-file\b/;
const printsVariables =
  /(?:^|\s)(?:(?:echo|printf) .*\$|(?:printenv|base64|xxd|od|hexdump)\b|(?:env|set|export -p)$|(?:node|python[\d.]*|ruby|perl) -[cep]?\s|config$)/;
/** A search's match, or a diff's header, with the file that it is from. */
const attributed = /^(?:diff --git \S+ (\S+)|([^\s:]{1,200}?)(?::|-\d+-))/;

/** Knows the files that hold secrets, by their usual names and by the copies that a session made of them. */
export class SecretFiles {
  private readonly copies = new Set<string>();

  holds(path: string): boolean {
    if (this.copies.has(path)) return true;
    return path.length < 300 && hint.test(path) && compiled(secretsFile).test(path) && !template.test(path);
  }

  /** What may be shown of a command's output. Call it for each command, in order. */
  outputOfCommand(command: string, output: string): string {
    const steps = this.isNamedIn(command) ? splitSteps(command) : [];
    const naming = steps.filter((step) => this.isNamedIn(step));
    for (const step of naming) this.noteCopy(step, command);
    const prints = naming.some((step) =>
      loads.test(step) ? steps.some((each) => printsVariables.test(each)) : !handles.test(step),
    );
    if (prints) return output.trim() === "" ? "" : withheld;
    return /\b(?:[ef]?grep|rg|ag|git)\b/.test(command) ? this.withoutMatches(output) : output;
  }

  /** What may be shown of any other tool's output. */
  outputOfCall({ input, output, kind }: SessionCall): string {
    if (kind === "subagent") return output;
    if (this.isInputOf(input)) return withheld;
    return kind === "search" ? this.withoutMatches(output) : output;
  }

  isInputOf(input: SessionCall["input"]): boolean {
    return Object.values(input)
      .flat()
      .some((value) => typeof value === "string" && this.holds(value));
  }

  private isNamedIn(text: string): boolean {
    if (this.copies.size === 0 && !hint.test(text)) return false;
    return text.split(separators).some((word) => this.holds(word));
  }

  private noteCopy(step: string, command: string): void {
    const copied = /^(?:cp|mv|ln) .* (\S+)$/.exec(step)?.[1];
    const redirected =
      handles.test(step) || loads.test(step) ? undefined : /[^\d&]> ?([\w./~-]+)/.exec(command)?.[1];
    const copy = copied ?? redirected;
    if (copy && /\w$/.test(copy) && !copy.startsWith("/dev/") && this.copies.size < 100)
      this.copies.add(copy);
  }

  /** A search or a diff over many files may pass through one of secrets. */
  private withoutMatches(output: string): string {
    if (!hint.test(output)) return output;
    let inDiff = false;
    const lines = output.split("\n").flatMap((line) => {
      const [, diffed, matched] = attributed.exec(line) ?? [];
      if (diffed) inDiff = this.holds(diffed);
      if (inDiff) return diffed ? `${diffed}: ${withheld}` : [];
      return matched && this.holds(matched) ? `${matched}: ${withheld}` : line;
    });
    return lines.join("\n");
  }
}
