// A program written against the types of commit c17b5cd. It is compiled, never run, and never edited.
import { claudeAdapter } from "@baton-handoff/adapter-claude";
import { codexAdapter } from "@baton-handoff/adapter-codex";
import { gsdAdapter } from "@baton-handoff/adapter-gsd";
import { octopusAdapter } from "@baton-handoff/adapter-octopus";
import { type ConformanceOptions, runConformance } from "@baton-handoff/conformance";
import {
  type Adapter,
  BatonError,
  type CommandOutcome,
  type ErrorCode,
  type GoalStatus,
  type Handoff,
  type HookEvent,
  type Hooks,
  type Installer,
  type InstallRequest,
  type InstallStep,
  type Launcher,
  type Role,
  type SessionEnding,
  type SessionEvent,
  type Sessions,
  type Status,
  type Task,
} from "@baton-handoff/core";
import { redactHandoff, redactText } from "@baton-handoff/core/redaction";
import { serve } from "@baton-handoff/mcp";
import {
  type Baton,
  type BatonOptions,
  createBaton,
  type Hit,
  type Passed,
  type PassOptions,
  type SessionSummary,
  type Verdict,
  type Verification,
} from "@baton-handoff/operations";

/** Compiles only for a list of exactly the union's members, as an exhaustive `switch` does. */
function allOf<Union>() {
  return <const List extends readonly Union[]>(
    list: List & ([Union] extends [List[number]] ? unknown : never),
  ): List => list;
}

export const unions = [
  allOf<SessionEvent["type"]>()([
    "user",
    "agent",
    "command",
    "file",
    "tasks",
    "plan",
    "skill",
    "instructions",
    "compaction",
    "handoff",
  ]),
  allOf<Extract<SessionEvent, { type: "user" }>["via"]>()([
    undefined,
    "answer",
    "rejection",
    "plan-approval",
  ]),
  allOf<Extract<SessionEvent, { type: "file" }>["action"]>()([
    "read",
    "created",
    "edited",
    "deleted",
    "declined",
  ]),
  allOf<SessionEnding>()(["finished", "usage-limit", "context-full", "error", "interrupted", "mid-turn"]),
  allOf<CommandOutcome>()(["passed", "failed", "declined", "running", "unknown"]),
  allOf<Task["status"]>()(["open", "active", "done"]),
  allOf<Status>()(["in_progress", "blocked", "paused", "complete"]),
  allOf<NonNullable<Handoff["source"]>["kind"]>()([undefined, "capture", "draft", "safety"]),
  allOf<Role>()([
    "goal",
    "user",
    "acceptance",
    "constraints",
    "done",
    "verified",
    "open",
    "failed",
    "decisions",
    "files",
    "references",
    "next",
    "remaining",
    "skills",
    "questions",
    "checks",
    "other",
  ]),
  allOf<ErrorCode>()([
    "usage",
    "not-found",
    "nothing-found",
    "conflict",
    "ambiguous",
    "exists",
    "unreadable",
    "unwritable",
    "empty",
    "not-utf8",
    "too-large",
    "invalid-yaml",
    "invalid-json",
    "invalid-document",
    "executable-frontmatter",
    "unsupported-version",
    "not-a-transcript",
    "no-turns",
    "secret",
    "network",
    "git",
    "host",
    "declined",
  ]),
  allOf<HookEvent["type"]>()([
    "start",
    "prompt",
    "tool-start",
    "tool-end",
    "turn-end",
    "compacting",
    "compacted",
    "failure",
    "end",
  ]),
  allOf<InstallStep["kind"]>()(["directory", "write", "remove", "run"]),
  allOf<NonNullable<Adapter["deliver"]>["kind"]>()(["launch", "save"]),
  allOf<GoalStatus>()(["active", "paused", "complete", "blocked", "none", "unknown"]),
  allOf<Verdict>()([
    "HANDOFF VERIFIED",
    "HANDOFF REGRESSION",
    "HANDOFF NEEDS COMPATIBLE WORKSPACE",
    "HANDOFF UNVERIFIED",
  ]),
];

const sessions: Sessions = {
  calling: ({ env }) => env.OWN_SESSION,
  list: async ({ within }) => [
    { id: "a", path: "/a", cwd: within, updatedAt: "", ending: "finished", headless: false },
  ],
  detect: async (path) => path.endsWith(".own"),
  async read(path, { onEvent }) {
    onEvent({ type: "user", text: "Fix the cart." });
    onEvent({ type: "command", command: "npm test", outcome: "failed", output: "" });
    return { id: "a", path, updatedAt: "", ending: "finished", headless: false, warnings: [] };
  },
};

const deliver: Launcher = {
  kind: "launch",
  program: "own",
  prepare: async ({ program, args, prompt, text, handoff }) => ({
    command: program,
    args: [...args, prompt.trim(), handoff.title],
    stdin: text,
    warnings: [],
  }),
};

const hooks: Hooks = {
  translate: () => ({ type: "failure", sessionId: "a", cwd: "/", subagent: false }),
  measure: () => ({ usedTokens: 1 }),
  answer: (_, reply) => reply.context ?? "",
  contextLimit: { size: 1000, unit: "bytes" },
  invocation: "/own",
  repeatsHealth: false,
  describeHandover: () => "",
};

const install: Installer = {
  bundle: ({ skill }) => [
    {
      path: "SKILL.md",
      content: skill({ command: "baton", invocation: "/own", frontmatter: { name: "own" } }),
    },
  ],
  plan: async () => ({ steps: [], notes: [] }),
  planRemoval: async () => ({ steps: [], notes: [] }),
  check: async () => [{ status: "ok", message: "" }],
};

const own: Adapter = { name: "own", format: claudeAdapter().format, sessions, deliver, hooks, install };
const adapters: Adapter[] = [claudeAdapter(), codexAdapter(), gsdAdapter(), octopusAdapter(), own];

export async function useAdapters(
  handoff: Handoff,
  options: BatonOptions,
  suite: ConformanceOptions,
): Promise<unknown[]> {
  const place = { cwd: "/", env: {} };
  const redacted = redactHandoff(handoff).handoff;
  const request: InstallRequest = {
    ...place,
    version: "1",
    directory: "/",
    runtime: [],
    skill: () => "",
    skillOnly: false,
  };
  const launch = {
    ...place,
    id: "",
    handoff: redacted,
    text: "",
    file: "",
    prompt: "",
    program: "",
    args: [],
    headless: true,
  };
  return [
    [...options.adapters, ...suite.adapters, ...(suite.peers ?? [])].map(({ format }) =>
      format.render(redacted),
    ),
    claudeAdapter().install?.bundle(request),
    await deliver.prepare(launch),
    await codexAdapter().sessions?.read("/a", { ...place, onEvent: () => undefined }),
    (await runConformance({ adapters })).results.map(({ adapter, status }) => adapter + status),
    new BatonError("usage", redactText("text").text).code,
  ];
}

export const verification: Verification = {
  verdict: "HANDOFF VERIFIED",
  current: "",
  differences: ["Branch: a"],
  notes: [],
};
export const summary: SessionSummary = {
  host: "own",
  hostLabel: "Own",
  id: "a",
  path: "/a",
  updatedAt: "",
  ending: "finished",
  headless: false,
};

export async function useOperations(options: PassOptions): Promise<string[]> {
  const baton: Baton = createBaton({ adapters }).with({ cwd: "/" });
  const passed: Passed = await baton.pass({
    host: options.host.trim(),
    choose: async ([first = summary]) => first,
    confirm: async (question) => question !== "",
  });
  const listed: SessionSummary[] = await baton.sessions({ all: true, limit: 3 });
  const hits: Hit[] = [...(await baton.list({ limit: 1 })).hits, ...(await baton.search(["cart"])).hits];
  const captured = await baton.capture({ session: "a", patch: true, budget: 4000 });
  const created = await baton.create({ draft: { text: "# A" }, files: ["a.js"], tasks: ["b"] });
  await baton.resume("id", { applyPatch: true });
  await Promise.all([
    baton.show("id"),
    baton.validate(["id"]),
    baton.recall("id", ["cart"]),
    baton.prune({ dryRun: true }),
  ]);
  await Promise.all([
    baton.install("claude", { dryRun: true }),
    baton.uninstall("claude"),
    baton.changeConfig("budget", ["9000"]),
  ]);
  await serve(baton, { version: "1" });
  return [
    passed.host,
    passed.launch?.command ?? "",
    ...passed.differences,
    ...listed.map(({ id }) => id),
    ...hits.map(({ title }) => title),
    captured.session.id,
    ...created.warnings,
    (await baton.verify("id")).verdict,
    (await baton.convert("id", { to: "json" })).text,
    (await baton.redact("a")).text,
    (await baton.readConfig()).path,
    ...(await baton.doctor()).checks.map(({ message }) => message),
  ];
}
