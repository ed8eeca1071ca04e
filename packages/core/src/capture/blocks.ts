/** Splits Markdown into its top-level list items, paragraphs and fences, each with its line ends. */
export function blocksOf(text: string): string[] {
  const blocks: string[] = [];
  let fence: string | undefined;
  let afterBlank = true;
  for (const line of text.split(/(?<=\n)/)) {
    const blank = line.trim() === "";
    const starts =
      !fence && !blank && (/^(?:[-*+]|\d{1,9}[.)]) /.test(line) || (afterBlank && /^\S/.test(line)));
    if (starts || blocks.length === 0) blocks.push(line);
    else blocks[blocks.length - 1] += line;
    const marker = /^ {0,3}(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
    if (!fence) fence = marker;
    else if (marker?.startsWith(fence)) fence = undefined;
    afterBlank = blank;
  }
  return blocks.filter((block) => block.trim() !== "");
}

/** A block's text without its bullet, number or heading marks, and the indent that goes with them. */
export function bareBlock(block: string): string {
  const marker = /^(?:[-*+]|\d{1,9}[.)]|#{1,6}) +/.exec(block)?.[0] ?? "";
  return block
    .slice(marker.length)
    .replace(new RegExp(`\\n {0,${marker.length}}`, "g"), "\n")
    .trim();
}
