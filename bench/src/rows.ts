import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Host } from "@baton-handoff/test-support/transcripts";
import {
  draft,
  fillContext,
  fillStore,
  megabyte,
  ordinaryText,
  recordedSession,
  redactionTexts,
  repeatedText,
  scriptedSession,
  writeFiles,
} from "./inputs.js";
import { fillEveryHost } from "./many-sessions.js";
import type { Job } from "./measure.js";
import { cli, scriptPath, type User } from "./user.js";

export interface Row {
  work: string;
  baseline: string;
  /** The highest ratio of the two that is acceptable. */
  target?: number;
  maxMemoryMiB?: number;
  runs: number;
  /** Writes the inputs. */
  prepare(user: User): [work: Job, baseline: Job];
}

const hosts: Readonly<Record<Host, string>> = { claude: "Claude Code", codex: "Codex" };
const emptyNode: Job = { command: [process.execPath, "-e", "0"] };
const againstNode = { baseline: "`node -e 0`", runs: 21 };

function baton(prints: RegExp, ...args: string[]): Job {
  return { command: [process.execPath, cli, ...args], prints };
}

function script(name: string, path: string): Job {
  return { command: [process.execPath, scriptPath(name), path] };
}

function capture(path: string): Job {
  return baton(/^Saved /, "capture", path);
}

function verify(user: User): Job {
  return baton(/^HANDOFF VERIFIED/, "verify", user.save("create", user.write("../draft.md", draft)));
}

function hook(user: User, host: Host, event: string): Job {
  const transcript_path = scriptedSession(user, host, 100 * megabyte);
  fillContext(transcript_path, host);
  const call = { tool_name: "Bash", tool_use_id: "call", tool_input: { command: "npm test" } };
  const fields = { hook_event_name: event, cwd: user.cwd, transcript_path, prompt: "Go on.", ...call };
  const payload = { ...fields, context_window: { context_window_size: 200_000 } };
  return {
    command: [process.execPath, join(cli, "../hook.cjs"), host],
    // A session is warned only once.
    input: () => JSON.stringify({ ...payload, session_id: randomUUID() }),
    prints: /is due/,
  };
}

function hostRows(host: Host, label: string): Row[] {
  const largeCapture = (kind: string, write: typeof recordedSession): Row => ({
    work: `\`capture\` of 100 MB, ${label}, ${kind}`,
    baseline: "parse every line",
    target: 2,
    runs: 7,
    prepare(user) {
      const path = write(user, host, 100 * megabyte);
      return [capture(path), script("parse-lines", path)];
    },
  });
  return [
    ...Object.entries({ prompt: "UserPromptSubmit", tool: "PostToolUse" }).map(
      ([kind, event]): Row => ({
        work: `${kind} hook that warns, 100 MB, ${label}`,
        ...againstNode,
        target: 1.5,
        prepare: (user) => [hook(user, host, event), emptyNode],
      }),
    ),
    {
      work: `\`capture\` of 1 MB, ${label}`,
      ...againstNode,
      target: 8,
      prepare: (user) => [capture(scriptedSession(user, host, megabyte)), emptyNode],
    },
    largeCapture("scripted", scriptedSession),
    largeCapture("recorded", recordedSession),
    {
      work: `\`capture\` of 1 GB, ${label}`,
      baseline: "`capture` of 100 MB",
      target: 12,
      maxMemoryMiB: 200,
      runs: 3,
      prepare: (user) => [
        capture(scriptedSession(user, host, 1000 * megabyte)),
        capture(scriptedSession(user, host, 100 * megabyte, 1)),
      ],
    },
    ...[["sessions"], ["sessions", "--json"]].map(
      (words): Row => ({
        work: `\`${words.join(" ")}\` among 1,000, ${label}`,
        ...againstNode,
        target: 10,
        prepare(user) {
          for (let number = 0; number < 1000; number++) scriptedSession(user, host, 100_000, number);
          return [baton(/fix the 409 case/, ...words), emptyNode];
        },
      }),
    ),
  ];
}

const commandRows: Row[] = [
  {
    work: "`sessions` among 1,000 in each of nine hosts",
    ...againstNode,
    target: 20,
    prepare(user) {
      fillEveryHost(user, 1000);
      return [baton(/usage limit/, "sessions"), emptyNode];
    },
  },
  {
    work: "`convert`",
    ...againstNode,
    target: 5,
    prepare(user) {
      const handoff = user.save("capture", scriptedSession(user, "claude", megabyte));
      return [baton(/fix the 409 case/, "convert", handoff, "--to", "codex"), emptyNode];
    },
  },
  {
    work: "`create`",
    ...againstNode,
    target: 5,
    prepare: (user) => [baton(/^Saved /, "create", user.write("../draft.md", draft)), emptyNode],
  },
  { work: "`verify`", ...againstNode, target: 5, prepare: (user) => [verify(user), emptyNode] },
  {
    work: "`verify`, 50,000 tracked files",
    baseline: "`git status`",
    runs: 7,
    prepare(user) {
      writeFiles(user, "lib", 50_000);
      user.commit();
      user.write("src/mod_1.ts", "export const c = 1;\n");
      return [verify(user), { command: ["git", "status"] }];
    },
  },
  {
    work: "`verify`, 50,000 untracked files",
    baseline: "`git status -uall`",
    runs: 7,
    prepare(user) {
      writeFiles(user, "vendor", 50_000);
      return [verify(user), { command: ["git", "status", "-uall"] }];
    },
  },
  {
    work: "`create --all-files`, a patch of 2,000 files",
    ...againstNode,
    runs: 7,
    prepare(user) {
      writeFiles(user, "generated", 2000);
      return [
        baton(/a patch of 2,003 files/, "create", user.write("../draft.md", draft), "--all-files"),
        emptyNode,
      ];
    },
  },
  ...Object.entries({ "100 match": "refunds", "all match": "charges" }).map(
    ([kind, word]): Row => ({
      work: `\`search\` in 10,000 handoffs, ${kind}`,
      baseline: "read each first 4 kB",
      target: 2.5,
      runs: 11,
      prepare(user) {
        fillStore(user, 10_000);
        return [baton(/in title/, "search", word), script("read-heads", user.store)];
      },
    }),
  ),
  {
    work: "`list` among 10,000 handoffs",
    baseline: "read each first 4 kB",
    runs: 11,
    prepare(user) {
      fillStore(user, 10_000);
      return [baton(/Charges/, "list", "--all"), script("read-heads", user.store)];
    },
  },
  {
    work: "`redact` of 10 MB",
    ...againstNode,
    target: 40,
    runs: 7,
    prepare: (user) => [baton(/./, "redact", repeatedText(user, ordinaryText(), 10 * megabyte)), emptyNode],
  },
  ...Object.entries(redactionTexts).map(
    ([kind, text]): Row => ({
      work: `\`redact\` of 10 MB, ${kind}`,
      baseline: "`redact` of 1 MB",
      target: 12,
      runs: 5,
      prepare(user) {
        const redact = (bytes: number): Job => baton(/./, "redact", repeatedText(user, text(), bytes));
        return [redact(10 * megabyte), redact(megabyte)];
      },
    }),
  ),
];

export const rows: readonly Row[] = [
  ...Object.entries(hosts).flatMap(([host, label]) => hostRows(host as Host, label)),
  ...commandRows,
];
