import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { asText, type Recorder } from "@baton-handoff/core/internal/kit";
import {
  findOpeningRecord,
  lineStart,
  type ReadingLog,
  tryTranscript,
} from "@baton-handoff/core/internal/kit/transcripts";
import { entriesOf } from "@baton-handoff/core/internal/system";
import { isBookkeeping } from "./links.js";
import { Tools } from "./tools.js";

interface Subagent {
  path: string;
  tools: Tools;
  linesRead: number;
}

/** A subagent's edits and commands are only in its own file. They are emitted where it reports back. */
export class Subagents {
  private readonly started = new Map<string, Subagent>();
  private readonly due = new Set<Subagent>();
  /** Calls whose result has not named their subagent. */
  private readonly unnamed = new Set<string>();
  private readonly folders: [own: string, project: string];
  private readonly to: Recorder;
  private readonly log: ReadingLog;

  constructor(transcript: string, to: Recorder, log: ReadingLog) {
    // Version 2.0 kept these files beside the session's.
    this.folders = [join(transcript.replace(/\.jsonl(?:\.zst)?$/, ""), "subagents"), dirname(transcript)];
    this.to = to;
    this.log = log;
  }

  get anyDue(): boolean {
    return this.due.size > 0;
  }

  launched(callId: string): void {
    this.unnamed.add(callId);
  }

  returned(callId: string, agentId: string): void {
    if (agentId) this.unnamed.delete(callId);
    this.reported(agentId);
  }

  reported(agentId: string): void {
    const agent = this.find(agentId);
    if (agent) this.due.add(agent);
  }

  hasFile(agentId: string): boolean {
    return this.find(agentId) !== undefined;
  }

  /** Emits what the subagents that have reported did up to a time. */
  async catchUp(until: string): Promise<void> {
    for (const agent of this.due) await this.read(agent, until);
    this.due.clear();
  }

  /** Emits the rest, such as the work of subagents that were still going when the session stopped. */
  async finish(): Promise<void> {
    const agentsByCall = await this.agentsByCall();
    do {
      for (const callId of this.unnamed) this.find(agentsByCall.get(callId) ?? "");
      this.unnamed.clear();
      for (const agent of this.started.values()) {
        await this.read(agent, "");
        agent.tools.abandon();
      }
    } while (this.unnamed.size > 0);
  }

  private async agentsByCall(): Promise<Map<string, string>> {
    const agents = new Map<string, string>();
    for (const { name } of entriesOf(this.folders[0])) {
      const agentId = /^agent-(.+)\.meta\.json$/.exec(name)?.[1];
      if (!agentId) continue;
      const meta = await tryTranscript(join(this.folders[0], name), (file) =>
        findOpeningRecord(file, () => true),
      );
      agents.set(asText(meta?.toolUseId), agentId);
    }
    return agents;
  }

  private find(agentId: string): Subagent | undefined {
    if (this.started.has(agentId) || !/^[\w-]+$/.test(agentId)) return this.started.get(agentId);
    const path = this.folders.map((folder) => join(folder, `agent-${agentId}.jsonl`)).find(existsSync);
    if (path) this.started.set(agentId, { path, tools: new Tools(this.to, this, true), linesRead: 0 });
    return this.started.get(agentId);
  }

  private async read(agent: Subagent, until: string): Promise<void> {
    const opened = await tryTranscript(agent.path, (file) => {
      let count = 0;
      for (const line of file.lines()) {
        if (++count <= agent.linesRead) continue;
        const record = isBookkeeping(lineStart(line)) ? undefined : this.log.parse(line);
        if (until && asText(record?.timestamp) > until) break;
        agent.linesRead = count;
        if (record) agent.tools.take(record);
      }
      return true;
    });
    if (!opened) this.log.warn(`Cannot read ${agent.path}, so that subagent's work is left out.`);
  }
}
