/** Text in which a shell expands nothing, quoted or not. In double quotes, `\x` is a Windows path's. */
const piece = /([\w@%+=:,./-]+|(?!\s)[\u00a0-\uffff])|'([^']*)'|\\(')|"((?:[^"$`\\!]|\\\w)*)"/y;
const gap = /(?: |\\\n)+/y;
const heredocStart = /<< ?(?:'(\w+)'|"(\w+)")\n/y;

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** Whether the text is a quoted heredoc that ends on its last line, so that nothing runs after it. */
function isClosingHeredoc(text: string): boolean {
  const start = matchAt(heredocStart, text, 0);
  if (!start) return false;
  const lines = text.slice(start[0].length).split("\n");
  return lines.indexOf(start[1] ?? start[2] ?? "") === lines.length - 1;
}

/**
 * The words of one plain command, which may end in a quoted heredoc. Undefined for anything more:
 * an expansion, a redirection, a pipe or a second command.
 */
export function readPlainCommand(line: string): string[] | undefined {
  const text = line.replace(/^[ \n]+/, "").trimEnd();
  const words: string[] = [];
  let inWord = false;
  for (let index = 0; index < text.length; ) {
    const space = matchAt(gap, text, index);
    const part = space ?? matchAt(piece, text, index);
    if (!part) return !inWord && isClosingHeredoc(text.slice(index)) ? words : undefined;
    index += part[0].length;
    if (!space) words.push((inWord ? words.pop() : "") + (part[1] ?? part[2] ?? part[3] ?? part[4] ?? ""));
    // A continued line with no space on either side joins two pieces into one word.
    inWord = !space || (inWord && !space[0].includes(" "));
  }
  return words;
}

/** What the skill puts before a draft in PowerShell, whose older versions would pipe it as ASCII. */
const hereStringStart = /^(?:\$OutputEncoding = \[Text\.UTF8Encoding\]::new\(\)\r?\n)?@'\r?\n/;
/** PowerShell takes typographic quotes for plain ones. */
const hereStringEnd = /(?:\r\n?|\n)[ \t]*['\u2018-\u201b]@/;
const powerShellWord = /(?:([\w=:./-]+)|'([^'"\u2018-\u201e]+)'|"([^"$`\u2018-\u201e]+)")(?: +|$)/y;

/** The same for PowerShell: one plain command, which may have a literal here-string piped to it. */
export function readPlainPowerShell(line: string): string[] | undefined {
  let text = line.trim();
  if (hereStringStart.test(text)) {
    const pipe = /^\r?\n'@ \| /.exec(text.slice(text.search(hereStringEnd)));
    if (!pipe) return undefined;
    text = text.slice(text.search(hereStringEnd) + pipe[0].length);
  }
  const words: string[] = [];
  for (let index = 0; index < text.length; ) {
    const word = matchAt(powerShellWord, text, index);
    if (!word) return undefined;
    words.push(word[1] ?? word[2] ?? word[3] ?? "");
    index += word[0].length;
  }
  return words;
}
