// The temporary home directory in which a host's sessions are read and its launches prepared.

import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import type { Place } from "@baton-handoff/core";
import { pathWithin } from "@baton-handoff/core/internal/system";
import { type ExpectedSession, expectationFile, type SessionCase } from "../fixtures/load.js";
import { fillSecrets } from "../fixtures/secrets.js";
import { demand, Failure } from "./check.js";

const timeLimitSeconds = 60;

/** Runs a check in an empty home, which is also its directory, and removes that afterwards. */
export async function inNewHome(use: (home: Place) => Promise<unknown>): Promise<void> {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), "baton-conformance-")));
  let timer: NodeJS.Timeout | undefined;
  try {
    const late = new Promise<never>((_, reject) => {
      const failure = new Failure(`The adapter did not answer within ${timeLimitSeconds} s.`);
      timer = setTimeout(reject, timeLimitSeconds * 1000, failure);
    });
    await Promise.race([use({ cwd, env: { HOME: cwd, USERPROFILE: cwd, TMPDIR: cwd } }), late]);
  } finally {
    clearTimeout(timer);
    rmSync(cwd, { recursive: true, force: true });
  }
}

/** Every file below a directory, relative to it. */
export function filesBelow(directory: string): string[] {
  return readdirSync(directory, { recursive: true, withFileTypes: true }).flatMap((entry) =>
    entry.isFile() ? relative(directory, join(entry.parentPath, entry.name)) : [],
  );
}

/** A case's files by their place in the home. Latin-1 keeps every byte, so they need not be text. */
export function filesOf({ directory, expected }: SessionCase): Map<string, string> {
  const names = filesBelow(directory).filter((name) => name !== expectationFile);
  return new Map(
    names.map((name) => [join(expected.folder, name), readFileSync(join(directory, name), "latin1")]),
  );
}

/** A database, for one, breaks when text of another length is put into it. */
export function isBinary(content: string): boolean {
  return content.includes("\0");
}

export interface StagedSession extends ExpectedSession {
  path: string;
}

/** Puts a case's files where the host would keep them, and returns its sessions, the main one first. */
export function stage(
  one: SessionCase,
  home: Place,
  files = filesOf(one),
): [StagedSession, ...StagedSession[]] {
  const { folder: name, others = [], ...main } = one.expected;
  const folder = join(home.cwd, name);
  demand(pathWithin(home.cwd, folder) !== undefined, "The case's folder must lie within the home directory.");
  for (const [file, content] of files) {
    const path = join(home.cwd, file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, isBinary(content) ? content : fillSecrets(content), "latin1");
  }
  const locate = (session: ExpectedSession): StagedSession => {
    const path = join(folder, session.transcript ?? main.transcript);
    demand(pathWithin(folder, path), "The case's transcript must lie within its folder.");
    return { ...session, path };
  };
  return [locate(main), ...others.map(locate)];
}
