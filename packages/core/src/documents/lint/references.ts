import { existsSync } from "node:fs";
import { basename, isAbsolute, join, relative } from "node:path";
import type { Handoff, Role } from "../../model/index.js";
import { entriesOf } from "../../system/index.js";
import { proseLines, writersSections } from "./prose.js";

/** The sections that speak of files as being there. Elsewhere a name may be of a file that is planned, or gone. */
const listingRoles: readonly Role[] = ["files", "references", "done", "verified"];

/** What makes a line, or the heading above it, no plain statement that its files exist. */
const qualifier =
  /\b(?:delet|remov|renam|mov(?:e|ing)|revert|replac|drop|merg|will be|todo|missing|absent|gone\b|no longer|not exist|n't exist|not yet|no such|instead of|e\.g\.|for example|gitignored|planned|to (?:be )?(?:creat|add|writ))|\(D\)|→|->|=>|删除|削除|삭제|gelöscht|eliminad|supprimé/i;

const filePath = /^(?:[\p{L}\p{N}_@.+()[\]-]+\/)*[\p{L}\p{N}_@.+[\]-]*[\p{L}\p{N}_\]]\.[a-z][a-z0-9]{0,7}$/u;
const notAFile =
  /^(?:[\w-]+\.)+(?:com|org|net|io|dev|ai|app|co)(?:\/|$)|^@|\.\.|\.[a-z]{1,4}\/[^/]+$|^path\/to\/|^[A-Z][a-z]+\.js$/;
/** Without a folder, only these endings tell a file from `process.env` or `res.json`. */
const sourceFile = /\.(?:md|[cm]?[jt]sx?|py|rs|go|rb|java|kt|swift|php|sh|ya?ml|toml|css|html)$/;

const maxPaths = 500;
const maxFolders = 2000;

interface Mention {
  path: string;
  /** A line number shows that the writer had the file open. */
  hasLine: boolean;
}

function mentionsIn(line: string, root: string): Mention[] {
  // A command or a pattern names no one file.
  const text = line
    .replace(/\]\(/g, "] ")
    .replace(/`[^`]{1,300}`/g, (code) => (/[\s*<{]/.test(code) ? " " : code));
  return text.split(/[\s`"'*,;<>|，。、：（）]+/).flatMap((word) => {
    if (word.length > 300 || !word.includes(".")) return [];
    const located = word.replace(/^[([]|[)\].:!?]+$/g, "");
    const written = located.replace(/(?::\d[\d:–-]*|#[\w-]+)$/, "");
    const path = (isAbsolute(written) ? relative(root, written) : written)
      .replaceAll("\\", "/")
      .replace(/^\.\//, "");
    const isFile =
      filePath.test(path) && !notAFile.test(path) && (path.includes("/") || sourceFile.test(path));
    return isFile ? { path, hasLine: /:\d/.test(located) } : [];
  });
}

/** Writers shorten paths, or give them from a package's folder, so look for them deeper, the nearest folders first. */
function absentEverywhere(paths: readonly string[], root: string): string[] {
  const absent = new Set(paths);
  const byName = new Set(paths.map((path) => basename(path).normalize()));
  const folders = [""];
  for (let index = 0; index < Math.min(folders.length, maxFolders) && absent.size > 0; index++) {
    for (const entry of entriesOf(join(root, folders[index] ?? ""))) {
      const full = `${folders[index]}/${entry.name}`;
      if (entry.isDirectory() && entry.name !== ".git" && entry.name !== "node_modules") folders.push(full);
      if (!byName.has(entry.name.normalize())) continue;
      for (const path of absent) if (full.normalize().endsWith(`/${path.normalize()}`)) absent.delete(path);
    }
  }
  // In a tree too large to search, a bare name may well be somewhere.
  return [...absent].filter((path) => path.includes("/") || folders.length <= maxFolders);
}

/** Files that the handoff lists as existing, or cites by line, and that are not under `root`. Nothing outside it is looked at. */
export function missingReferences(handoff: Handoff, root: string): string[] {
  const mentioned = new Set<string>();
  const excused = new Set<string>();
  for (const section of writersSections(handoff)) {
    let subheading = "";
    for (const line of proseLines(section)) {
      const mentions = mentionsIn(line, root);
      if (mentions.length === 0 && /^#|[:：]\**$|^\*\*.*\*\*$/.test(line.trim())) subheading = line;
      const words = line.split(" ").filter((word) => !/\w[./]\w\w/.test(word));
      const isQualified = qualifier.test([section.heading, subheading, ...words].join(" "));
      for (const { path, hasLine } of mentions) {
        if (isQualified && !hasLine) excused.add(path);
        else if (hasLine || listingRoles.includes(section.role)) mentioned.add(path);
      }
    }
  }
  const paths = [...mentioned].filter((path) => !excused.has(path)).slice(0, maxPaths);
  // A writer may start a path with the project's own folder, which has another name here.
  const fromTop = (path: string): string[] => {
    const [top = "", ...rest] = path.split("/");
    return rest.length < 2 || existsSync(join(root, top)) ? [path] : rest;
  };
  return absentEverywhere(
    paths.filter((path) => !existsSync(join(root, ...fromTop(path)))),
    root,
  );
}
