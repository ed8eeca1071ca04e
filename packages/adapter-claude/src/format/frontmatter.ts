import type { Handoff, Role, Section, Status } from "@baton-handoff/core";
import type { Metadata } from "@baton-handoff/core/codec";
import {
  findCode,
  type Json,
  type JsonObject,
  scalarText,
  toUtc,
} from "@baton-handoff/core/internal/documents/markdown";
import { textOfRole } from "@baton-handoff/core/internal/model";

export const statuses: readonly Status[] = ["in_progress", "blocked", "paused"];

/** The format has no word for finished or unrecorded work, so the details say that. */
export function nearestStatus(status: Status | undefined): Status {
  return status === "complete" ? "paused" : (status ?? "in_progress");
}

function listItems(handoff: Handoff, role: Role): string[] {
  const lines = textOfRole(handoff, role).split("\n");
  const code = findCode(lines);
  return lines.flatMap((line, index) => {
    const [bullet] = /^(?:[-*+]|\d{1,9}[.)]) +/.exec(line) ?? [];
    return bullet === undefined || code[index] ? [] : line.slice(bullet.length).trim() || [];
  });
}

function listTasks(handoff: Handoff): string[] {
  const open = listItems(handoff, "remaining").filter((item) => !/^\[x\]/i.test(item));
  return open.map((item) => item.replace(/^\[ \] /, ""));
}

/** The paths that open an item: `src/a.ts (new), src/b.ts — note`. */
function pathsIn(item: string): string[] {
  const [list = ""] = item.replace(/ \([^()]*\)/g, "").split(/ [—–-] |: /, 1);
  const names = list.split(", ").map((name) => /^`([^`]+)`$/.exec(name)?.[1] ?? name);
  return names.filter((name) => /^[^\s`*]*[./][^`*]*[^\s`*.:]$/.test(name.slice(0, 300)));
}

function listFiles(handoff: Handoff): string[] {
  return [...new Set(listItems(handoff, "files").flatMap(pathsIn))];
}

export function toFrontmatter(handoff: Handoff): JsonObject {
  const { workspace, extra } = handoff;
  const text = (value: Json | undefined): string => (typeof value === "string" ? value : "");
  return {
    format_version: 2,
    created: handoff.createdAt,
    session_id: text(handoff.source?.sessionId),
    previous_session: text(extra?.previous_session),
    project: text(workspace?.cwd),
    status: nearestStatus(handoff.status),
    branch: text(workspace?.branch),
    commit: text(workspace?.head).replace(/^([0-9a-f]{7})[0-9a-f]+$/, "$1"),
    patch: text(extra?.patch),
    files: listFiles(handoff),
    tasks: listTasks(handoff),
    team: extra?.team === true,
  };
}

/** One key a line, so that the block stays short however many files it lists. */
export function writeFrontmatter(data: JsonObject): string {
  const write = (value: Json): string =>
    Array.isArray(value) ? `[${value.map(write).join(", ")}]` : JSON.stringify(value);
  const lines = Object.entries(data).map(([key, value]) => `  "${key}": ${write(value)}`);
  return `---\n{\n${lines.join(",\n")}\n}\n---\n`;
}

export function lowerKeys(data: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key.toLowerCase(), value]));
}

export function readMetadata(data: JsonObject): Metadata {
  const { format_version: _version, files: _files, tasks: _tasks, ...values } = data;
  const { created, session_id, project, status, branch, commit, ...others } = values;
  const text = (value: Json | undefined): string | undefined => scalarText(value) || undefined;
  const spelled = text(status)?.toLowerCase().replace(/[ -]/g, "_");
  const known = [...statuses, "complete" as const].find((choice) => choice === spelled);
  const extra = Object.entries(known || !status ? others : { ...others, status });
  return {
    createdAt: toUtc(text(created) ?? ""),
    status: known,
    source: { sessionId: text(session_id) },
    workspace: { cwd: text(project), branch: text(branch), head: text(commit) },
    extra: Object.fromEntries(
      extra.filter(([key, value]) => (key === "team" ? value : value !== "" && value !== null)),
    ),
  };
}

/** Sections for the files and tasks that only the frontmatter names. */
export function unlistedSections(data: JsonObject, handoff: Handoff): Section[] {
  const section = (role: Role, heading: string, value: Json | undefined, listed: string[]): Section[] => {
    const known = new Set(listed);
    const items = [value ?? []].flat().map((item) => scalarText(item) ?? JSON.stringify(item));
    const lines = items.filter((item) => item !== "" && !known.has(item)).map((item) => `- ${item}`);
    return lines.length > 0 ? [{ role, heading, text: lines.join("\n") }] : [];
  };
  return [
    ...section("remaining", "Pending tasks", data.tasks, listTasks(handoff)),
    ...section("files", "Files changed", data.files, listFiles(handoff)),
  ];
}
