import type { Format, Handoff } from "@baton-handoff/core";
import { type Codec, collectFindings, createMarkdownCodec } from "@baton-handoff/core/codec";
import { surfaceRoles } from "@baton-handoff/core/internal/documents/freeform";
import { outline, refuseExecutable } from "@baton-handoff/core/internal/documents/markdown";
import { normalizeDocument } from "@baton-handoff/core/internal/system";
import { findRevision } from "./fields.js";
import { layout, requiredHeadings } from "./layout.js";
import { checkPacket } from "./rules.js";

const codec: Codec<string> = createMarkdownCodec(layout);

/** The packet's validator rejects `[TODO]` and its kin, even where they only quote the user. */
const placeholder = /\[(?=\\*(?:todo|fill|tbd))/gi;
const escapedPlaceholder = /\[\\(?=\\*(?:todo|fill|tbd))/gi;

function detect(text: string): boolean {
  const packet = normalizeDocument(text);
  if (/^# Codex Context Handoff[ \t]*(?:\n|$)/i.test(packet)) return true;
  if (
    /^(?:---|\s*\{|# Context Handoff\n+\*\*Title)/.test(packet) ||
    !/^## (?:Destination sentinel|Source lifecycle)/im.test(packet)
  )
    return false;
  // Writers give a packet a title of their own, so most of its sections will do.
  const headings = new Set(outline(packet).map((heading) => heading.text.toLowerCase()));
  return requiredHeadings.filter((heading) => headings.has(heading.toLowerCase())).length >= 9;
}

function parse(text: string): Handoff {
  refuseExecutable(text);
  if (codec.wrote(text)) return codec.parse(text.replace(escapedPlaceholder, "["));
  const handoff = codec.parse(text);
  const identity = handoff.sections.find((section) => section.heading === "Workspace identity");
  const workspace = { ...findRevision(identity?.text ?? ""), ...handoff.workspace };
  return surfaceRoles(Object.keys(workspace).length > 0 ? { ...handoff, workspace } : handoff);
}

/** The packet of the context-handoff plugin for Codex. */
export const codexFormat: Format = {
  detect,
  parse,
  render: (handoff) => codec.render(handoff).replace(placeholder, "[\\"),
  validate: (text) => collectFindings((found) => checkPacket(normalizeDocument(text), found)),
};
