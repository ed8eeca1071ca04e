import { rmSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { BatonError, type Place } from "@baton-handoff/core";
import { type Attachment, placeAttachment, topicOf } from "@baton-handoff/core/internal/store";
import {
  createFile,
  fileError,
  makeDirectory,
  numberedNames,
  typedPath,
} from "@baton-handoff/core/internal/system";

export interface Output {
  /** The handoff's title, which names the file in a directory. */
  title: string;
  text: string;
  attachment?: Attachment;
}

/** Writes to a new file, or under a free name in a directory, and returns the path. It never overwrites. */
export async function writeOutput(
  place: Place,
  out: string,
  { title, text, attachment }: Output,
): Promise<string> {
  if (out === "") throw new BatonError("usage", "--out is empty. Give it a file, a directory or -.");
  const target = typedPath(place, out);
  let attached: string | undefined;
  try {
    const isDirectory = /[/\\]$/.test(out) || statSync(target, { throwIfNoEntry: false })?.isDirectory();
    const directory = isDirectory ? target : dirname(target);
    const extension = text.startsWith("{") ? ".json" : ".md";
    makeDirectory(directory);
    const names = isDirectory ? numberedNames(topicOf(title), extension) : [basename(target)];
    attached = attachment && (await placeAttachment(directory, attachment));
    const path = await createFile(directory, names, text);
    if (path) return path;
    throw new BatonError(
      "exists",
      `${target} already exists, and Baton never overwrites. Name another file.`,
    );
  } catch (cause) {
    if (attached) rmSync(attached, { force: true });
    throw fileError("write", target, cause);
  }
}
