// Secrets on a command line. A short flag means something else in every program, so each is tied to its own.

import { anyOf, quote, re, space, toArgument, value } from "../fragments.js";
import { settingWord } from "../names.js";
import type { Candidate, Rule } from "../rule.js";
import { isSecretInEnvironment, isSecretLiteral, isSecretWord, kindOfSetting } from "../settings.js";
import { keywordStarts } from "../starts.js";

function isPassword({ value, quoted }: Candidate): boolean {
  if (quoted) return isSecretLiteral("password", value);
  if (value.startsWith("-")) return false;
  return isSecretInEnvironment("password", value) || isSecretWord("password", value, true);
}

function isSecretOption({ value, quoted, groups: { name = "" }, before, after }: Candidate): boolean {
  if (/^(?:no|ask|prompt|with|show|use|skip|reset|generate)-/.test(name)) return false;
  if (quoted) return isSecretLiteral(name, value);
  // Beside another option, a plain word is an argument and not the rest of a sentence.
  const isInCommand = /^ +--?\w/.test(after) || / --?(?:u|user|username) \S+ +\S+ +$/.test(before);
  return isSecretWord(name, value, isInCommand && !/^(?:flags?|options?|with|then|plus|versus)$/.test(value));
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
    starts: keywordStarts,
    pattern: re`${settingWord}(?<=(?<![\w-])--?(?<name>[\w-]{1,60}))(?:${space}|${quote},\s{0,40}(?=${quote}))(?!(?:${quote})?-)${value}`,
    accept: isSecretOption,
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
