import type { ReadOptions, SessionReading } from "../../adapter/sessions.js";
import type { Json } from "../json.js";
import { addFacts, createRecorder, newerFormatWarning } from "../recorder.js";
import type { Transcript } from "../transcripts/file.js";
import { IdIndex } from "../transcripts/id-index.js";
import { notATranscript, ReadingLog, visitLines } from "../transcripts/reading.js";
import type { JsonlHost } from "./host.js";
import { Outline } from "./outline.js";
import { findHeader, idFromName, timeIn } from "./records.js";

const root = -1;

/** For each record in order, 1 if it lies on a branch that the last record does not descend from. */
async function findDeadRecords(host: JsonlHost, file: Transcript): Promise<Uint8Array> {
  if (!host.link) return new Uint8Array();
  const log = new ReadingLog();
  const index = new IdIndex();
  const parents: number[] = [];
  const linked: number[] = [];
  let last = root;
  await visitLines(file, (line) => {
    for (const record of log.records(line)) {
      const link = host.link?.(record);
      // A parent that is damaged or missing must not take the earlier history with it.
      parents.push(!link || link.parent === null ? root : (index.get(link.parent) ?? last));
      linked.push(link ? 1 : 0);
      if (link && index.add(link.id, parents.length - 1)) last = parents.length - 1;
    }
  });
  const dead = Uint8Array.from(linked);
  for (let position = last; position !== root; position = parents[position] as number) dead[position] = 0;
  return dead;
}

export async function readJsonl(
  host: JsonlHost,
  file: Transcript,
  options: ReadOptions,
): Promise<SessionReading> {
  const { path } = file;
  const place = { cwd: options.cwd, env: options.env };
  const context = { ...place, path };
  const header = findHeader(host, file, context);
  if (!header) throw notATranscript(file, host.label);
  const { id = options.id ?? idFromName(path), subagent, newerFormat, ...facts } = header;
  const to = createRecorder(host, options);
  to.describe(facts);
  if (newerFormat) to.warn(newerFormatWarning(host.label));
  if (subagent) to.warn("This is a subagent's transcript: its task came from another agent.");

  const dead = await findDeadRecords(host, file);
  // The host's own `read` may make several passes. What is noted here is that of the latest.
  const startPass = () => ({ log: new ReadingLog(), position: 0, leftOut: 0 });
  let pass = startPass();
  let startedAt: string | undefined;
  let updatedAt: string | undefined;
  const liveRecords = (line: Buffer): Json[] =>
    pass.log.records(line).filter((record) => {
      const time = timeIn(host, record);
      startedAt ??= time;
      // The header's time is the session's start, even if no other record has one.
      if (pass.position > 0) updatedAt = time ?? updatedAt;
      if (!dead[pass.position++]) return true;
      const outline = new Outline();
      host.take(record, outline, context);
      pass.leftOut += outline.prompts.length;
      return false;
    });
  function* records(): Generator<Json> {
    pass = startPass();
    for (const line of file.lines()) yield* liveRecords(line);
  }
  const takeLine = (line: Buffer): void => {
    for (const record of liveRecords(line)) host.take(record, to, context);
  };
  await (host.read ? host.read(records, to, context) : visitLines(file, takeLine, options.onProgress));

  to.leftOut(pass.leftOut);
  for (const warning of pass.log.warnings()) to.warn(warning);
  updatedAt ??= file.modifiedAt.toISOString();
  const reading: SessionReading = { id, path, headless: false, startedAt, updatedAt, ...to.finish() };
  if (facts.cwd && reading.cwd !== facts.cwd) reading.startedIn = facts.cwd;
  return addFacts<SessionReading>(reading, host.complete?.(reading, place) ?? {});
}
