import type { RoleSlot } from "@baton-handoff/core/codec";

/**
 * The packet wants its claims tagged. Each item of a plain list gets the tag; any other text,
 * and text that has tags of its own, is left as it is below one tagged line.
 */
export function claimTags(tag: "VERIFIED" | "UNVERIFIED"): NonNullable<RoleSlot["markup"]> {
  const opening = `${tag} — as the source recorded it:`;
  const writtenOpening = new RegExp(`^${opening} *\\n *\\n`);
  const tagged = `- ${tag} — `;
  const swap = (text: string, from: string, to: string): string =>
    text
      .split("\n")
      .map((line) => (line.startsWith(from) ? to + line.slice(from.length) : line))
      .join("\n");
  const isPlainList = (text: string): boolean => /(?:^|\n)- /.test(text) && !/VERIFIED|```|~~~/.test(text);
  return {
    add: (text) => (isPlainList(text) ? swap(text, "- ", tagged) : `${opening}\n\n${text}`),
    remove: (text) =>
      writtenOpening.test(text) ? text.replace(writtenOpening, "") : swap(text, tagged, "- "),
  };
}
