import { resolve } from "node:path";
import { BatonError } from "@baton-handoff/core";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import { homeDirectory, pathWithin, readFileText, realPath } from "@baton-handoff/core/internal/system";
import { findProject } from "@baton-handoff/core/internal/workspace";
import type { Context } from "../context.js";
import { knownFiles } from "../discovery/candidates.js";
import { chooseFormat } from "../sources/formats.js";
import { findFile } from "../sources/read.js";

/**
 * A directory that the host named is a project. One that only the model named must be a repository, or any
 * folder could be read. The home directory, where a server may have been started, is never one.
 */
async function projectRoots(context: Context, directories: readonly string[]): Promise<string[]> {
  const { env } = context;
  const named = await Promise.all(
    directories.map((directory) => findProject({ cwd: resolve(context.cwd, directory), env })),
  );
  const projects = named.length > 0 ? named : [await context.project()].filter(({ git }) => git);
  const home = realPath(homeDirectory(env));
  return projects.map(({ root }) => realPath(root)).filter((root) => pathWithin(root, home) === undefined);
}

async function isRecognised(context: Context, path: string): Promise<boolean> {
  const text = await readFileText(path).catch(() => "");
  return text !== "" && chooseFormat(context, text) !== undefined;
}

/**
 * Rejects a source that a tool must not open. A host runs read-only tools unasked and outside its sandbox, so they
 * fetch no URL, and outside the caller's `directories` and the places where `search` looks they open only a handoff.
 */
export async function admitSource(
  context: Context,
  source: string,
  directories: readonly string[],
): Promise<void> {
  if (/^https?:\/\//i.test(source)) {
    throw new BatonError(
      "usage",
      "The MCP tools fetch no URL. Use the baton command, or save the document first.",
    );
  }
  const file = findFile(context, source);
  if (!file) return;
  const path = realPath(file);
  if ((await projectRoots(context, directories)).some((root) => pathWithin(root, path) !== undefined)) return;
  if (await isRecognised(context, path)) return;
  if ((await knownFiles(context)).some((known) => realPath(known.path) === path)) return;
  throw new BatonError(
    "usage",
    `${safeLine(source)} is outside the project and is not a handoff in a format that Baton knows, so the MCP tools do not open it. Use the baton command for it.`,
  );
}
