import type { CaptureContext } from "./context.js";
import { sessionFiles } from "./parts/files.js";
import { weights } from "./weights.js";
import { scoreNovelty } from "./words/novelty.js";
import { isUnspaced, widthOf } from "./words/terms.js";

const maxKeywords = 8;

const stopWords =
  "about actually add after again all also and any are batch been before but can continue could does don each first fix for from get going good has have here how image into its just keep let like look looks make may more must need never next not now okay one only our out please redacted run see should some still sure take than thanks that the their them then there these they this too use want was what when where which while why will with would yes you your aber auch bitte das dem den der die ein eine für ist mit nicht und weiter auf aus von ich sie wir con del favor las los para por que una avec dans des est les pas pour une 一下 这个 這個 然后 然後 可以 需要 裡面 里面 我们 我們 不要 继续 帮我 幫我 com github http https www src well yeah think using";

let segmenter: Intl.Segmenter | undefined;

function wordsOf(text: string): string[] {
  const runs =
    text
      .toLowerCase()
      .match(
        /[\u3400-\u9FFF]{2,}|[\u30A1-\u30FC]{2,}|[a-z\u00DF-\u052F\uAC00-\uD7AF](?:-?[\w\u00DF-\u052F\uAC00-\uD7AF])*/g,
      ) ?? [];
  return runs.flatMap((run) => {
    if (!/^[\u3400-\u9FFF]{5}/.test(run)) return run;
    // Loading the dictionary is slow, so only a run too long to be one word pays for it.
    segmenter ??= new Intl.Segmenter("zh", { granularity: "word" });
    return [...segmenter.segment(run)].map(({ segment }) => segment);
  });
}

/** The words of the title and the focus, the names of the files, and the words that the user came back to. */
export function keywordsOf(context: CaptureContext, title: string, prose: readonly string[]): string[] {
  const stop = new Set(stopWords.split(" "));
  const scores = new Map<string, number>();
  const add = (text: string, weight: number): void => {
    for (const word of new Set(wordsOf(text))) {
      const isWord = isUnspaced(word) ? word.length > 1 : widthOf(word) > 2;
      if (isWord && word.length <= 24 && !stop.has(word)) scores.set(word, (scores.get(word) ?? 0) + weight);
    }
  };
  add(title, weights.keyword.title);
  add(context.redactor.redact(context.focus ?? ""), weights.keyword.focus);
  add(
    context.redactor.redact(context.parents.at(-1)?.handoff.keywords.join(" ") ?? ""),
    weights.keyword.parent,
  );
  for (const path of sessionFiles(context.digest, context.tree).slice(-4))
    add(context.redactor.redact(path).replace(/^.*\/|(?<=\w)\..*$/g, ""), weights.keyword.fileName);
  scoreNovelty(prose).forEach(({ kind, score }, index) => {
    if (kind === "novel" && score > weights.keyword.leastNovelty && widthOf(prose[index] ?? "") > 30)
      add(prose[index] ?? "", score);
  });
  return [...scores]
    .sort((a, b) => b[1] - a[1])
    .slice(0, maxKeywords)
    .map(([word]) => word);
}
