// For tests of a transcript reader.
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { fixtures } from "./scratch.js";

interface Event {
  type: string;
  [field: string]: unknown;
}

type Fields = Record<string, unknown>;

interface Listener {
  onEvent(event: Event): void;
  onCall(call: object): void;
  onNotice(notice: object): void;
}

interface Reader {
  read(path: string, options: { cwd: string; env: object } & Listener): Promise<object>;
}

/** Reads a transcript, and sorts its events by what tests ask about. */
export async function readAll(reader: Reader, path: string, env: object = { HOME: dirname(path) }) {
  const events: Event[] = [];
  const calls: Fields[] = [];
  const notices: Fields[] = [];
  const session = await reader.read(path, {
    cwd: dirname(path),
    env,
    onEvent: (event) => events.push(event),
    onCall: (call) => calls.push({ ...call }),
    onNotice: (notice) => notices.push({ ...notice }),
  });
  const of = (type: string) => events.filter((event) => event.type === type);
  return {
    ...session,
    events,
    calls,
    notices,
    of,
    said: of("user").map(({ text }) => text),
    replies: of("agent").map(({ text }) => text),
    commands: of("command").map(({ command, outcome }) => `${outcome}: ${command}`),
    changed: of("file").flatMap(({ action, path }) =>
      action === "read"
        ? []
        : `${action} ${String(path)
            .replaceAll("\\", "/")
            .replace(/^(?:.*\/shop|\/home\/dev\/\w+)\//, "")}`,
    ),
  };
}

/** The current transcript of a session that a real host wrote. */
export function recorded(host: string, name: string): string {
  const folder = join(fixtures, "sessions", host, name);
  const names = readdirSync(folder).filter((file) => file.endsWith(".jsonl"));
  return join(folder, names.sort().at(-1) ?? "");
}

/** A copy of the value in which the `index`th field, counting at every depth, holds something else. */
function replaceField(value: unknown, index: number, replacement: unknown): unknown {
  const copy = structuredClone(value);
  const fields: [Record<string, unknown>, string][] = [];
  const visit = (node: unknown) => {
    if (typeof node !== "object" || node === null) return;
    for (const [key, child] of Object.entries(node)) {
      fields.push([node as Record<string, unknown>, key]);
      visit(child);
    }
  };
  visit(copy);
  const [owner, key] = fields[index % fields.length] ?? [{}, ""];
  owner[key] = replacement;
  return copy;
}

/** A transcript with lines lost, doubled, cut or moved, and with fields of any other type. */
export function damagedTranscript(text: string): fc.Arbitrary<string> {
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(null, -1, 1e9, "constructor", [null], {}),
  );
  const kind = fc.constantFrom("lose", "double", "cut", "move", "retype", "retype", "retype");
  const harm = fc.tuple(kind, fc.nat(), fc.nat(), odd);
  return fc.array(harm, { minLength: 1, maxLength: 40, size: "max" }).map((harms) => {
    const records: unknown[] = text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    for (const [kind, line, place, value] of harms) {
      const index = line % records.length;
      const record = records[index];
      if (kind === "lose" || kind === "move") records.splice(index, 1, "");
      if (kind === "double" || kind === "move") records.splice(place % records.length, 0, record);
      if (kind === "cut") records[index] = JSON.stringify(record).slice(0, place % 600);
      if (kind === "retype") records[index] = replaceField(record, place, value);
    }
    return records.map((record) => (typeof record === "string" ? record : JSON.stringify(record))).join("\n");
  });
}
