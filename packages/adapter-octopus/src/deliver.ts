import { resolve } from "node:path";
import type { Receipt, SaveRequest } from "@baton-handoff/core/internal/adapter";
import { fitHandoff } from "@baton-handoff/core/internal/capture";
import { missingReferences } from "@baton-handoff/core/internal/documents/lint";
import { measureAs } from "@baton-handoff/core/internal/redaction";
import {
  BatonError,
  createFile,
  fileError,
  numberedNames,
  tempDirectory,
} from "@baton-handoff/core/internal/system";
import { findProject } from "@baton-handoff/core/internal/workspace";
import { octopusFormat } from "./format/index.js";
import { findOctopusRoot } from "./project.js";
import { checkSkills } from "./skills.js";

/** Characters: two screens of 50 lines of 80. */
const twoScreens = 8000;

async function writeToTemp(directory: string, text: string): Promise<string> {
  // No colons, which Windows forbids in a name.
  const timestamp = new Date().toISOString().replace(/[-:]|\.\d+/g, "");
  try {
    return (await createFile(directory, numberedNames(`octopus-handoff-${timestamp}`, ".md"), text)) ?? "";
  } catch (cause) {
    const { message } = fileError("write", directory, cause);
    throw new BatonError("unwritable", `${message} Set TMPDIR to a directory that you can write to.`, {
      cause,
    });
  }
}

export async function saveDocument(request: SaveRequest): Promise<Receipt> {
  const { id, cwd, env } = request;
  const { handoff, cut } = fitHandoff(request.handoff, {
    budget: twoScreens,
    measure: measureAs(octopusFormat),
    keep: ["goal", "user", "constraints", "next", "skills"],
  });
  const { root } = await findProject(request);
  const ticketSized = `It is longer than two screens, so it was cut; \`baton show ${id}\` prints all of it. Work of this size needs a lasting record: use /octopus:doc-spec or doc-prd.`;
  const warnings = [
    ...(cut ? [ticketSized] : []),
    ...missingReferences(handoff, root).map((path) => `It refers to ${path}, which does not exist.`),
    ...checkSkills(handoff, findOctopusRoot(cwd), env),
  ];
  const path = await writeToTemp(resolve(cwd, tempDirectory(env)), octopusFormat.render(handoff));
  return { message: path, path, warnings };
}
