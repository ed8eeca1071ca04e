// What every host's recorded sessions must give, from the listing to the handoff.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { adapters } from "../../../apps/cli/src/adapters.js";
import { libraryFor } from "./library.js";
import { damagedTranscript, readAll } from "./reader.js";
import { fixtures, scratch } from "./scratch.js";

interface Truth {
  testRuns: string[];
  filesChanged: string[];
  filesChangedThenReverted?: string[];
  tasks?: Record<string, string>;
  mustContain: string[];
  mustNotContain: string[];
}

const readJson = (...path: string[]) => JSON.parse(readFileSync(join(fixtures, "sessions", ...path), "utf8"));
const statuses: Record<string, string> = { completed: "done", in_progress: "active", pending: "open" };

/** A user whose home holds one case, as the host left it. */
export function userWithCase(host: string, name: string) {
  const user = scratch({ git: false });
  const { folder, transcript, id } = readJson(host, name, "expected.json");
  cpSync(join(fixtures, "sessions", host, name), join(user.home, folder), { recursive: true });
  return { ...user, id: id as string, path: join(user.home, folder, transcript) };
}

/** Declares the tests of a host's cases, against its `truth.json`. */
export function testRecordedCases(host: string): void {
  const sessions = adapters.find(({ name }) => name === host)?.sessions;
  if (!sessions) throw new Error(`${host} has no sessions.`);
  const cases = Object.entries<Truth>(readJson(host, "truth.json"));

  test.each(cases)(
    "%s is claimed by this host alone, and its handoff holds the truth",
    async (name, truth) => {
      const user = userWithCase(host, name);
      const claims = await Promise.all(
        adapters.map(async (one) => ((await one.sessions?.detect(user.path)) ? one.name : [])),
      );
      expect(claims.flat()).toEqual([host]);

      const { of, changed, ...reading } = await readAll(sessions, user.path, user.env);
      const runs = of("command").filter(({ command }) => command === "npm test");
      expect(runs.map(({ outcome }) => outcome)).toEqual(truth.testRuns.map((run) => `${run}ed`));
      const files = [...truth.filesChanged, ...(truth.filesChangedThenReverted ?? [])];
      expect([...new Set(changed.map((line) => line.split(" ")[1]))].sort()).toEqual(files.sort());
      const tasks = Object.entries(truth.tasks ?? {}).map(([title, status]) => ({
        title,
        status: statuses[status] ?? status,
      }));
      expect(of("tasks").at(-1)?.tasks ?? []).toEqual(tasks);
      expect(reading).toMatchObject({ warnings: [] });

      const { path = "" } = await libraryFor(user).capture({ session: user.id.slice(0, 8) });
      const handoff = readFileSync(path, "utf8");
      for (const text of truth.mustContain) expect(handoff).toContain(text);
      for (const text of truth.mustNotContain) expect(handoff).not.toContain(text);
    },
  );

  test("a format whose messages have other fields is refused with the host's name", async () => {
    const user = userWithCase(host, "usage-limit");
    const fields = /"(content|displayContent|displayText|parts|toolCalls|tool\.\w+)"/g;
    user.write(user.path, readFileSync(user.path, "utf8").replace(fields, '"$1V2"'));
    const { label } = adapters.find(({ name }) => name === host) ?? {};
    await expect(readAll(sessions, user.path, user.env)).rejects.toThrow(`${label} may be newer`);
  });

  test("a damaged transcript is read, or refused with a code", async () => {
    const user = userWithCase(host, "rewind-subagent");
    const survives = fc.asyncProperty(damagedTranscript(readFileSync(user.path, "utf8")), async (text) => {
      user.write(user.path, text);
      const outcome = await readAll(sessions, user.path, user.env).catch((error) => error);
      if (outcome instanceof Error) expect(outcome.name, outcome.stack).toBe("BatonError");
      expect((await sessions.list(user)).length).toBeLessThanOrEqual(1);
    });
    await fc.assert(survives, { numRuns: 40, seed: 1 });
  });
}

/** Writes records as a transcript, at a path below a new home. */
export function userWithRecords(path: string, records: readonly object[]) {
  const user = scratch({ git: false });
  const text = records.map((record) => `${JSON.stringify(record)}\n`).join("");
  return { ...user, path: user.write(join(user.home, path), text) };
}
