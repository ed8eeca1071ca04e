import { asObjects, asText, parseObject, tagText } from "@baton-handoff/core/kit";

// The desktop app and the editor extension put sections of context above the request, under Markdown headings.
// Some of those sections hold the user's own words.

export interface Request {
  text: string;
  attachments: string[];
}

const opening = /^(?:#{1,2} [^\n]*:\r?\n|<[\w-]+[ >]|The attached pasted text)/;
const requestHeading = /^## My request(?: for Codex)?:/gm;
const filesSection = /^# Files (?:mentioned|pasted) by the user:$([\s\S]*?)(?=^# |(?![\s\S]))/gm;
const fileLine = /^## .+?: ((?:[a-z]:)?[\\/].+?)(?: \(lines? [\d-]+\))?$/gim;
const commentHeading = /^## (?:User Comment|Comment|Requested annotation) \d+$/m;
const maxQuoted = 200;

function quoted(text: string): string {
  const line = text.replace(/\s+/g, " ").trim();
  // Whole words only, so that no secret is left in half.
  return line.length > maxQuoted ? `${line.slice(0, line.lastIndexOf(" ", maxQuoted) + 1)}…` : line;
}

/** What the user wrote on parts of the agent's answer. */
function annotationsIn(context: string): string[] {
  const notes = parseObject(`{"all":${tagText(context, "response-annotations")}}`)?.all;
  return asObjects(notes).flatMap(({ text, annotation, comment }) => {
    const note = asText(annotation ?? comment).trim();
    return note ? `On the agent's words "${quoted(asText(text))}": ${note}` : [];
  });
}

/** What the user wrote on lines of a diff, or on a page in the app's browser. */
function commentsIn(context: string): string[] {
  return context
    .split(commentHeading)
    .slice(1)
    .flatMap((block) => {
      const [fields = "", ...rest] = block.split(/^Comment: ?/m);
      const words = rest
        .join("Comment: ")
        .split(/^(?:#{1,2} [^\n]*:$|<[\w-]+-context[ >])/m, 1)[0]
        ?.trim();
      const field = (name: string): string => new RegExp(`^${name}: (.+)`, "m").exec(fields)?.[1] ?? "";
      const place = field("Page URL") || [field("File"), field("Lines")].filter(Boolean).join(":");
      const about = [place, quoted(field("Target"))].filter(Boolean).join(", ");
      return words ? `${about ? `On ${about}: ` : ""}${words}` : [];
    });
}

/** The user's words in a message, and the files that they attached. */
export function requestOf(message: string): Request {
  // A section may quote an earlier message, heading and all.
  const heading = opening.test(message) ? [...message.matchAll(requestHeading)].at(-1) : undefined;
  if (!heading) return { text: message, attachments: [] };
  const context = message.slice(0, heading.index).replaceAll("\r\n", "\n");
  const request = message.slice(heading.index + heading[0].length).trim();
  const attachments = [...context.matchAll(filesSection)].flatMap(([, section = ""]) =>
    Array.from(section.matchAll(fileLine), ([, path = ""]) => path),
  );
  const text = [request, ...annotationsIn(context), ...commentsIn(context)].filter(Boolean).join("\n");
  return { text, attachments };
}
