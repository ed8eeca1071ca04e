import { type Handoff, textOfRole } from "../model/index.js";
import { findEmails } from "../redaction/index.js";
import { escapeRegExp, oneLine } from "../system/index.js";
import type { WorkingTree } from "../workspace/index.js";
import type { Limit } from "./budget.js";
import type { SessionDigest, Timed } from "./digest/types.js";
import { findOtherTree } from "./paths.js";
import { Redactor } from "./redactor.js";

export interface CaptureInput extends Limit {
  digest: SessionDigest;
  host: { name: string; label: string };
  /** As much of the session's id as tells it apart. */
  shortId?: string;
  /** Absent when the session's directory is not this one. */
  tree?: WorkingTree;
  /** Git's log since the session began. */
  commits?: { hash: string; subject: string }[];
  /** Those of `digest.parents` that could be found, by id. */
  parents: ReadonlyMap<string, Handoff>;
  /** Whether the session's own agent is running Baton. */
  isCalling?: boolean;
  focus?: string;
  /** A handoff's id: keep only what happened after the session received it. */
  since?: string;
  createdAt: string;
}

export interface Parent extends Timed {
  id: string;
  handoff: Handoff;
}

/** What every part of a capture works from. */
export interface CaptureContext extends Omit<CaptureInput, "parents"> {
  /** The handoffs to carry forward, oldest first. */
  parents: Parent[];
  /** The ids of handoffs that the session received and that are no longer to be found. */
  missing: string[];
  /** The last handoff from another session. */
  parentId: string | undefined;
  /** The title of the handoff that `since` names. */
  sinceTitle: string | undefined;
  /** The worktree or project that the latest work was in, when that is not the session's own. */
  otherTree: string | undefined;
  redactor: Redactor;
  /** Whether the draft that is being completed already says this. */
  isKnown(text: string): boolean;
}

function digestSince(digest: SessionDigest, start: number): SessionDigest {
  const after = <Value extends Timed>(values: Value[]): Value[] => values.filter(({ at }) => at > start);
  return {
    ...digest,
    deliveries: after(digest.deliveries),
    turns: after(digest.turns),
    messages: after(digest.messages),
    runs: after(digest.runs),
    files: after(digest.files),
    reads: after(digest.reads),
    declined: after(digest.declined),
    steps: after(digest.steps),
    commits: after(digest.commits),
    pullRequests: after(digest.pullRequests),
    doneTasks: after(digest.doneTasks),
    plans: after(digest.plans),
    skills: after(digest.skills),
    tasks: digest.tasks && after([digest.tasks])[0],
    summary: undefined,
  };
}

/** A draft that names `lib/data.json` has not named `data.js`, nor has "not" said "no". */
function holdsWhole(text: string, part: string): boolean {
  if (!text.includes(part)) return false;
  return (
    part.length > 200 || new RegExp(`(?<![\\w-]|\\w/)${escapeRegExp(part)}(?![\\w/-]|\\.\\w)`).test(text)
  );
}

export function prepareCapture(input: CaptureInput, draft?: Handoff): CaptureContext {
  const drafted = oneLine((draft?.sections ?? []).map(({ text }) => text.replace(/^[ >]+/gm, "")).join("\n"));
  const start = input.digest.deliveries.find(({ id }) => id === input.since)?.at;
  const digest = start === undefined ? input.digest : digestSince(input.digest, start);
  const isForeign = ({ id }: { id: string }): boolean =>
    input.parents.get(id)?.source?.sessionId !== digest.session.id;
  const received = digest.deliveries.filter(isForeign);
  const parents = received.flatMap(({ id, at }) => {
    const handoff = input.parents.get(id);
    return handoff ? [{ id, at, handoff }] : [];
  });
  const typed = [
    ...input.digest.turns.flatMap(({ text }) => [text.head, text.tail ?? ""]),
    ...parents.map(({ handoff }) => textOfRole(handoff, "user")),
  ];
  return {
    ...input,
    digest,
    since: start === undefined ? undefined : input.since,
    sinceTitle: start === undefined ? undefined : input.parents.get(input.since ?? "")?.title,
    otherTree: findOtherTree({ digest, tree: input.tree }),
    parents,
    missing: received.map(({ id }) => id).filter((id) => !input.parents.has(id)),
    parentId: input.digest.deliveries.findLast(isForeign)?.id,
    isKnown: (text) => drafted !== "" && holdsWhole(drafted, oneLine(text)),
    redactor: new Redactor(new Set(typed.filter((text) => text.includes("@")).flatMap(findEmails))),
  };
}
