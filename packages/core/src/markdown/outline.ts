import MarkdownIt from "markdown-it";

export interface Heading {
  /** 1 to 6. */
  level: number;
  /** As written, without its marks. */
  text: string;
  /** The zero-based line that it starts on. */
  line: number;
  /** The first line after it. An underlined heading takes two lines or more. */
  end: number;
}

let parser: MarkdownIt | undefined;

function blockParser(): MarkdownIt {
  // With HTML on, a tag such as <context> would swallow the headings that follow it.
  const created = new MarkdownIt({ html: false });
  created.core.ruler.enableOnly(["normalize", "block"]);
  created.block.ruler.disable(["reference", "table"]);
  return created;
}

/** The headings that stand outside any code block, list or quotation, in order. */
export function outline(markdown: string): Heading[] {
  parser ??= blockParser();
  const tokens = parser.parse(markdown, {});
  return tokens.flatMap((token, index) => {
    if (token.type !== "heading_open" || token.level !== 0 || !token.map) return [];
    const [line, end] = token.map;
    return [{ level: Number(token.tag.slice(1)), text: tokens[index + 1]?.content ?? "", line, end }];
  });
}
