import { type Role, roles, type Section, usualHeadings } from "../../model/index.js";
import { isAscii } from "../../system/index.js";
import { roleOfHeading } from "../freeform/index.js";
import { escapeValue, unescapeValue } from "./escape.js";

type Name = Pick<Section, "role" | "heading">;

const roleMark = /(?:^| )\(role: ([a-z]+)\)$/i;

/** What two spellings of a heading share: its letters and digits, in lower case. */
export function nameKey(name: string): string {
  return name.toLowerCase().replace(isAscii(name) ? /[^a-z0-9]+/g : /[^\p{L}\p{N}]+/gu, "");
}

/** Whether the heading says no more than its role does. */
export function hasUsualHeading({ role, heading }: Name): boolean {
  return heading === "" || heading.toLowerCase() === usualHeadings[role].toLowerCase();
}

/** The role that a reader takes from a heading that is not a usual one, if any. */
export type RoleFinder = (heading: string) => Role | undefined;

/** The role whose usual heading this is. */
export function usualRole(heading: string): Role | undefined {
  return heading === "" ? "other" : roles.find((role) => hasUsualHeading({ role, heading }));
}

function markedRole(name: string): Role | undefined {
  const word = roleMark.exec(name)?.[1]?.toLowerCase();
  return roles.find((role) => role === word);
}

/** A section's heading, followed by its role unless a reader can tell that from the words. */
export function writeName(
  section: Name,
  isTaken: (name: string) => boolean,
  { delimiters = "", findRole = roleOfHeading }: { delimiters?: string; findRole?: RoleFinder } = {},
): string {
  const name = escapeValue(section.heading, delimiters);
  const implied = usualRole(section.heading) ?? findRole(section.heading);
  const isClear = name !== "" && !isTaken(name) && !markedRole(name) && implied === section.role;
  return isClear ? name : `${name} (role: ${section.role})`.trimStart();
}

export function readName(name: string, findRole?: RoleFinder): Name {
  const role = markedRole(name);
  const heading = unescapeValue(role ? name.replace(roleMark, "") : name);
  return { role: role ?? usualRole(heading) ?? findRole?.(heading) ?? roleOfHeading(heading), heading };
}
