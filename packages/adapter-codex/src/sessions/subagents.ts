import { tryTranscript } from "@baton-handoff/core/internal/kit/transcripts";
import { asText, asTexts, type Json, parseObject, type Recorder } from "@baton-handoff/core/kit";
import { type HistoryOptions, ownEntryTest, readHistory } from "./history.js";
import { type Entry, readHeader } from "./records.js";
import { currentRollouts } from "./rollouts.js";
import { Tools } from "./tools.js";

function threadsNamedBy({ kind, body }: Entry): string[] {
  if (kind === "function_call_output") {
    const spawned: Json | undefined = asText(body.output).startsWith('{"agent_id"')
      ? parseObject(asText(body.output))
      : undefined;
    return asTexts(spawned?.agent_id);
  }
  if (!/^(?:collab_|sub_agent_|Collab|SubAgent)/.test(kind)) return [];
  return asTexts([body.new_thread_id, body.agent_thread_id, body.receiver_thread_ids].flat());
}

/** A subagent's edits and commands are only in its own rollout. They are emitted where the thread hears of it. */
export class Subagents {
  private readonly due = new Set<string>();
  /** How many entries of each subagent have been emitted, and the time of the next, if there is one. */
  private readonly progress = new Map<string, { tools: Tools; count: number; next: string | undefined }>();
  private readonly to: Recorder;
  private readonly options: Pick<HistoryOptions, "log" | "others">;

  constructor(to: Recorder, options: Pick<HistoryOptions, "log" | "others">) {
    this.to = to;
    this.options = options;
  }

  notice(entry: Entry): void {
    for (const id of threadsNamedBy(entry)) this.due.add(id);
  }

  get anyDue(): boolean {
    return this.due.size > 0;
  }

  /** Emits what the subagents that were named did up to a time. */
  async catchUp(until: string): Promise<void> {
    for (const id of this.due) await this.read(id, until);
    this.due.clear();
  }

  /** Emits the rest of their work. */
  async finish(): Promise<void> {
    for (const id of this.progress.keys()) this.due.add(id);
    await this.catchUp("");
    for (const { tools } of this.progress.values()) tools.abandon();
  }

  private async read(id: string, until: string): Promise<void> {
    // A thread that waits names its subagents again and again, mostly with nothing new to read.
    const known = this.progress.get(id);
    if (known && (known.next === undefined || (until !== "" && known.next > until))) return;
    const rollout = currentRollouts(this.options.others().filter(({ threadId }) => threadId === id)).get(id);
    if (!rollout) return;
    const agent = known ?? { tools: new Tools(this.to.subagent(id)), count: 0, next: undefined };
    this.progress.set(id, agent);
    await tryTranscript(rollout.path, async (file) => {
      const header = readHeader(file);
      if (!header?.isSubagent) return;
      const isOwn = ownEntryTest(header);
      let count = 0;
      agent.next = undefined;
      const onEntry = (entry: Entry): void => {
        const time = asText(entry.record.timestamp);
        if (until !== "" && time > until) agent.next ??= time;
        if (agent.next !== undefined || !isOwn(entry, header) || ++count <= agent.count) return;
        agent.count = count;
        agent.tools.take(entry, header.paginated);
        this.notice(entry);
      };
      await readHistory(file, { ...header, base: undefined }, { ...this.options, onEntry });
    });
  }
}
