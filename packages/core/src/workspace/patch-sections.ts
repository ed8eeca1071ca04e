export const maxPatchBytes: number = 16 * 2 ** 20;

/** One `diff --git` of a patch. A file that became a link, or the reverse, has two. */
export interface PatchSection {
  content: Buffer;
  /** The id of the file's new contents, perhaps shortened. Absent when only its mode changes. */
  newId?: string;
  /** Present when the file is new, or its mode changes. */
  newMode?: string;
  deletes: boolean;
  submodule: boolean;
}

/** Every line of a file's contents has a prefix, so none can pass for the start of a section. */
export function splitPatch(patch: Buffer): PatchSection[] {
  return patch
    .toString("latin1")
    .split(/(?<=\n)(?=diff --git )/)
    .filter((text) => text !== "")
    .map((text) => {
      const [header = ""] = text.split(/\n(?:--- |GIT binary patch)/, 1);
      return {
        content: Buffer.from(text, "latin1"),
        newId: /\nindex \w+\.\.(\w+)/.exec(header)?.[1],
        newMode: /\nnew (?:file )?mode (\d+)/.exec(header)?.[1],
        deletes: header.includes("\ndeleted file mode "),
        // The first release wrote a submodule's edits as a hunk with no `index` line.
        submodule:
          /\n.* 160000(?:\n|$)/.test(header) ||
          (!header.includes("\nindex ") && text.includes("\n+Subproject commit ")),
      };
    });
}

/** Git writes a path in which a folder's name ends in a space without quotes, and then cannot read it back. */
export function quoteAmbiguousNames(patch: Buffer): Buffer {
  if (!patch.includes(" /")) return patch;
  const quote = (text: string): string =>
    text.replace(/^diff --git a\/(.* \/.*) b\/\1\n/, 'diff --git "a/$1" "b/$1"\n');
  return Buffer.from(
    splitPatch(patch)
      .map(({ content }) => quote(content.toString("latin1")))
      .join(""),
    "latin1",
  );
}
