import type { SessionInfo, SessionQuery, Sessions } from "../../adapter/sessions.js";
import type { Place } from "../../system/index.js";
import type { Json } from "../json.js";
import type { RecordedHost, Recorder, SessionFacts } from "../recorder.js";

/** A transcript that may be listed. An `id` or a `cwd` lets the listing pass over it without opening it. */
export interface SessionFile {
  path: string;
  id?: string;
  cwd?: string;
}

/** The transcript that is being read, and where Baton runs. */
export interface FileContext extends Place {
  path: string;
}

/** What the start of a transcript says about its session. */
export interface SessionHeader extends SessionFacts {
  /** Default: the file's name, up to its extension. */
  id?: string;
  /** A subagent's transcript is never listed. */
  subagent?: boolean;
  /** The format's version is one that the reader does not know. It is read all the same, with a warning. */
  newerFormat?: boolean;
}

/** A host that keeps each session in a file with one JSON record on each line. */
export interface JsonlHost extends RecordedHost, Pick<Sessions, "instructionFiles"> {
  /** The variable in which the host gives its commands the session's id. */
  callingVariable?: string;
  /** The host's transcripts. It may leave out those that cannot meet the query. */
  files(query: SessionQuery): Iterable<string | SessionFile>;
  /**
   * Asked of each of a file's first 40 records until it answers. A file for which it never does is not this
   * host's, so be strict: other hosts' records may look alike. `detect` gives it an empty `env`.
   */
  header(record: Json, file: FileContext): SessionHeader | undefined;
  /**
   * Tells the recorder what one record says, the header too. A listing calls it with single records from the
   * end of the file, last first, until it has an ending and a prompt.
   */
  take(record: Json, to: Recorder, file: FileContext): void;
  /**
   * For a host whose records depend on each other: reads a whole session in place of `take`, which then serves
   * listings only. `records` starts again at each call, so a first pass can look ahead.
   */
  read?(records: () => Iterable<Json>, to: Recorder, file: FileContext): void | Promise<void>;
  /**
   * For a host that keeps a tree of turns: a record's id and its parent's, which is null at the root. Only the
   * path from the last record to the root is read. Records with no link are always read.
   */
  link?(record: Json): { id: string; parent: string | null } | undefined;
  /** A record's time, as text or in milliseconds. Default: its `timestamp`. With none, the file's time serves. */
  time?(record: Json): unknown;
  /** Text that every line with a prompt holds, such as `"role":"user"`. A listing then parses far fewer. */
  promptMarker?: string;
  /** `take` may describe another `cwd` than the header's, so a listing has to read the end of every file. */
  moves?: boolean;
  /** Facts from outside the transcript, such as a lock file. Asked only of sessions that are listed or read. */
  complete?(session: SessionInfo, place: Place): Partial<SessionInfo> | undefined;
  /** Files in an older format that is not JSONL. They are read whole, up to 64 MiB, and turned into records. */
  legacy?: { extension: string; records(text: string): Json[] };
}
