import type { Handoff, Status, Workspace } from "../model/index.js";
import { clip, countOf, oneLine } from "../text/index.js";
import { detectLanguage } from "./language.js";
import { sessionFiles } from "./parts/files.js";
import { endings, pendingQuestion } from "./parts/next.js";
import { standingFailures } from "./parts/runs.js";
import { quoted } from "./quote.js";
import type { Scene } from "./scene.js";
import { scoreNovelty } from "./words/novelty.js";
import { segmentsOf } from "./words/segments.js";
import { isUnspaced, widthOf } from "./words/terms.js";
import type { Turn } from "./words/turn.js";

const maxTitle = 70;
const maxKeywords = 10;

const stopWords =
  "about actually add after again all also and any are batch been before but can continue could does don each first fix for from get going good has have here how image into its just keep let like look looks make may more must need never next not now okay one only our out please redacted run see should some still sure take than thanks that the their them then there these they this too use want was what when where which while why will with would yes you your aber auch bitte das dem den der die ein eine für ist mit nicht und weiter con del favor las los para por que una avec dans des est les pas pour une";

/** What the user wrote in a turn, without what they pasted. */
function proseOf({ text }: Turn): string[] {
  return segmentsOf(text.slice(0, 5000)).flatMap((segment) => (segment.pasted ? [] : segment.text));
}

function tidyTitle(sentence: string): string {
  const bare = oneLine(
    sentence.replace(/<REDACTED>|\[(?:image|…)[^\]]{0,40}\]|[`*<>]/gi, " ").replace(/^[\s#+-]+/, ""),
  )
    .replace(/HANDOFF (?=[A-Z])/g, "Handoff ")
    .replace(/[.。:：,\s#]{1,20}$/, "");
  const limit = Math.floor((maxTitle * bare.length) / Math.max(1, widthOf(bare)));
  return bare.length <= limit ? bare : clip(bare, limit).replace(/[,;:]? \S{0,15}…$/, "…");
}

/** From the first sentence that says enough to name the work. */
function titleOf(scene: Scene, turns: readonly Turn[]): string {
  const parent = scene.parents.at(-1);
  const startsWithParent = parent && parent.at < (scene.digest.turns[0]?.at ?? Number.POSITIVE_INFINITY);
  if (startsWithParent && parent.handoff.title) return tidyTitle(scene.scrub.typed(parent.handoff.title));
  const sentences = turns.slice(0, 5).flatMap((turn) => proseOf(turn).slice(0, 3).map(tidyTitle));
  const title =
    sentences.find((sentence) => widthOf(sentence) >= 12) ?? (scene.digest.summary ? "" : sentences[0]);
  return title || `${scene.host.label} session ${scene.digest.session.id.slice(0, 8)}`;
}

/** The names of the files, and the words that the user came back to. */
function keywordsOf(scene: Scene, title: string, prose: readonly string[]): string[] {
  const stop = new Set(stopWords.split(" "));
  const scores = new Map<string, number>();
  const add = (text: string, weight: number): void => {
    const words =
      text
        .toLowerCase()
        .match(
          /[\u3400-\u9FFF]{2,8}|[\u30A1-\u30FC]{2,12}|[a-z\u00DF-\u052F\uAC00-\uD7AF][\w\u00DF-\u052F\uAC00-\uD7AF-]*/g,
        ) ?? [];
    for (const word of new Set(words)) {
      const isWord = isUnspaced(word) || (widthOf(word) >= 3 && word.length <= 24 && !stop.has(word));
      if (isWord) scores.set(word, Math.min(6, (scores.get(word) ?? 0) + weight));
    }
  };
  add(title, 4);
  add(scene.scrub.typed(scene.focus ?? ""), 4);
  add(scene.scrub.typed(scene.parents.at(-1)?.handoff.keywords.join(" ") ?? ""), 1);
  for (const path of sessionFiles(scene.digest, scene.tree).slice(-5))
    add(scene.scrub.typed(path).replace(/^.*\/|\..*$/g, ""), 2);
  scoreNovelty(prose).forEach(({ kind, score }, index) => {
    if (kind === "novel" && score > 0.35) add(prose[index] ?? "", score);
  });
  return [...scores]
    .sort((a, b) => b[1] - a[1])
    .slice(0, maxKeywords)
    .map(([word]) => word);
}

function summaryOf(scene: Scene, turns: readonly Turn[]): string {
  const files = sessionFiles(scene.digest, scene.tree).length;
  const failures = standingFailures(scene.digest).length;
  const latest = turns.at(-1);
  const request = latest && (proseOf(latest).join("") || latest.text);
  const state = [
    files > 0 && `${countOf(files, "file")} changed`,
    failures > 0 && `${countOf(failures, "failed command")}`,
  ].filter(Boolean);
  const ending = `${scene.host.label} ${endings[scene.digest.session.ending]}${state.length > 0 ? ` with ${state.join(" and ")}` : ""}`;
  return request ? `${ending}; the user last said ${quoted(clip(oneLine(request), 80), 80)}.` : `${ending}.`;
}

function statusOf(scene: Scene): Status {
  if (pendingQuestion(scene)) return "blocked";
  const { ending } = scene.digest.session;
  return ending === "finished" || ending === "interrupted" ? "paused" : "in_progress";
}

function workspaceOf({ tree, digest: { session } }: Scene): Workspace {
  return tree?.identity ?? withoutAbsent({ cwd: session.cwd, branch: session.branch, head: session.commit });
}

export function withoutAbsent<Value extends object>(value: Value): Value {
  return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== undefined)) as Value;
}

/** A capture without its sections. */
export function describeSession(scene: Scene, turns: readonly Turn[]): Handoff {
  const { session } = scene.digest;
  const title = titleOf(scene, turns);
  const prose = [...turns.slice(0, 20), ...turns.slice(20).slice(-60)].flatMap((turn) =>
    proseOf(turn).slice(0, 20),
  );
  return withoutAbsent({
    version: 1,
    title,
    summary: summaryOf(scene, turns),
    keywords: keywordsOf(scene, title, prose),
    createdAt: scene.createdAt,
    focus: scene.focus,
    status: statusOf(scene),
    language: detectLanguage(prose.join("\n")) ?? scene.parents.at(-1)?.handoff.language,
    source: { host: scene.host.name, sessionId: session.id, transcript: session.path, kind: "capture" },
    parent: scene.parentId,
    workspace: workspaceOf(scene),
    sections: [],
  });
}
