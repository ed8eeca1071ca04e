import { revealSeparators } from "./escapes.js";
import { marker } from "./rule.js";

const address =
  /@(?<=(?<![\w.%+-])(?<local>[\w.%+-]{1,64})@)(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}(?![\w-]|\.\w)/gi;

/** `logo@2x.png`, `react@18.2.0.patch` and `getty@tty1.service` are files. */
const fileName =
  /@\d(?:x\.|\d{0,3}\.\d)|\.(?:png|jpe?g|svg|webp|gif|[cm]?[jt]sx?|json|css|html|ya?ml|txt|log|tgz|patch|service|socket|timer)$/i;

function locate(text: string): { email: string; start: number }[] {
  if (!text.includes("@")) return [];
  const shown = revealSeparators(text);
  return [...shown.matchAll(address)].flatMap(({ 0: domain, index, groups }) => {
    // A diff's `+` or `-` is not part of the address.
    const local = (groups?.local ?? "").replace(/^[.%+-]+/, "");
    const start = index - local.length;
    const email = local + domain;
    const before = shown.slice(Math.max(0, start - 120), start);
    const after = shown.slice(index + domain.length, index + domain.length + 2);
    const isLogin =
      local === "git" ||
      /^:[\w~/]/.test(after) ||
      /:\/\/[^\s/]*$|\b(?:ssh|sftp|mosh)(?: -\w(?: [^\s-]\S*)?)* $/.test(before);
    return local === "" || isLogin || fileName.test(email) ? [] : [{ email, start }];
  });
}

/** The distinct e-mail addresses in a text. Git remotes, SSH logins and file names are not addresses. */
export function findEmails(text: string): string[] {
  return [...new Set(locate(text).map(({ email }) => email))];
}

/** Replaces each e-mail address with `<REDACTED>`, except those in `keep`, whatever their case. */
export function removeEmails(text: string, keep: ReadonlySet<string> = new Set()): string {
  const found = locate(text);
  if (found.length === 0) return text;
  const kept = new Set([...keep].map((email) => email.toLowerCase()));
  let result = "";
  let position = 0;
  for (const { email, start } of found) {
    if (kept.has(email.toLowerCase())) continue;
    result += text.slice(position, start) + marker;
    position = start + email.length;
  }
  return result + text.slice(position);
}
