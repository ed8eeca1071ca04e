import {
  isCollection,
  isNode,
  LineCounter,
  parseDocument,
  type ScalarTag,
  visit,
  type YAMLError,
} from "yaml";
import { BatonError } from "../../system/index.js";
import type { Json } from "./json.js";

/** Types a plain scalar only when that loses nothing: `12` is a number, `0123456` and `1e5` stay text. */
const exactLiteral: ScalarTag = {
  tag: "tag:baton,literal",
  default: true,
  test: /^(?:|~|null|true|false|0|-?[1-9]\d{0,14})$/,
  resolve: (written) => (written === "" || written === "~" ? null : JSON.parse(written)),
};

const causes: Readonly<Partial<Record<YAMLError["code"], string>>> = {
  BAD_DQ_ESCAPE: "a backslash in double quotes starts no known escape; double it",
  BAD_INDENT: "the indentation is uneven, or a bracket is not closed",
  BAD_SCALAR_START: "a value starts with a reserved character; put it in double quotes",
  BLOCK_AS_IMPLICIT_KEY: 'a value holds ": "; put it in double quotes',
  DUPLICATE_KEY: "a key appears twice; remove one",
  MISSING_CHAR: "a quote, bracket, comma or colon is missing",
  MULTILINE_IMPLICIT_KEY: "a line has no key; indent it or give it one",
  MULTIPLE_DOCS: "it holds more than one document",
  RESOURCE_EXHAUSTION: "it is nested too deeply",
  TAB_AS_INDENT: "it is indented with a tab; use spaces",
};

export function invalidYaml(line: number, cause: string): BatonError {
  return new BatonError("invalid-yaml", `Invalid YAML at line ${line}: ${cause}.`);
}

/**
 * Parses YAML without coercing dates, times or hashes, and refuses aliases.
 * `firstLine` is where the text starts in its file, for messages.
 */
export function parseYaml(text: string, firstLine = 1): Json {
  const lineCounter = new LineCounter();
  const document = parseDocument(text.replace(/\r\n?/g, "\n"), {
    schema: "failsafe",
    customTags: [exactLiteral],
    lineCounter,
    logLevel: "error",
    prettyErrors: false,
    // The library's check compares every pair of keys.
    uniqueKeys: false,
  });
  const refuse = (offset: number | undefined, cause: string | undefined): never => {
    const line = lineCounter.linePos(offset ?? 0).line + firstLine - 1;
    throw invalidYaml(line, cause ?? "the syntax is broken; check its quotes and indentation");
  };
  const [error] = document.errors;
  if (error) refuse(error.pos[0], causes[error.code]);
  visit(document, {
    Alias: (_, alias) => refuse(alias.range?.[0], "aliases (*name) are not accepted; write the value out"),
    Map: (_, map) => {
      const seen = new Set<string>();
      for (const { key } of map.items) {
        if (isCollection(key))
          refuse(key.range?.[0], "a key is a list or a mapping; put it in double quotes");
        if (seen.has(String(key))) refuse(isNode(key) ? key.range?.[0] : 0, causes.DUPLICATE_KEY);
        seen.add(String(key));
      }
    },
  });
  return document.toJS({ maxAliasCount: 0 });
}
