import { compiled } from "../system/index.js";
import { anyOf, re } from "./fragments.js";

/** "Password", as people write it in sentences and as keys. */
export const passwordWord = anyOf(re`
  pass[\x20_-]?(?:word|phrase|code) passwd passwrd pswd passwort kennwort mot\x20de\x20passe mdp contraseña contrasena senha palavra-passe
  wachtwoord hasło heslo lösenord adgangskode passord salasana jelszó şifre parola kata\x20sandi mật\x20khẩu
  пароль 密码 密碼 口令 パスワード 비밀번호 패스워드 비번 암호
`);

/** Words that always name a key or a token. */
export const tokenWord = anyOf(re`
  token secret credentials? (?:api|access|private|licen[cs]e|admin|master|signing|encryption)[\x20-]?key
  api-schlüssel jeton clé\x20(?:d')?api clave\x20(?:de\x20)?api chave\x20(?:d[ae]\x20)?api chiave\x20api
  токен 密钥 秘钥 密鑰 金鑰 令牌 トークン APIキー 토큰 API\x20?키
`);

/** Any word that can end the name of a secret setting. `nameStrength` decides whether it does. */
export const settingWord = anyOf(re`
  ${passwordWord} pass pwd? psk pin secret token key auth(?:orization)? cred(?:ential)?s? mnemonic seed
  session sid cookie signature salt pepper pat jwt bearer dsn webhook
`);

/**
 * How much a name says about its value.
 * `password` and `secret`: any literal is one. `token`: unless it is a word, since parsers have tokens too.
 * `weak`: only if it is random and not a hash.
 */
export type Strength = "password" | "secret" | "token" | "weak";

const harmless =
  / (?:ids?|name|file|path|dir|url|uri|endpoint|type|hash|digest|sha\d*|fingerprint|checksum|commit|ref|arn|version|length|size|count|limit|ttl|expiry|prefix|header|field|address|mint|contract)$|(?:^| )(?:pub|public|publishable|site|cache|idempotency|primary|foreign|partition|sort|dedupe?|object|host|page|next|continuation|cursor|sync) ?(?:key|token)$/;
const qualifier =
  /(?: (?:\d{1,3}|v \d|prod|production|dev|staging|test|live|local|old|new|value|data|base|b 64|base 64|hex|plain|str|string|confirm|confirmation)){1,2}$/;

const strengths: [Strength, RegExp][] = [
  [
    "password",
    /(?:password|passwr?d|pswd|pass ?phrase|passcode|passwort|kennwort|contrase[nñ]a|senha|mnemonic|(?:seed|recovery) phrase|(?:^| )psk|. (?:pwd|pw)|(?:db|database|smtp|mail|email|ftp|ssh|admin|root|user|redis|mysql|pg|mongo|postgres|proxy|auth|store|key|default|wifi|become|login) ?pass)$/,
  ],
  [
    "secret",
    /(?:secret|(?:api|access|secret|private|account|app|application|auth|authentication|client|master|admin|signing|encryption|license|subscription|service|role|shared|consumer|deploy|session|hmac|jwt|aes|functions) ?key|(?:api|access|auth|refresh|bearer|bot|private|session|security) ?token)$/,
  ],
  [
    "token",
    /(?:token|(?:^| )(?:auth|authorization|credentials?|creds|pass|pwd?|pat|jwt|bearer|pepper|salt))$/,
  ],
  ["weak", /(?:^| )(?:key|secret|token|password|session|sid|cookie|webhook)(?: |$)/],
];

function judgeName(name: string): Strength | undefined {
  const words = name
    .replace(/([a-z])(?=[A-Z])|([a-zA-Z])(?=\d)/g, "$1$2 ")
    .replace(/[\s_.:/-]+/g, " ")
    .trim()
    .toLowerCase()
    .replace(qualifier, "");
  if (compiled(harmless).test(words)) return undefined;
  // In an environment, `STRIPE_KEY` and `NAS_PASS` are seldom anything else.
  if (/^[A-Z\d_]{2,80}_KEY$/.test(name)) return /secret|api|access/.test(words) ? "secret" : "token";
  if (/^[A-Z\d_]{2,80}_(?:PASS|PIN)$/.test(name)) return "password";
  return strengths.find(([, pattern]) => compiled(pattern).test(words))?.[0];
}

const maxJudged = 10_000;
const judged = new Map<string, Strength | undefined>();

/** Judges a setting's name in any spelling: `DB_PASSWORD`, `apiKey`, `x-auth-token`. */
export function nameStrength(name: string): Strength | undefined {
  if (judged.size > maxJudged) judged.clear();
  if (!judged.has(name)) judged.set(name, judgeName(name));
  return judged.get(name);
}
