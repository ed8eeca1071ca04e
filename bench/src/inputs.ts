import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { plantSession } from "@baton-handoff/test-support/planted-session";
import type { Host } from "@baton-handoff/test-support/transcripts";
import { checkout, type User } from "./user.js";

export const megabyte = 1_000_000;

export const draft = `# Coupon codes

## Goal
Add coupon codes to the cart, because the shop has a sale next week.

## Constraints
Do not change the price table.

## Done
- \`lookup()\` in src/late_retry.ts finds a code.

## Next action
Run \`npm test\`, then upper-case the code in lookup().
`;

/** A scripted session, mostly tool output, with a prompt every 70 kB. Returns its path. */
export function scriptedSession({ home, cwd }: User, host: Host, bytes: number, number = 0): string {
  return plantSession(host, { home, cwd, bytes, number }).path;
}

function recordedLines(host: Host): string {
  const folder = join(checkout, "fixtures/sessions", host, "usage-limit");
  return readFileSync(
    join(folder, readdirSync(folder).find((name) => name.endsWith(".jsonl")) ?? ""),
    "utf8",
  );
}

/** A session that the real host wrote, over and over under new ids: many more, and smaller, records. */
export function recordedSession(user: User, host: Host, bytes: number): string {
  const recorded = recordedLines(host).replace(/\/home\/dev\/\w+/g, user.cwd);
  const turn = host === "codex" ? recorded.slice(recorded.indexOf("\n") + 1) : recorded;
  const path = user.write(join(user.home, "recorded.jsonl"), recorded);
  const lastId = (text: string): string =>
    text
      .match(/"uuid":"[^"]+"/g)
      ?.at(-1)
      ?.slice('"uuid":'.length) ?? "";
  let previous = recorded;
  for (let copy = 1; copy * turn.length < bytes; copy++) {
    previous = turn
      .replace(/("(?:uuid|parentUuid)":")\w{8}/g, `$1${copy.toString(16).padStart(8, "0")}`)
      .replace('"parentUuid":null', `"parentUuid":${lastId(previous)}`)
      .replace(/"((?:toolu_|call_|exec-)[\w-]+)"(?!:)/g, `"$1-${copy}"`);
    appendFileSync(path, previous);
  }
  return path;
}

/** Ends a transcript with an answer that leaves the context three quarters full. */
export function fillContext(path: string, host: Host): void {
  const usage = { input_tokens: 150_000, output_tokens: 0, total_tokens: 150_000 };
  const info = { last_token_usage: usage, model_context_window: 200_000 };
  const record =
    host === "claude"
      ? { type: "assistant", message: { usage } }
      : { type: "event_msg", payload: { type: "token_count", info } };
  appendFileSync(path, `${JSON.stringify(record)}\n`);
}

/** Fills the store with copies of one capture, in 50 projects. One title in a hundred is about refunds. */
export function fillStore(user: User, count: number): void {
  const captured = readFileSync(user.save("capture", scriptedSession(user, "claude", megabyte)), "utf8");
  for (let number = 1; number < count; number++) {
    const title = `Charges, step ${number}${number % 100 === 0 ? ": refunds" : ""}`;
    const createdAt = new Date(Date.UTC(2026, 0, 1) + number * 1_800_000).toISOString();
    const text = captured
      .replace(/^title: .*/m, `title: "${title}"`)
      .replace(/^baton_session: .*/m, `baton_session: "session-${number}"`)
      .replace(/^created_at: .*/m, `created_at: "${createdAt}"`);
    user.write(join(user.store, `project-${number % 50}`, `step-${number}.md`), text);
  }
}

/** Writes small files, a hundred to a folder. */
export function writeFiles(user: User, folder: string, count: number): void {
  for (let number = 0; number < count; number++) {
    user.write(`${folder}/part-${Math.floor(number / 100)}/file-${number}.js`, `export default ${number};\n`);
  }
}

export function ordinaryText(): string {
  return recordedLines("claude") + recordedLines("codex");
}

/** What `redact` is timed on: real tool output, and the starts of secrets that never end. */
export const redactionTexts: Readonly<Record<string, () => string>> = {
  ordinary: ordinaryText,
  repetitive: () => 'password="a://a:-----BEGIN Bearer --token eyJ.',
};

export function repeatedText(user: User, text: string, bytes: number): string {
  const path = join(user.cwd, `${bytes}.txt`);
  writeFileSync(path, text.repeat(Math.ceil(bytes / text.length)).slice(0, bytes));
  return path;
}
