import type { Adapter } from "@baton-handoff/core";
import { gsdFormat } from "./format/index.js";
import { gsdInstaller } from "./install.js";
import { gsdLocations } from "./locations.js";
import { findGsdProject, isState } from "./project.js";
import { gsdSessions } from "./sessions.js";

export function gsdAdapter(): Adapter {
  return {
    name: "gsd",
    label: "GSD",
    format: gsdFormat,
    prepareConversion: async (handoff, place) =>
      (await import("./convert.js")).prepareArguments(handoff, place),
    sessions: gsdSessions,
    variables: ["GSD_HOME"],
    deliver: {
      kind: "save",
      options: [
        { name: "unit", value: "M001/S01/T01", description: "the GSD unit (default: the one in flight)" },
        {
          name: "kind",
          value: "pause|handoff",
          description: "the kind of GSD checkpoint (default: handoff)",
        },
      ],
      save: async (request) => (await import("./save/index.js")).saveCheckpoint(request),
    },
    records: {
      read: async (reference, place) => (await import("./records.js")).readRecord(reference, place),
      async list({ cwd, env }) {
        const project = findGsdProject(cwd);
        return project ? (await import("./records.js")).listRecords(project, env) : [];
      },
    },
    locations: gsdLocations,
    isState,
    install: gsdInstaller,
  };
}
