import type { Task } from "../../adapter/sessions.js";
import { countOf } from "../../system/index.js";
import { graded, type Item, listPart, type Part, ranks } from "../budget.js";
import { showPath } from "../paths.js";
import { code, quoted } from "../quote.js";
import type { Scene } from "../scene.js";
import { touchedFiles } from "./files.js";
import { passagePart } from "./passage.js";

const essentialTasks = 3;
/** In requests by the user. */
const staleAfter = 3;

/** The one in progress first. */
export function openTasks({ digest }: Scene): Task[] {
  const list = digest.tasks?.list ?? [];
  return [
    ...list.filter(({ status }) => status === "active"),
    ...list.filter(({ status }) => status === "open"),
  ];
}

/** Whether the user has moved on so far since the agent last touched its list that it may be abandoned. */
export function tasksAreStale({ digest: { tasks, turns } }: Scene): boolean {
  return turns.filter(({ at, via }) => !via && at > (tasks?.at ?? at)).length >= staleAfter;
}

export function taskParts(scene: Scene): Part[] {
  const show = (text: string, max: number): string => quoted(scene.scrub.seen(text), max);
  const open = openTasks(scene)
    .filter(({ title }) => !scene.isKnown(title))
    .map(({ title, description, status }, index): Item => {
      const text = `${show(title, 200)}${status === "active" ? " (in progress)" : ""}`;
      const rank = graded(
        index < essentialTasks ? ranks.essential : ranks.state,
        index < essentialTasks ? index + 2 : index / 10,
      );
      if (!description || description === title) return { text, rank };
      return {
        text,
        rank,
        fuller: { text: `${text}: ${show(description, 500)}`, rank: graded(ranks.state, 1 + index / 2) },
      };
    });
  const done = (scene.digest.tasks?.list ?? []).filter(
    ({ status, title }) => status === "done" && !scene.isKnown(title),
  );
  return [
    listPart(
      "remaining",
      `Open tasks${tasksAreStale(scene) ? " (not updated for several turns)" : ""}`,
      "open task",
      open,
    ),
    listPart(
      "done",
      "Tasks that the agent marked done",
      "finished task",
      done.map(({ title }, index) => ({
        text: show(title, 200),
        rank: graded(ranks.state, done.length - index + 3),
      })),
    ),
  ];
}

export function planParts(scene: Scene): Part[] {
  const { plans, session, turns } = scene.digest;
  return plans.map(({ at, text, approved, path }) => {
    const edited = touchedFiles(scene.digest, scene.tree).filter(
      (file) => !file.local && file.at > at,
    ).length;
    const hasMovedOn = session.ending === "finished" || turns.some((turn) => !turn.via && turn.at > at);
    // A plan that has been worked through is background. One that is under way is the work.
    const isBackground = edited > 0 && hasMovedOn && openTasks(scene).length === 0;
    const lead = [
      edited > 0 && `Work on it has begun or is done: ${countOf(edited, "file")} changed after it.`,
      path && `In full: ${showPath(path, scene)}`,
    ];
    return passagePart({
      role: approved ? "decisions" : "other",
      heading: approved
        ? "Decision: the plan that the user approved"
        : "The agent's plan (not approved, as far as the transcript shows)",
      lead: lead.filter(Boolean).join(" "),
      text: scene.scrub.seen(text),
      noun: approved ? "the approved plan" : "the proposed plan",
      rank: ranks.state,
      length: isBackground ? 800 : 2000,
      outline: true,
    });
  });
}

export function commitsPart(scene: Scene): Part {
  const commits = scene.commits?.length && !scene.since ? scene.commits : scene.digest.commits.toReversed();
  return listPart("done", "Commits", "commit", [
    ...scene.digest.pullRequests
      .filter(({ url }) => !scene.isKnown(url))
      .map(({ url }) => ({ group: "Pull request", text: code(scene.scrub.seen(url)), rank: ranks.state })),
    ...commits
      .filter(({ hash }) => !hash || !scene.isKnown(hash.slice(0, 7)))
      .slice(0, 100)
      .map(({ hash, subject }, index) => ({
        text: `${hash ? `${code(hash.slice(0, 7))} ` : ""}${quoted(scene.scrub.seen(subject), 120)}`,
        rank: graded(ranks.state, index),
      })),
  ]);
}

export function referenceParts(scene: Scene): Part[] {
  const { instructions, reads, files, skills } = scene.digest;
  const paths = (group: string, list: readonly string[], rank: number): Item[] =>
    [...new Set(list.map((path) => showPath(path, scene)))]
      .filter((text) => !scene.isKnown(text))
      .map((text, index) => ({ group, text, rank: graded(rank, index) }));
  const read =
    files.length > 0
      ? []
      : reads
          .map(({ path }) => path)
          .reverse()
          .slice(0, 20);
  return [
    listPart(
      "skills",
      "Skills",
      "skill",
      skills
        .filter(({ name }) => !scene.isKnown(name))
        .map(({ name }) => ({
          group: "Used in this session",
          text: code(scene.scrub.seen(name), 80),
          rank: graded(ranks.state, 1),
        })),
    ),
    listPart("references", "References", "reference", [
      ...paths("Instruction files that applied", instructions, ranks.essential),
      ...paths("Files read", read, ranks.spare),
    ]),
  ];
}
