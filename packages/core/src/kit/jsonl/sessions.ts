import { dirname } from "node:path";
import type { Sessions } from "../../adapter/sessions.js";
import { tryTranscript, withTranscript } from "../transcripts/file.js";
import type { JsonlHost } from "./host.js";
import { listJsonl } from "./list.js";
import { readJsonl } from "./read.js";
import { asJsonl, findHeader } from "./records.js";

/** The sessions of a host that keeps each in a JSONL file. Listing reads only the two ends of each file. */
export function jsonlSessions(host: JsonlHost): Sessions {
  const { callingVariable, instructionFiles, recordsResults } = host;
  return {
    instructionFiles,
    recordsResults,
    calling: ({ env }) => (callingVariable && env[callingVariable]) || undefined,
    list: (query) => listJsonl(host, query),
    async detect(path) {
      const context = { path, cwd: dirname(path), env: {} };
      return (
        (await tryTranscript(path, (file) => findHeader(host, asJsonl(host, file), context))) !== undefined
      );
    },
    read: (path, options) => withTranscript(path, (file) => readJsonl(host, asJsonl(host, file), options)),
  };
}
