import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Host, Place, SessionEvent, SessionInfo, Sessions } from "@baton-handoff/core";
import { readSession } from "@baton-handoff/core/internal/kit/transcripts";
import { markHandoff, markPrompt } from "@baton-handoff/core/internal/model";
import type { Fixtures, SessionCase } from "../fixtures/load.js";
import { fillSecrets } from "../fixtures/secrets.js";
import { asSavedOnWindows, type Check, demand, Skip } from "./check.js";
import { filesOf, inNewHome, isBinary, type StagedSession, stage } from "./home.js";
import { firstDifference, quote } from "./loss.js";

type Staged = ReturnType<typeof stage>;

function demandSame(unit: string, expected: unknown[] | undefined, actual: unknown[]): void {
  const filled = expected && JSON.parse(fillSecrets(JSON.stringify(expected)));
  const difference = filled && firstDifference(unit, filled, actual);
  demand(!difference, `${difference}.`);
}

function demandFacts(expected: StagedSession, found: SessionInfo): void {
  for (const key of ["id", "ending", "cwd"] as const) {
    const isRight = expected[key] === undefined || expected[key] === found[key];
    demand(isRight, `The session's ${key} should be ${quote(expected[key])}, and is ${quote(found[key])}.`);
  }
}

/** Reads as every command does, with Baton's marks taken out of the user's words. */
async function read(
  sessions: Sessions,
  { path, id }: Pick<SessionInfo, "path" | "id">,
  home: Place,
): Promise<{ reading: SessionInfo; events: SessionEvent[] }> {
  const events: SessionEvent[] = [];
  const reading = await readSession(sessions, path, {
    ...home,
    id,
    onEvent: (event) => void events.push(event),
  });
  return { reading, events };
}

async function checkSession(sessions: Sessions, expected: StagedSession, home: Place): Promise<void> {
  const { user, commands, changed, handoffs, cwd = "" } = expected;
  demand(await sessions.detect(expected.path), "sessions.detect does not recognise the transcript.");
  const { reading, events } = await read(sessions, expected, home);
  demandFacts(expected, reading);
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
  const delivered = own.flatMap((event) => (event.type === "handoff" ? event.id : []));
  demandSame("Delivered handoff", handoffs, [...new Set(delivered)]);
}

/** A case need not describe every session of a database, but a session in another file is a stray. */
async function checkList(sessions: Sessions, staged: StagedSession[], home: Place): Promise<SessionInfo[]> {
  const listed = await sessions.list(home);
  for (const expected of staged) {
    const [found, ...copies] = listed.filter(({ id }) => id === expected.id);
    const count = found ? copies.length + 1 : 0;
    demand(found && count === 1, `sessions.list should find ${quote(expected.id)} once, and found ${count}.`);
    demandFacts(expected, found);
  }
  const stray = listed.find(
    (found) => !staged.some(({ id, path }) => id === found.id || path === found.path),
  );
  demand(!stray, `sessions.list found ${quote(stray?.id)}, which the case does not name among its "others".`);
  return listed;
}

/** Sessions that share a file are told apart by their id alone. */
async function checkSharedFile(sessions: Sessions, sharing: SessionInfo[], home: Place): Promise<void> {
  let previous: SessionEvent[] = [];
  for (const session of sharing) {
    const { reading, events } = await read(sessions, session, home);
    demand(
      reading.id === session.id,
      `Asked for ${quote(session.id)}, sessions.read gave ${quote(reading.id)}.`,
    );
    const isCopy = events.length > 0 && isDeepStrictEqual(events, previous);
    demand(!isCopy, `Asked for ${quote(session.id)}, sessions.read gave another session's events.`);
    previous = events;
  }
  const absent = { path: sharing[0]?.path ?? "", id: "no-such-session" };
  const { events = [] } = await read(sessions, absent, home).catch(() => ({ events: undefined }));
  demand(
    events.length === 0,
    "Asked for an id that the file does not hold, sessions.read gave another session.",
  );
}

/** Puts as many cases as fit into one home, and finds and reads each session among the rest. */
async function checkStore(sessions: Sessions, cases: readonly SessionCase[], home: Place): Promise<void> {
  const placed = new Map<string, string>();
  const staged: StagedSession[] = [];
  const count = ({ expected }: SessionCase): number => expected.others?.length ?? 0;
  for (const one of cases.toSorted((a, b) => count(b) - count(a))) {
    const files = filesOf(one);
    const ids = [one.expected, ...(one.expected.others ?? [])].map(({ id }) => id);
    const clashes = [...files].some(([name, content]) => (placed.get(name) ?? content) !== content);
    if (clashes || staged.some(({ id }) => ids.includes(id))) continue;
    for (const [name, content] of files) placed.set(name, content);
    staged.push(...stage(one, home, files));
  }
  const listed = await checkList(sessions, staged, home);
  if (listed.length < 2) throw new Skip('Add a second session: another case, or one of a case\'s "others".');
  for (const expected of staged) {
    const found = await sessions.list({ ...home, id: expected.id });
    const session = found.find(({ id }) => id === expected.id);
    demand(session, `Asked for ${quote(expected.id)}, sessions.list does not find it.`);
    await checkSession(sessions, { ...expected, path: session.path }, home);
  }
  for (const path of new Set(listed.map((session) => session.path))) {
    const sharing = listed.filter((session) => session.path === path);
    if (sharing.length > 1) await checkSharedFile(sessions, sharing, home);
  }
}

const handoffId = "2026-01-31-fix-the-cart-total";
const delivery = [
  markHandoff(handoffId, "# Fix the cart total\n\n## Next action\nDelete the old cart."),
  markPrompt(handoffId, "Carry on."),
].join("\n\n");

/** The text as the bytes of a JSON string, without the quotes. */
function inJson(text: string): string {
  return Buffer.from(JSON.stringify(text).slice(1, -1)).toString("latin1");
}

/** The case's files with a handoff before its first message, if that can be found in them as JSON. */
function withDelivery(one: SessionCase): Map<string, string> | undefined {
  const [first] = one.expected.user;
  const files = [...filesOf(one)];
  if (!first || files.some(([, content]) => isBinary(content))) return undefined;
  const changed = files.map(([name, content]): [string, string] => [
    name,
    content.replaceAll(inJson(first), (message, at: number) => {
      // A whole string, line or tag's content, and not the same words within other text.
      const isWhole =
        /(?:[">]|\\n)$/.test(content.slice(at - 2, at)) && /["<\\]/.test(content.charAt(at + message.length));
      return isWhole ? inJson(`${delivery}\n\n`) + message : message;
    }),
  ]);
  return isDeepStrictEqual(changed, files) ? undefined : new Map(changed);
}

async function checkHandoff(sessions: Sessions, cases: readonly SessionCase[], home: Place): Promise<void> {
  for (const one of cases) {
    if (![one.expected, ...(one.expected.others ?? [])].some(({ handoffs }) => handoffs?.length)) continue;
    for (const session of stage(one, home)) await checkSession(sessions, session, home);
    return;
  }
  for (const one of cases) {
    const files = withDelivery(one);
    if (files) return checkSession(sessions, { ...stage(one, home, files)[0], handoffs: [handoffId] }, home);
  }
  throw new Skip('Add a case to which a handoff was delivered, and name it in "handoffs".');
}

/** The host was killed in mid-write, and an editor has saved the file since. */
async function checkDamaged(sessions: Sessions, [session]: Staged, home: Place): Promise<void> {
  writeFileSync(session.path, `${asSavedOnWindows(readFileSync(session.path, "utf8"))}{"type":"us`);
  await checkSession(sessions, session, home);
}

async function checkStranger(sessions: Sessions, [{ path }]: Staged): Promise<void> {
  for (const text of ["", "# Notes\n", '{"level":"info","msg":"started"}\n']) {
    rmSync(path, { recursive: true });
    writeFileSync(path, text);
    demand(
      !(await sessions.detect(path)),
      `sessions.detect claims a file that holds only ${quote(text)}. Look at its content, and not only its name.`,
    );
  }
}

async function checkRead(sessions: Sessions, staged: Staged, home: Place): Promise<void> {
  for (const session of staged) await checkSession(sessions, session, home);
}

export function sessionChecks({ name, sessions }: Host, fixtures: Fixtures): Check[] {
  if (!sessions) return [];
  const cases = fixtures.sessions.filter(({ adapter }) => adapter === name);
  if (cases.length === 0)
    return [{ name: "session-read", case: "all", skip: `There is no sessions/${name}/.` }];
  const ofEachCase = cases.flatMap((one, index) => {
    const runs = {
      "session-read": checkRead,
      "session-list": checkList,
      ...(one.expected.transcript.endsWith(".jsonl") && { "session-damaged": checkDamaged }),
      ...(index === 0 && { "session-detect": checkStranger }),
    };
    return Object.entries(runs).map(([check, run]) => ({
      name: check,
      case: one.name,
      run: () => inNewHome((home) => run(sessions, stage(one, home), home)),
    }));
  });
  const ofAll = Object.entries({ "session-store": checkStore, "session-handoff": checkHandoff });
  return [
    ...ofEachCase,
    ...ofAll.map(([check, run]) => ({
      name: check,
      case: "all",
      run: () => inNewHome((home) => run(sessions, cases, home)),
    })),
  ];
}
