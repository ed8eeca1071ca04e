import type { Adapter } from "@baton-handoff/core";
import { systemTempDirectory, tempDirectory } from "@baton-handoff/core/internal/system";
import { octopusFormat } from "./format/index.js";
import { octopusInstaller } from "./install/index.js";

export function octopusAdapter(): Adapter {
  return {
    name: "octopus",
    label: "Octopus",
    format: octopusFormat,
    deliver: { kind: "save", save: async (request) => (await import("./deliver.js")).saveDocument(request) },
    // A model that follows Octopus's skill writes to either. The name does not say which project it is from.
    locations: ({ env }) =>
      [...new Set([tempDirectory(env), systemTempDirectory(env)])].map((directory) => ({
        directory,
        names: /^octopus-handoff-.*\.md$/,
      })),
    install: octopusInstaller,
  };
}
