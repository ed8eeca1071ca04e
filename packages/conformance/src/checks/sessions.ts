import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, posix, relative } from "node:path";
import type { Place, SessionEvent, Sessions } from "@baton-handoff/core";
import { pathWithin } from "@baton-handoff/core/internal/system";
import { expectationFile, type SessionCase } from "../fixtures/load.js";
import { fillSecrets } from "../fixtures/secrets.js";
import { asSavedOnWindows, type Check, demand, Failure, type Subject } from "./check.js";
import { firstDifference, quote } from "./loss.js";

const timeLimitSeconds = 60;

interface Staged extends Place {
  path: string;
}

/** Gives the case a home of its own, with its files where the host would keep them. */
async function stage(one: SessionCase, use: (staged: Staged) => Promise<void>): Promise<void> {
  const home = mkdtempSync(join(tmpdir(), "baton-conformance-"));
  let timer: NodeJS.Timeout | undefined;
  try {
    const folder = join(home, one.expected.folder);
    const path = join(folder, one.expected.transcript);
    demand(pathWithin(home, folder) !== undefined, "The case's folder must lie within the home directory.");
    demand(pathWithin(folder, path), "The case's transcript must lie within its folder.");
    for (const entry of readdirSync(one.directory, { recursive: true, withFileTypes: true })) {
      const name = relative(one.directory, join(entry.parentPath, entry.name));
      if (!entry.isFile() || name === expectationFile) continue;
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      // Latin-1 leaves every other byte as it is, so a transcript need not be text.
      writeFileSync(
        join(folder, name),
        fillSecrets(readFileSync(join(one.directory, name), "latin1")),
        "latin1",
      );
    }
    const late = new Promise<never>((_, reject) => {
      const failure = new Failure(`The adapter did not answer within ${timeLimitSeconds} s.`);
      timer = setTimeout(reject, timeLimitSeconds * 1000, failure);
    });
    await Promise.race([use({ path, cwd: home, env: { HOME: home, USERPROFILE: home } }), late]);
  } finally {
    clearTimeout(timer);
    rmSync(home, { recursive: true, force: true });
  }
}

function demandSame(unit: string, expected: unknown[] | undefined, actual: unknown[]): void {
  const filled = expected && JSON.parse(fillSecrets(JSON.stringify(expected)));
  const difference = filled && firstDifference(unit, filled, actual);
  demand(!difference, `${difference}.`);
}

function demandFacts({ expected }: SessionCase, found: { id: string; ending: string; cwd?: string }): void {
  for (const key of ["id", "ending", "cwd"] as const) {
    const isRight = expected[key] === undefined || expected[key] === found[key];
    demand(isRight, `The session's ${key} should be ${quote(expected[key])}, and is ${quote(found[key])}.`);
  }
}

async function checkRead(sessions: Sessions, one: SessionCase, { path, ...place }: Staged): Promise<void> {
  const { user, commands, changed, cwd = "" } = one.expected;
  demand(await sessions.detect(path), "sessions.detect does not recognise the transcript.");
  const events: SessionEvent[] = [];
  demandFacts(one, await sessions.read(path, { ...place, onEvent: (event) => void events.push(event) }));
  const own = events.filter((event) => !("subagent" in event && event.subagent));
  const said = own.flatMap((event) => (event.type === "user" ? event.text : []));
  demandSame("User message", user, said);
  const ran = own.flatMap((event) =>
    event.type === "command" && event.outcome !== "running" ? [[event.command, event.outcome]] : [],
  );
  demandSame("Command", commands, ran);
  const paths = own.flatMap((event) => (event.type === "file" && event.action !== "read" ? event.path : []));
  const files = paths.map((file) => (posix.isAbsolute(file) ? posix.relative(cwd, file) : file));
  demandSame("Changed file", changed?.toSorted(), [...new Set(files)].sort());
}

async function checkList(sessions: Sessions, one: SessionCase, { cwd, env }: Staged): Promise<void> {
  const listed = await sessions.list({ cwd, env });
  const [session] = listed;
  demand(
    session && listed.length === 1,
    `sessions.list should find one session, and found ${listed.length}.`,
  );
  demandFacts(one, session);
}

/** The host was killed in mid-write, and an editor has saved the file since. */
async function checkDamaged(sessions: Sessions, one: SessionCase, staged: Staged): Promise<void> {
  writeFileSync(staged.path, `${asSavedOnWindows(readFileSync(staged.path, "utf8"))}{"type":"us`);
  await checkRead(sessions, one, staged);
}

async function checkStranger(sessions: Sessions, _: SessionCase, { path }: Staged): Promise<void> {
  for (const text of ["", "# Notes\n", '{"level":"info","msg":"started"}\n']) {
    writeFileSync(path, text);
    demand(!(await sessions.detect(path)), `sessions.detect claims ${quote(text)}, which is no transcript.`);
  }
}

export function sessionChecks({ adapter: { name, sessions }, fixtures }: Subject): Check[] {
  if (!sessions) return [];
  const cases = fixtures.sessions.filter(({ adapter }) => adapter === name);
  if (cases.length === 0)
    return [{ name: "session-read", case: "all", skip: `There is no sessions/${name}/.` }];
  return cases.flatMap((one, index) => {
    const runs = {
      "session-read": checkRead,
      "session-list": checkList,
      ...(one.expected.transcript.endsWith(".jsonl") && { "session-damaged": checkDamaged }),
      ...(index === 0 && { "session-detect": checkStranger }),
    };
    return Object.entries(runs).map(([check, run]) => ({
      name: check,
      case: one.name,
      run: () => stage(one, (staged) => run(sessions, one, staged)),
    }));
  });
}
