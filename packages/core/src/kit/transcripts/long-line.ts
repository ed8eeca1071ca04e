const keptAtEachEnd = 64 * 1024;
const maxShortenedBytes = 8 * 2 ** 20;

function backslashesBefore(text: string, index: number): number {
  let count = 0;
  while (text[index - count - 1] === "\\") count++;
  return count;
}

/** A run of backslashes loses a multiple of eight, so the rest means the same, in nested JSON too. */
function endOf(text: string): string {
  const from = Math.max(0, text.length - keptAtEachEnd);
  return text.slice(from - (backslashesBefore(text, from) % 8));
}

/**
 * Joins the ends of a JSON string at escaped line ends, or failing that at spaces, so that no
 * escape, character or secret is halved. This holds for JSON nested in the string too.
 */
function joinEnds(start: string, end: string): string {
  const lastBreak = start.lastIndexOf("\\n");
  const head = start.slice(0, lastBreak < 0 ? start.lastIndexOf(" ") + 1 : lastBreak + 2);
  const firstBreak = end.indexOf("\\n");
  const from = firstBreak < 0 ? end.indexOf(" ") : firstBreak - backslashesBefore(end, firstBreak);
  return `${head}[... cut ...]${from < 0 ? "" : end.slice(from)}`;
}

/** Takes one huge line of JSON piece by piece, and keeps only the two ends of each long string in it. */
export class LongLine {
  // Text is held as Latin-1, one character to a byte.
  private kept = "";
  private inString = false;
  private stringStart: string | undefined;
  private stringEnd = "";
  private openEscape = "";

  push(bytes: Buffer): void {
    if (this.kept.length > maxShortenedBytes) return;
    const piece = this.openEscape + bytes.toString("latin1");
    let from = 0;
    for (let at = piece.indexOf('"'); at >= 0; at = piece.indexOf('"', at + 1)) {
      if (backslashesBefore(piece, at) % 2 === 1) continue;
      this.take(piece.slice(from, at));
      this.takeQuote();
      from = at + 1;
    }
    this.openEscape = backslashesBefore(piece, piece.length) % 2 === 1 ? "\\" : "";
    this.take(piece.slice(from, piece.length - this.openEscape.length));
  }

  /** A line that is still too large comes back as one that does not parse. */
  finish(): Buffer {
    return Buffer.from(this.kept.length > maxShortenedBytes ? "{" : this.kept, "latin1");
  }

  private take(text: string): void {
    if (!this.inString) {
      this.kept += text;
      return;
    }
    this.stringEnd += text;
    if (this.stringEnd.length <= 2 * keptAtEachEnd) return;
    this.stringStart ??= this.stringEnd.slice(0, keptAtEachEnd);
    this.stringEnd = endOf(this.stringEnd);
  }

  private takeQuote(): void {
    const { stringStart, stringEnd } = this;
    this.kept += `${stringStart === undefined ? stringEnd : joinEnds(stringStart, endOf(stringEnd))}"`;
    this.stringStart = undefined;
    this.stringEnd = "";
    this.inString = !this.inString;
  }
}
