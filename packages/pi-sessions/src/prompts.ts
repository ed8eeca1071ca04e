// pi puts the files and the skill that a prompt names into its text, before the user's own words.

import { asObjects, contentText, imagePlaceholder, type Recorder, requestIn } from "@baton-handoff/core/kit";

/** A file's content is not escaped, so the files end at the last closing tag. */
const leadingFiles = /^<file name="[^\n]*">[\s\S]*<\/file>(?:\n|$)/;
const fileOpening = /(?:^|<\/file>\n)<file name="([^"\n]+)">/g;
const leadingSkill = /^<skill name="([^"\n]+)" location="[^\n]*">\n[\s\S]*\n<\/skill>(?:\n\n|$)/;

export function takePrompt(content: unknown, to: Recorder): void {
  const text = contentText(content);
  const [files = ""] = leadingFiles.exec(text) ?? [];
  const [skillText = "", skill] = leadingSkill.exec(text) ?? [];
  const attachments = Array.from(files.matchAll(fileOpening), ([, path = ""]) => path);
  const words = text.slice(files.length + skillText.length).trim();
  const images = asObjects(content).filter(({ type }) => type === "image" && attachments.length === 0);
  to.context(files);
  // The call is the whole request when it has no words, and no request when the skill is Baton's.
  const call = skill && `/skill:${skill} ${words}`.trim();
  const request = call && !(words && requestIn(call)) ? call : words;
  to.prompt([request, ...images.map(() => imagePlaceholder)].join(" ").trim(), { attachments });
  if (skill) to.emit({ type: "skill", name: skill });
}
