import {
  asObjects,
  asText,
  imagePlaceholder,
  type Json,
  type Recorder,
  textAt,
} from "@baton-handoff/core/kit";

/** 1.x stores a skill that is run as a command whole, as the user's text, with their own words after it. */
const skillEnd =
  /\n\nBase directory for this skill: .*?([^/\\\n]+)[/\\]?\nRelative paths in this skill .*(?:\n\n|$)/;

function pathOf(file: Json): string | undefined {
  const address = textAt(file, "url") ?? textAt(file, "uri") ?? textAt(file, "source", "uri") ?? "";
  if (!address.startsWith("file://") || !URL.canParse(address)) return undefined;
  const { pathname } = new URL(address);
  // A stray percent sign is no escape.
  return new URLSearchParams(`path=${pathname.replace(/[+&]/g, encodeURIComponent)}`)
    .get("path")
    ?.replace(/^\/(?=\w:)/, "");
}

export function takePrompt(text: string, files: unknown, to: Recorder): void {
  const attachments = asObjects(files).flatMap((file) => pathOf(file) ?? []);
  const skill = skillEnd.exec(text);
  const request = skill ? `/${skill[1]} ${text.slice(skill.index + skill[0].length)}`.trim() : text;
  const hasImage = asObjects(files).some((file) => asText(file.mime).startsWith("image/") && !pathOf(file));
  to.prompt(request || (hasImage ? imagePlaceholder : ""), { attachments });
  if (skill?.[1]) to.emit({ type: "skill", name: skill[1] });
}
