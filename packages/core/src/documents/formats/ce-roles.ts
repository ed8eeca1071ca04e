// A stored handoff outlives the heading vocabulary that it was written with, so it records its own roles.

import { type Role, roles, type Section } from "../../model/index.js";
import { type RoleFinder, usualRole } from "../codec/names.js";
import type { Json } from "../markdown/json.js";

/** The headings of a capture, which need no record. Stored files rely on this table: never change an entry. */
const ownHeadings: Partial<Record<Role, readonly string[]>> = {
  user: ["what the user said (later overrides earlier)"],
  open: ["failing", "failing when last run", "not verified", "open or failing, with no later result"],
  done: ["commits", "tasks that the agent marked done"],
  remaining: ["open tasks", "open tasks (not updated for several turns)", "remaining, unless done since"],
  decisions: ["decision: the plan that the user approved"],
  failed: ["dead ends and reverts, in the agent's words"],
  other: [
    "last steps, in order",
    "other commands",
    "in use",
    "the agent's last message",
    "the agent's last report before the latest request",
    "earlier, the agent said (oldest first; may be out of date)",
    "the agent's summary at the last compaction (may be out of date)",
    "left out",
  ],
};

function ownRole(key: string): Role | undefined {
  const heading = key.replace(/ \(from earlier sessions\)$/, "");
  return roles.find((role) => ownHeadings[role]?.includes(heading)) ?? usualRole(heading);
}

/** `role: heading` for each heading that is not a usual one, or a capture's own. Of two equal headings, the first counts. */
export function writeRoles(sections: readonly Section[]): string[] | undefined {
  const entries = new Map<string, string | undefined>();
  for (const { role, heading } of sections) {
    const key = heading.toLowerCase();
    if (!usualRole(heading) && !entries.has(key))
      entries.set(key, ownRole(key) === role ? undefined : `${role}: ${heading}`);
  }
  const recorded = [...entries.values()].filter((entry) => entry !== undefined);
  return recorded.length > 0 ? recorded : undefined;
}

export function readRoles(value: Json | undefined): RoleFinder {
  const recorded = new Map<string, Role>();
  for (const entry of [value].flat()) {
    const text = typeof entry === "string" ? entry.toLowerCase() : "";
    const role = roles.find((known) => text.startsWith(`${known}: `));
    if (role) recorded.set(text.slice(role.length + 2), role);
  }
  return (heading) => recorded.get(heading.toLowerCase()) ?? ownRole(heading.toLowerCase());
}
