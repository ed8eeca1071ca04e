import { dirname, join } from "node:path";
import { BatonError, createFile, holdsFiles } from "../system/index.js";
import { hashOf } from "../workspace/index.js";
import { readHead } from "./discovery/scan.js";

/** A file that goes beside a handoff, such as its patch. */
export interface Attachment {
  name: string;
  content: Buffer;
}

/** The name holds a hash of the patch, which binds it to the handoff that records the name. */
export function asPatch(content: Buffer): Attachment {
  return { name: `changes-${hashOf(content)}.patch`, content };
}

export function isPatchName(name: unknown): name is string {
  return typeof name === "string" && /^changes-[0-9a-f]{8}\.patch$/.test(name);
}

/** Where a stored handoff's patch is, if its frontmatter names one. */
export function patchBeside(handoffPath: string): string | undefined {
  const name = /^patch: "(.+)"\r?$/m.exec(readHead(handoffPath) ?? "")?.[1];
  return isPatchName(name) ? join(dirname(handoffPath), name) : undefined;
}

/** Gives the path when the file is new. Handoffs of the same work share one. */
export async function placeAttachment(
  directory: string,
  { name, content }: Attachment,
): Promise<string | undefined> {
  const path = await createFile(directory, [name], content);
  if (path || holdsFiles(directory, [{ path: name, content }])) return path;
  throw new BatonError("unwritable", `Cannot write ${join(directory, name)}: another file has that name.`);
}
