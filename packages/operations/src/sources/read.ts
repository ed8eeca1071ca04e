import { existsSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { BatonError, type Handoff } from "@baton-handoff/core";
import { ceFormat } from "@baton-handoff/core/internal/documents/formats";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import type { StoredFile } from "@baton-handoff/core/internal/store";
import {
  maxDocumentBytes,
  readFileText,
  realPath,
  shellLine,
  typedPath,
  withoutMargin,
} from "@baton-handoff/core/internal/system";
import { redactHandoff, redactText } from "@baton-handoff/core/redaction";
import { adaptersWith, type Context } from "../context.js";
import { findTeamCopy } from "../saving/team-copy.js";
import { findOneByStart, findStored } from "./stored.js";

/** An id, a path, an http(s) URL, a host's record such as `gsd:`, or the document itself. */
export type SourceInput = string | { text: string };

export interface SourceText {
  /** What to call it: its id, path or URL, without secrets. */
  name: string;
  /** Not redacted. */
  text: string;
  /** Present for a file. */
  path?: string;
  /** Present for a handoff in the store. */
  stored?: StoredFile;
  /** Present for a host's record, which has no text of its own. */
  handoff?: Handoff;
  /** When the file was last written. */
  modifiedAt?: Date;
  warnings: string[];
}

export function isTranscriptName(path: string): boolean {
  return /\.jsonl(\.zst)?$/i.test(path);
}

/** The absolute path, when something other than a directory is there. */
export function findFile(context: Context, source: string): string | undefined {
  const path = typedPath(context, source);
  try {
    return statSync(path).isDirectory() ? undefined : path;
  } catch {
    return undefined;
  }
}

async function readFile(context: Context, path: string): Promise<SourceText> {
  const folder = dirname(realPath(path));
  const inStore = context.store.readableRoots().some((root) => realPath(root.path) === dirname(folder));
  const stored = inStore ? context.store.find(basename(path), basename(folder)) : undefined;
  const name = stored?.id ?? redactText(path).text;
  if (isTranscriptName(path)) {
    const fix = `To make a handoff of it: baton capture ${shellLine([name])}`;
    throw new BatonError("invalid-document", `That is a transcript, not a handoff. ${fix}`);
  }
  const text = await readFileText(path);
  return { name, text, path, stored, modifiedAt: statSync(path).mtime, warnings: [] };
}

/** Says whether a name is a source of its kind and, if so, how to read it. Nothing is read until then. */
type Resolver = (context: Context, name: string) => Promise<(() => Promise<SourceText>) | undefined>;

const resolveUrl: Resolver = async (_, name) => {
  if (!/^https?:\/\//i.test(name)) return undefined;
  return async () => {
    const { fetchDocument } = await import("./url.js");
    const text = await fetchDocument(name);
    // The rest of an unlisted or signed link is as good as a password.
    return { name: `${new URL(name).origin}/…`, text, warnings: [] };
  };
};

const resolveRecord: Resolver = async (context, name) => {
  const host = adaptersWith(context, "records").find((each) =>
    name.toLowerCase().startsWith(`${each.name}:`),
  );
  if (!host) return undefined;
  return async () => {
    const place = { cwd: context.cwd, env: context.env, root: (await context.project()).root };
    const { handoff, warnings } = await host.records.read(name.slice(host.name.length + 1), place);
    return { name, text: ceFormat.render(redactHandoff(handoff).handoff), handoff, warnings };
  };
};

const resolveFile: Resolver = async (context, name) => {
  const path = findFile(context, name);
  return path ? () => readFile(context, path) : undefined;
};

const resolveStored: Resolver = async (context, name) => {
  const stored = await findStored(context, name);
  return stored && (() => readFile(context, stored.path));
};

const resolveTeamCopy: Resolver = async (context, name) => {
  const path = await findTeamCopy(context, name);
  return path ? () => readFile(context, path) : undefined;
};

/** The first that knows a name has it. */
const resolvers: readonly Resolver[] = [
  resolveUrl,
  resolveRecord,
  resolveFile,
  resolveStored,
  resolveTeamCopy,
];

async function resolveSource(context: Context, name: string): ReturnType<Resolver> {
  for (const resolver of resolvers) {
    const read = await resolver(context, name);
    if (read) return read;
  }
  return undefined;
}

/** Whether the text names a source, as opposed to being a keyword, a session id or only the start of an id. */
export async function isSource(context: Context, text: string): Promise<boolean> {
  return (await resolveSource(context, text)) !== undefined;
}

function notASource(context: Context, source: string): BatonError {
  const name = safeLine(source);
  if (source !== "" && existsSync(typedPath(context, source))) {
    const fix = `To see the handoffs in it: baton list --in ${shellLine([name])}`;
    return new BatonError("unreadable", `${name} is a directory. ${fix}`);
  }
  return new BatonError(
    "not-found",
    `There is no handoff or file named ${name}. See what there is: baton list`,
  );
}

async function fetchSource(context: Context, source: SourceInput): Promise<SourceText> {
  if (typeof source === "string") {
    const read = await resolveSource(context, source);
    if (read) return read();
    const started = existsSync(typedPath(context, source))
      ? undefined
      : await findOneByStart(context, source);
    if (started) return readFile(context, started.path);
    throw notASource(context, source);
  }
  if (Buffer.byteLength(source.text) <= maxDocumentBytes)
    return { name: "input", text: source.text, warnings: [] };
  throw new BatonError(
    "too-large",
    `The input is larger than the limit of ${maxDocumentBytes / 2 ** 20} MiB.`,
  );
}

export async function readSource(context: Context, source: SourceInput): Promise<SourceText> {
  const read = await fetchSource(context, source);
  if (read.text.trim() === "")
    throw new BatonError("empty", `There is no handoff to read: ${read.name} is empty.`);
  if (read.text.includes("\0")) {
    throw new BatonError("not-utf8", `${read.name} is binary or UTF-16, not UTF-8 text. Save it as UTF-8.`);
  }
  return { ...read, text: withoutMargin(read.text) };
}
