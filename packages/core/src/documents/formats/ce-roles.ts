// A stored handoff outlives the heading vocabulary that it was written with, so it records its own roles.

import { type Role, roles, type Section } from "../../model/index.js";
import { type RoleFinder, usualRole } from "../codec/names.js";
import type { Json } from "../markdown/json.js";

/** `role: heading` for each heading that is not a usual one. Of two equal headings, the first counts. */
export function writeRoles(sections: readonly Section[]): string[] | undefined {
  const entries = new Map<string, string>();
  for (const { role, heading } of sections) {
    const key = heading.toLowerCase();
    if (!usualRole(heading) && !entries.has(key)) entries.set(key, `${role}: ${heading}`);
  }
  return entries.size > 0 ? [...entries.values()] : undefined;
}

export function readRoles(value: Json | undefined): RoleFinder {
  const recorded = new Map<string, Role>();
  for (const entry of [value].flat()) {
    const text = typeof entry === "string" ? entry.toLowerCase() : "";
    const role = roles.find((known) => text.startsWith(`${known}: `));
    if (role) recorded.set(text.slice(role.length + 2), role);
  }
  return (heading) => recorded.get(heading.toLowerCase());
}
