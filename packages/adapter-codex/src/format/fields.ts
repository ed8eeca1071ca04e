import type { Status, Workspace } from "@baton-handoff/core";
import type { Field, Metadata } from "@baton-handoff/core/codec";
import { toUtc } from "@baton-handoff/core/internal/documents/markdown";

/** The value of a line that holds one word or one code span, and no prose. */
function bareValue(text: string): string | undefined {
  const value = /^`([^`]+)`\.?$/.exec(text)?.[1] ?? /^[^\s`]+$/.exec(text)?.[0];
  return value && !/^(?:unknown|unavailable|unspecified|unrecorded|none|n\/a)\.?$/i.test(value)
    ? value
    : undefined;
}

/** The packet's validator does not count a single character. */
function isValue(text: string): boolean {
  return [...text].length > 1;
}

function wordField(
  label: string,
  value: Field["write"],
  toMetadata: (value: string) => Metadata,
  filler = "unrecorded",
): Field {
  return {
    label,
    filler,
    write: (handoff) => value(handoff)?.replace(/^.* .*$/s, "`$&`"),
    read: (text) => {
      const word = bareValue(text);
      return word === undefined ? undefined : toMetadata(word);
    },
  };
}

/** A line that the model has no field for. Its text travels in `extra`. */
function extraField(label: string, key: string, filler = "unrecorded"): Field {
  return {
    label,
    filler,
    write: ({ extra }) => (typeof extra?.[key] === "string" ? extra[key] : undefined),
    read: (text) => (isValue(text) ? { extra: { [key]: text } } : undefined),
  };
}

export const headerFields: readonly Field[] = [
  {
    label: "Created",
    filler: "unrecorded",
    write: (handoff) => handoff.createdAt,
    read: (text) =>
      /^\d{4}-\d\d-\d\d(?:[T ][\d:.]+(?:Z|[+-][\d:]+)?)?$/i.test(text)
        ? { createdAt: toUtc(text) }
        : undefined,
  },
  wordField(
    "Source thread",
    ({ source }) => source?.sessionId,
    (sessionId) => ({ source: { sessionId } }),
  ),
  wordField(
    "Source host",
    ({ source }) => source?.host,
    (host) => ({ source: { host } }),
  ),
];

export const communicationFields: readonly Field[] = [
  {
    label: "Reply language",
    filler: "unspecified",
    write: (handoff) => handoff.language,
    read: (language) => (isValue(language) ? { language } : undefined),
  },
  extraField("Locale or time zone", "locale", "unspecified"),
];

function readRevision(text: string): Metadata | undefined {
  const [, branch, head] = /^(\S+) @ (unrecorded|`?[0-9a-f]{4,64}`?)$/i.exec(text) ?? [];
  return branch && head ? { workspace: { branch: bareValue(branch), head: bareValue(head) } } : undefined;
}

export const workspaceFields: readonly Field[] = [
  {
    label: "Path",
    filler: "unrecorded",
    write: ({ workspace }) => workspace?.cwd,
    read: (text) => {
      const cwd = /^`([^`]+)`\.?$/.exec(text)?.[1] ?? text;
      return /^(?:[/~\\]|[a-z]:[/\\])(?!.*(?:`|; | \())/i.test(cwd) ? { workspace: { cwd } } : undefined;
    },
  },
  wordField(
    "Repository or artifact",
    ({ workspace }) => workspace?.repository,
    (repository) => ({ workspace: { repository } }),
  ),
  {
    label: "Branch and HEAD, or equivalent identity",
    filler: "unrecorded",
    write: ({ workspace }) =>
      (workspace?.branch ?? workspace?.head) &&
      `${workspace?.branch ?? "unrecorded"} @ ${workspace?.head ?? "unrecorded"}`,
    read: readRevision,
  },
  {
    label: "Working-state summary and hash when applicable",
    filler: "unrecorded",
    // Another tool's hash is made another way, and comparing it would report drift that is not there.
    write: ({ workspace }) => workspace?.fingerprint && `Baton fingerprint ${workspace.fingerprint}`,
    read: (text) => {
      const fingerprint = /^Baton fingerprint (\S+)$/i.exec(text)?.[1];
      return fingerprint === undefined ? undefined : { workspace: { fingerprint } };
    },
  },
];

/** The branch and commit in a writer's own words, such as "Branch: `main`; HEAD `44b393a`". */
export function findRevision(text: string): Workspace {
  const plain = text.replace(/Branch and HEAD, or equivalent identity:/i, "Branch:");
  const pair =
    /\bBranch: `?([\w./-]+)`?(?: at| @| \/|[,;])? (?:(?:HEAD|commit):? )?`?([0-9a-f]{7,64})\b/i.exec(plain);
  const branch = pair?.[1] ?? /\bBranch:? `([^`\s]+)`/i.exec(plain)?.[1];
  const head = pair?.[2] ?? /\bHEAD:? `?([0-9a-f]{7,64})\b/i.exec(plain)?.[1];
  return { ...(branch && { branch }), ...(head && { head }) };
}

export const goalStatuses: readonly string[] = ["active", "complete", "blocked", "none", "unknown"];

const statusOfGoal: ReadonlyMap<string, Status> = new Map([
  ["active", "in_progress"],
  ["complete", "complete"],
  ["blocked", "blocked"],
]);

export const lifecycleFields: readonly Field[] = [
  {
    label: "Goal status",
    filler: "unknown",
    write: ({ status, extra }) =>
      extra?.goal_status === "none" ? "none" : [...statusOfGoal].find(([, value]) => value === status)?.[0],
    read: (text) => {
      const status = statusOfGoal.get(text.toLowerCase());
      if (status) return { status };
      return text.toLowerCase() === "none" ? { extra: { goal_status: "none" } } : undefined;
    },
  },
  extraField("Source archival authorization", "source_archival_authorization"),
  extraField("Source closure status", "source_closure_status"),
];

export const recoveryFields: readonly Field[] = [
  extraField("Source remains intact", "source_remains_intact"),
  extraField("Backup packet", "backup_packet"),
];
