import { existsSync } from "node:fs";
import { isAbsolute, join, relative } from "node:path";
import type { Handoff, Role, Section } from "../model/index.js";
import { proseLines, writersSections } from "./prose.js";

/** Sections whose files may rightly be absent: still to be written, unwanted, or given up. */
const unbuiltRoles: readonly Role[] = [
  "goal",
  "acceptance",
  "remaining",
  "failed",
  "constraints",
  "questions",
];

const absence =
  /\b(?:delet|remov|renam|mov(?:e|ing)|revert|missing|absent|gone\b|no longer|not exist|n't exist|not yet|no such|instead of|e\.g\.|for example)|\(D\)|删除|削除|삭제|gelöscht|eliminad|supprimé/i;
const creation =
  /\b(?:creat|add|writ|new\b|generat|scaffold|extract|split|implement|cria|crea|cré|erstell)|新建|创建|作成|생성/i;

const filePath = /^(?:[\p{L}\p{N}_@.+()[\]-]+\/)*[\p{L}\p{N}_@.+[\]-]*[\p{L}\p{N}_\]]\.[a-z][a-z0-9]{0,7}$/u;
const notAFile =
  /^(?:[\w-]+\.)+(?:com|org|net|io|dev|ai|app|co)(?:\/|$)|^@|\.\.|^(?:\w+\.js\/)+\w+\.js$|^path\/to\//i;
const maxChecked = 500;

/** A bare name could be anywhere in the tree, so it counts only as an entry of a list of files. */
function pathsIn(line: string, { role }: Section, root: string): string[] {
  const text = line
    .replace(/\]\(/g, "] ")
    .replace(/`[^`]{1,300}`/g, (code) => (/\s/.test(code) ? " " : code));
  return text.split(/[\s`"'*,;<>|，。、：（）]+/).flatMap((word) => {
    if (word.length > 300) return [];
    const written = word.replace(/^[([]|[)\].:!?]+$/g, "").replace(/(?::\d[\d:–-]*|#[\w-]+)$/, "");
    const path = (isAbsolute(written) ? relative(root, written) : written)
      .replaceAll("\\", "/")
      .replace(/^\.\//, "");
    const isListed =
      (role === "files" || role === "references") && /^[-*+] `?$/.test(line.slice(0, line.indexOf(word)));
    return filePath.test(path) && !notAFile.test(path) && (path.includes("/") || isListed) ? path : [];
  });
}

/** Files that the handoff speaks of as existing and that are not under `root`. Nothing outside it is looked at. */
export function missingReferences(handoff: Handoff, root: string): string[] {
  const mentioned = new Set<string>();
  const excused = new Set<string>();
  for (const section of writersSections(handoff)) {
    for (const line of proseLines(section)) {
      const words = line.replace(/\S{0,200}\/\S*/g, " ");
      const isExcused = absence.test(words) || (section.role === "next" && creation.test(words));
      if (!isExcused && unbuiltRoles.includes(section.role)) continue;
      for (const path of pathsIn(line, section, root)) (isExcused ? excused : mentioned).add(path);
    }
  }
  const paths = [...mentioned].filter((path) => !excused.has(path)).slice(0, maxChecked);
  const { cwd, root: recordedRoot } = handoff.workspace ?? {};
  const below = cwd && recordedRoot ? relative(recordedRoot, cwd) : "";
  const bases = below.startsWith("..") || isAbsolute(below) ? [root] : [root, join(root, below)];
  const present = paths.filter((path) => bases.some((base) => existsSync(join(base, path))));
  // Writers shorten a path that they have given in full.
  return paths.filter((path) => !present.some((full) => full === path || full.endsWith(`/${path}`)));
}
