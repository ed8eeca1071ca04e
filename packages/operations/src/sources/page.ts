import { runInNewContext } from "node:vm";
import { BatonError } from "@baton-handoff/core/internal/system";

const maxSeconds = 5;

function mainContent(html: string): string {
  const start = html.search(/<main[\s>]/i);
  const end = html.lastIndexOf("</main>");
  return start !== -1 && end > start
    ? html.slice(start, end + "</main>".length)
    : html.replace(/^\s*<!doctype[^>]*>/i, "");
}

/** The text of an HTML page as Markdown. `name` is what messages call the page. */
export async function pageToMarkdown(html: string, name: string): Promise<string> {
  const { NodeHtmlMarkdown } = await import("node-html-markdown");
  const convert = (): string =>
    NodeHtmlMarkdown.translate(mainContent(html), {
      bulletMarker: "-",
      ignore: ["nav", "footer", "button", "svg", "noscript", "title"],
      // Escapes would alter names such as next_action, and the text is read rather than rendered.
      globalEscape: [/(?!)/g, ""],
      lineStartEscape: [/^#/gm, "\\#"],
    });
  try {
    // The parser takes minutes over thousands of unclosed tags, and only `vm` can interrupt a running function.
    return runInNewContext("convert()", { convert }, { timeout: maxSeconds * 1000 });
  } catch (cause) {
    const message = `${name} is HTML that is too tangled to read within ${maxSeconds} s. Save its text to a file.`;
    throw new BatonError("invalid-document", message, { cause });
  }
}
