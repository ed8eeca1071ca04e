// Secrets on a command line. A short flag means something else in every program, so each is tied to its own.

import { anyOf, quote, re, space, toArgument, value } from "../fragments.js";
import { settingWord } from "../names.js";
import type { Candidate, Rule } from "../rule.js";
import { isSecretLiteral, isSecretWord, kindOfSetting } from "../settings.js";

function isPassword({ value, quoted }: Candidate): boolean {
  return quoted
    ? isSecretLiteral("password", value)
    : !value.startsWith("-") && isSecretWord("password", value, true);
}

/** A password that follows `flag` on a command line of one of the programs. */
function argument(programs: RegExp, flag: string): Rule {
  return {
    kind: "password",
    hint: programs,
    pattern: re`\b(?:${programs.source})\b${toArgument}${flag}${value}`,
    matchCase: true,
    accept: isPassword,
  };
}

const user = re`(?:${quote})?[\w.@$\\{}-]{0,100}`;
const readsPassword = anyOf(
  re`sudo\x20-S [^\n|]{0,200}--(?:password-stdin|with-token|passphrase-fd) (?:wrangler|gh|docker)\x20secret`,
);

export const commandRules: Rule[] = [
  {
    kind: ({ groups }) => kindOfSetting(groups.name ?? ""),
    hint: /-[\w-]{0,40}(?:pass|secret|token|key|auth|pw)/i,
    pattern: re`${settingWord}(?<=(?<![\w-])--?(?<name>[\w-]{1,60}))${space}(?!-)${value}`,
    accept: ({ value, quoted, groups: { name = "" }, after }) =>
      quoted
        ? isSecretLiteral(name, value)
        : isSecretWord(
            name,
            value,
            /^ +--?\w/.test(after) && !/^(?:and|or|flag|option)$/.test(value) && !/no-|ask-/.test(name),
          ),
  },
  argument(/mysql(?:dump|admin|sh)?|mariadb(?:-dump)?|7za?|unrar/, re`-p(?![\s=]|assword)`),
  argument(
    /(?:docker|podman|az|oc|cf|registry|buildah|skopeo) login|mongo(?:sh|dump|restore|export|import)?/,
    "-p[ =]",
  ),
  argument(/sshpass/, re`(?<=sshpass )-p ?`),
  argument(/redis-cli|valkey-cli/, "-a "),
  argument(/sqlcmd|bcp|mosquitto_[ps]ub|ipmitool|zip|unzip/, "-P "),
  argument(/ldap(?:search|add|modify|delete|whoami)|security add-generic-password/, "-w "),
  argument(/ssh-keygen/, "-[NP] "),
  argument(/openssl/, "(?:pass:|-k )"),
  argument(
    /curl|https?(?= )|xh/,
    re`(?:-[a-zA-Z]{0,4}[uUa] ?|--(?:proxy-)?user[ =]|--auth[ =])${user}:(?!//)`,
  ),
  argument(/smbclient/, re`-U ?${user}%`),
  argument(
    /htpasswd/,
    re`-[a-zA-Z]{0,4}(?:nb[a-zA-Z]{0,4}|b[a-zA-Z]{0,4}n[a-zA-Z]{0,4}|b[a-zA-Z]{0,4} \S{1,200}) \S{1,100} `,
  ),
  argument(/ConvertTo-SecureString/, re`(?:-String )?(?=${quote})`),
  {
    kind: "password",
    hint: /sudo -S|-stdin|with-token|passphrase-fd|chpasswd| secret /,
    pattern: re`\b(?:echo|printf)(?: -n)?${space}(?:(?:${quote})?\w{1,32}:(?=\S{1,200} ?\| ?(?:sudo )?chpasswd))?${value}(?:${quote})? ?\| ?(?:${readsPassword}|(?:sudo )?chpasswd)`,
    matchCase: true,
    accept: isPassword,
  },
];
