// Cuts transcripts in mid-turn, and scores how much of what the agent went on to use is in a capture.
// It measures presence only: it cannot tell whether a handoff is true, so it is a floor and not a goal.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { adapters } from "../../../apps/cli/src/adapters.js";
import type { Sessions } from "../../../packages/core/src/adapter/sessions.js";
import { captureHandoff, digestSession } from "../../../packages/core/src/capture/index.js";
import { ceFormat } from "../../../packages/core/src/documents/formats/index.js";
import { measureAs } from "../../../packages/core/src/redaction/index.js";
import { messageOf } from "../../../packages/core/src/system/index.js";
import { chooseCuts, record, replay } from "./cuts.js";
import { average, findNeeds, mean, measures, plainText, type Scores, scoreText } from "./score.js";

const usage = "Usage: node bench/continuation.mjs [--budget CHARACTERS] [--seed TEXT] TRANSCRIPT...";
const texts = ["Baton", "The conversation's tail, same size", "The same without tool output"];

async function findHost(
  path: string,
): Promise<{ name: string; label: string; sessions: Sessions } | undefined> {
  for (const { name, label = name, sessions } of adapters) {
    if (await sessions?.detect(path)) return sessions && { name, label, sessions };
  }
  return undefined;
}

/** For each cut of a transcript, the scores of each of `texts`. */
async function scoreSession(path: string, budget: number, seed: string): Promise<Scores[][]> {
  const host = await findHost(path);
  if (!host) throw new Error("it is no transcript of a host that Baton reads");
  const recording = await record(host.sessions, path);
  const scores: Scores[][] = [];
  for (const cut of chooseCuts(recording, seed)) {
    const digest = await digestSession(replay(cut.before, recording.reading), path, {
      cwd: process.cwd(),
      env: {},
    });
    const createdAt = recording.reading.updatedAt;
    const { handoff } = captureHandoff({
      digest,
      host,
      parents: new Map(),
      createdAt,
      budget,
      measure: measureAs(ceFormat),
    });
    const text = ceFormat.render(handoff).slice(0, budget);
    const tails = [true, false].map((withOutput) => plainText(cut.before, withOutput).slice(-text.length));
    const needs = findNeeds(cut);
    scores.push([text, ...tails].map((each) => scoreText(each, needs)));
  }
  return scores;
}

function printRow(label: string, scores: Scores): void {
  const shares = measures.map((key) => scores[key]);
  const percents = [...shares, mean(shares)].map((share) =>
    share === undefined ? "-" : (100 * share).toFixed(0),
  );
  console.log(`| ${[label, Math.round(scores.size ?? 0), ...percents].join(" | ")} |`);
}

async function main(): Promise<number> {
  const { values, positionals: paths } = parseArgs({
    allowPositionals: true,
    options: { budget: { type: "string", default: "8000" }, seed: { type: "string", default: "" } },
  });
  const budget = Number(values.budget);
  if (paths.length === 0 || !Number.isInteger(budget) || budget < 1000) throw new Error(usage);
  const sessions: Scores[][][] = [];
  for (const path of paths) {
    try {
      const cuts = await scoreSession(resolve(path), budget, values.seed);
      if (cuts.length > 0) sessions.push(cuts);
      else console.error(`Skipped ${path}: no turn in it is long enough to cut.`);
    } catch (error) {
      console.error(`Skipped ${path}: ${messageOf(error)}`);
    }
  }
  if (sessions.length === 0) return 1;
  console.log(`${sessions.length} sessions, ${sessions.flat().length} cuts.\n`);
  console.log(
    "| Text | Size | Files | Commands | Names | User's words | Score |\n|---|--:|--:|--:|--:|--:|--:|",
  );
  for (const [index, label] of texts.entries()) {
    printRow(label, average(sessions.map((cuts) => average(cuts.map((scores) => scores[index] ?? {})))));
  }
  return 0;
}

main().then(
  (status) => {
    process.exitCode = status;
  },
  (error: unknown) => {
    console.error(messageOf(error));
    process.exitCode = 2;
  },
);
