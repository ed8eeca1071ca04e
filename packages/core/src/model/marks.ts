// No transcript field tells a delivered handoff from the user's words, so Baton marks its own text.

const block = /<baton-handoff id="([^"\n]{0,300})">(?:(?!<baton-handoff id=)[\s\S])*?<\/baton-handoff>/g;
/** A host may cut a handoff short. A tag that is never closed, and shares its line, is someone speaking of one. */
const cutBlock = /^<baton-handoff id="([^"\n]{0,300})">\r?\n[\s\S]*/m;
const promptLine = /^\[Baton handoff ([^\]\n]{1,300})\].*$/gm;

function safeId(id: string): string {
  return id.replace(/["<>\]\n]/g, "_").slice(0, 300);
}

/** Wraps a handoff's text as quoted material. The text cannot close the wrapper or forge another. */
export function markHandoff(id: string, text: string): string {
  const quoted = text.replace(/<(\/?baton-handoff)/gi, "&lt;$1");
  return `<baton-handoff id="${safeId(id)}">\n${quoted.trim()}\n</baton-handoff>`;
}

/** Marks a one-line prompt that Baton submits on the user's behalf. */
export function markPrompt(id: string, line: string): string {
  return `[Baton handoff ${safeId(id)}] ${line}`;
}

/** Separates the ids of marked text from whatever else a message holds. */
export function splitMarks(text: string): { ids: string[]; rest: string } {
  // Both marks hold these letters, and looking for them is much quicker than either pattern.
  if (!text.includes("aton")) return { ids: [], rest: text };
  const ids = new Set<string>();
  const take = (_: string, id: string): string => {
    ids.add(id);
    return "";
  };
  const rest = text.replace(block, take).replace(cutBlock, take).replace(promptLine, take);
  return { ids: [...ids], rest: ids.size > 0 ? rest.trim() : text };
}

/** `/baton:handoff`, `$baton-handoff` or `/skill:baton-handoff`, bare or as a Markdown link. */
const skillInvocation = /^\[?([/$](?:[\w-]+:)?baton(?:[:-][\w-]+)?)(?:\]\([^)\n]*\)|(?=\s|$))/;

/** The call of Baton's own skill that a prompt starts with, however its host spells one. */
export function skillCallIn(prompt: string): { name: string; args: string } | undefined {
  const [call, name] = skillInvocation.exec(prompt) ?? [];
  return call && name ? { name, args: prompt.slice(call.length).trim() } : undefined;
}

/** The user's own request in a prompt: empty when it only delivers a handoff or runs Baton's skill. */
export function requestIn(prompt: string): string {
  const words = splitMarks(prompt).rest.trim();
  return skillCallIn(words) ? "" : words;
}
