import type MarkdownIt from "markdown-it";
// The block parser alone: the whole library takes longer to load than a document takes to parse.
import ParserBlock from "markdown-it/lib/parser_block.mjs";
import type Token from "markdown-it/lib/token.mjs";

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
  const block = new ParserBlock();
  block.ruler.disable(["reference", "table"]);
  // With HTML on, a tag such as <context> would swallow the headings that follow it.
  const options = { html: false, maxNesting: 100 };
  return { block, options } as unknown as MarkdownIt;
}

/** The headings that stand outside any code block, list or quotation, in order. */
export function outline(markdown: string): Heading[] {
  parser ??= blockParser();
  const tokens: Token[] = [];
  parser.block.parse(markdown.replace(/\r\n?/g, "\n"), parser, {}, tokens);
  return tokens.flatMap((token, index) => {
    if (token.type !== "heading_open" || token.level !== 0 || !token.map) return [];
    const [line, end] = token.map;
    return [{ level: Number(token.tag.slice(1)), text: tokens[index + 1]?.content ?? "", line, end }];
  });
}
