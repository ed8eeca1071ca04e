import { existsSync } from "node:fs";
import { dirname, join, win32 } from "node:path";
import { BatonError } from "@baton-handoff/core";
import { lineStart, linesOf, type ReadingLog } from "@baton-handoff/core/internal/kit/transcripts";
import { asText, type Json, namesIn, type Recorder, readRecords } from "@baton-handoff/core/kit";
import { isBookkeeping } from "./links.js";
import { Tools } from "./tools.js";

interface Subagent {
  path: string;
  tools: Tools;
  linesRead: number;
}

/** A subagent's edits and commands are only in its own file. They are recorded where it reports back. */
export class Subagents {
  private readonly started = new Map<string, Subagent>();
  /** Calls whose result has not named their subagent. */
  private readonly unnamed = new Set<string>();
  /** The folder of each workflow, by the id of its task. */
  private readonly workflows = new Map<string, string>();
  private readonly reading = new Set<Subagent>();
  private readonly folders: [own: string, project: string];
  private readonly to: Recorder;
  private readonly log: ReadingLog;

  constructor(transcript: string, to: Recorder, log: ReadingLog) {
    // Version 2.0 kept these files beside the session's.
    this.folders = [join(transcript.replace(/\.jsonl(?:\.zst)?$/, ""), "subagents"), dirname(transcript)];
    this.to = to;
    this.log = log;
  }

  launched(callId: string): void {
    this.unnamed.add(callId);
  }

  returned(callId: string, agentId: string, time: string): void {
    if (agentId) this.unnamed.delete(callId);
    this.reported(agentId, time);
  }

  /** Takes the start of a workflow, whose agents write to a folder of their own. */
  startedWorkflow({ taskId, runId, transcriptDir }: Json, shown: string): void {
    const folder = asText(transcriptDir) || (/^Transcript dir: (.+)/m.exec(shown)?.[1] ?? asText(runId));
    const name = win32.basename(folder);
    if (/^[\w-]+$/.test(name))
      this.workflows.set(asText(taskId) || name, join(this.folders[0], "workflows", name));
  }

  /** Records what a subagent, or each of a workflow's, did up to a time. */
  reported(taskId: string, time: string): void {
    const folder = this.workflows.get(taskId);
    const names = folder ? namesIn(folder).sort() : [];
    const members = names.flatMap((name) => /^agent-(.+)\.jsonl$/.exec(name)?.[1] ?? []);
    for (const agent of folder ? members.map((id) => this.find(id, [folder])) : [this.find(taskId)]) {
      if (agent) this.read(agent, time);
    }
  }

  hasFile(agentId: string): boolean {
    return this.find(agentId) !== undefined;
  }

  /** Records the rest, such as the work of subagents that were still going when the session stopped. */
  finish(): void {
    const agentsByCall = this.agentsByCall();
    for (const taskId of this.workflows.keys()) this.reported(taskId, "");
    do {
      for (const callId of this.unnamed) this.find(agentsByCall.get(callId) ?? "");
      this.unnamed.clear();
      for (const agent of this.started.values()) this.read(agent, "");
    } while (this.unnamed.size > 0);
  }

  private agentsByCall(): Map<string, string> {
    const agents = new Map<string, string>();
    for (const name of namesIn(this.folders[0])) {
      const agentId = /^agent-(.+)\.meta\.json$/.exec(name)?.[1];
      if (!agentId) continue;
      for (const meta of readRecords(join(this.folders[0], name)))
        agents.set(asText(meta.toolUseId), agentId);
    }
    return agents;
  }

  private find(agentId: string, folders: readonly string[] = this.folders): Subagent | undefined {
    if (this.started.has(agentId) || !/^[\w-]+$/.test(agentId)) return this.started.get(agentId);
    const path = folders.map((folder) => join(folder, `agent-${agentId}.jsonl`)).find(existsSync);
    if (path)
      this.started.set(agentId, { path, tools: new Tools(this.to.subagent(agentId), this), linesRead: 0 });
    return this.started.get(agentId);
  }

  private read(agent: Subagent, until: string): void {
    // A subagent may ask after itself, or after the one that started it.
    if (this.reading.has(agent)) return;
    this.reading.add(agent);
    try {
      let count = 0;
      for (const line of linesOf(agent.path)) {
        if (++count <= agent.linesRead || isBookkeeping(lineStart(line))) continue;
        const records = this.log.records(line);
        if (until && asText(records[0]?.timestamp) > until) break;
        agent.linesRead = count;
        for (const record of records) agent.tools.take(record);
      }
    } catch (error) {
      if (!(error instanceof BatonError)) throw error;
      this.to.warn(`${error.message} That subagent's work is left out.`);
    }
    this.reading.delete(agent);
  }
}
