import type { SessionNotice } from "@baton-handoff/core";
import {
  asObject,
  asObjects,
  asText,
  asTexts,
  contentText,
  type Json,
  type Recorder,
  tagText,
  textAt,
  valueAt,
} from "@baton-handoff/core/kit";
import { contentOf, wordsOf } from "./prompts.js";
import { PromptQueue } from "./queue.js";
import type { Speech } from "./speech.js";

const imageSource = /\[Image:? source: (.+?)(?:, original \d[^\]]*)?\](?:$|\s)/gm;
const mentionTypes = new Set(["file", "already_read_file", "pdf_reference", "directory"]);
const schedulingTools = new Set(["CronCreate", "ScheduleWakeup"]);
const maxScheduled = 100;

/** The paths of what came with a prompt, from the records that follow it. */
function attachmentsIn(companions: readonly Json[]): string[] {
  return companions.flatMap((record) => {
    const { type, filename, path } = asObject(record.attachment);
    if (mentionTypes.has(asText(type))) return asTexts(filename ?? path);
    return Array.from(contentText(contentOf(record)).matchAll(imageSource), ([, source = ""]) => source);
  });
}

/** Records what was said to the agent, once, and as the words of whoever said it. */
export class Voices {
  private readonly to: Recorder;
  private readonly onJobNotice: (notice: string) => void;
  private readonly queue = new PromptQueue();
  /** The prompts that the agent scheduled for itself. Older versions replay them as if they were typed. */
  private readonly scheduled: string[] = [];
  private scheduleFired = false;

  constructor(to: Recorder, onJobNotice: (notice: string) => void) {
    this.to = to;
    this.onJobNotice = onJobNotice;
  }

  /** Takes any record of the main conversation. `companions` are the host's additions to a prompt. */
  take(record: Json, speech: Speech | undefined, companions: readonly Json[]): void {
    if (record.type === "queue-operation") this.queue.take(record);
    else if (record.subtype === "scheduled_task_fire") this.scheduleFired = true;
    else if (record.type === "assistant") this.takeReply(record);
    else if (speech) this.takeSpeech(record, speech, companions);
    else if (record.isMeta) this.queue.recorded(wordsOf(contentOf(record)), false);
    else if (record.type === "attachment")
      this.queue.recorded(wordsOf(valueAt(record.attachment, "prompt")), false);
  }

  /** Records what the queue alone holds. True when some of it never reached the agent. */
  finish(): boolean {
    this.flushQueue();
    const undelivered = this.queue.undelivered().filter((text) => !this.scheduled.includes(text));
    for (const text of undelivered) this.to.prompt(text);
    return undelivered.length > 0;
  }

  private takeSpeech(record: Json, speech: Speech, companions: readonly Json[]): void {
    const opensTurn = record.type === "user";
    const origin = valueAt(opensTurn ? record : record.attachment, "origin", "kind");
    const isScheduled =
      !origin && ((opensTurn && this.scheduleFired) || this.scheduled.includes(speech.text));
    this.scheduleFired = false;
    if (!this.queue.recorded(speech.text, opensTurn && speech.from === "user")) return;
    if (opensTurn && speech.from === "user") this.flushQueue();
    if (speech.from !== "user") this.takeNotice(speech);
    else if (isScheduled) this.to.notice({ from: "schedule", text: speech.text });
    else {
      const attachments = [...new Set([...(speech.attachments ?? []), ...attachmentsIn(companions)])];
      this.to.prompt(speech.text, { attachments, midTurn: !opensTurn });
    }
  }

  private takeNotice(notice: SessionNotice): void {
    const jobs = notice.text.split(/<(?:task|bash|agent)-notification>/).slice(1);
    if (jobs.length === 0) this.to.notice(notice);
    for (const job of jobs) {
      this.onJobNotice(job);
      const [summary, report, event] = [
        tagText(job, "summary"),
        tagText(job, "result"),
        tagText(job, "event"),
      ];
      const name = /^Agent "(.+)"/.exec(summary)?.[1];
      if (report) this.to.notice({ from: "agent", ...(name && { name }), text: report });
      // The end of a background command is an event of its own.
      else if (!summary.startsWith("Background command"))
        this.to.notice({ from: "host", text: `${summary}\n${event}` });
    }
  }

  private takeReply(record: Json): void {
    this.scheduleFired = false;
    this.flushQueue();
    for (const { name, input } of asObjects(contentOf(record))) {
      const prompt = schedulingTools.has(asText(name)) && textAt(input, "prompt")?.trim();
      if (prompt && this.scheduled.push(prompt) > maxScheduled) this.scheduled.shift();
    }
  }

  private flushQueue(): void {
    for (const text of this.queue.delivered()) {
      if (this.scheduled.includes(text)) this.to.notice({ from: "schedule", text });
      else this.to.prompt(text, { midTurn: true });
    }
  }
}
