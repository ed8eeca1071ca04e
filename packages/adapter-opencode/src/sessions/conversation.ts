import {
  asNumber,
  asObject,
  asObjects,
  asText,
  contentText,
  type Json,
  numberAt,
  type Recorder,
  textAt,
  valueAt,
} from "@baton-handoff/core/kit";
import type { OpencodeSession } from "./database.js";
import { type Ending, endingOfError, endingOfFailure } from "./endings.js";
import type { Log } from "./log.js";
import { takePrompt } from "./prompts.js";
import { type Subagent, Subagents } from "./subagents.js";
import { childOf, commandResult, shellEdits, toolResult, unwrap } from "./tools.js";

interface Sources {
  log?: Log;
  /** The messages of a subagent's session. */
  messagesOf?(id: string): Iterable<Json>;
}

/** OpenCode's own filler in the user's place, and the contents of attached files. */
const filler =
  /^(?:The following (?:tool|shell command) was executed by the user|Continue if you have next steps|Summarize the task tool output|Called the Read tool|<(?:path|file|system-reminder)>)/;
const planFile = /(?:^|[/\\])plans?[/\\][^/\\]+\.md$/;

/** When a message or a call was last written to, in milliseconds. */
function timeOf(record: Json): number {
  return (
    numberAt(record, "time", "completed") ??
    asNumber(record.updated) ??
    numberAt(record, "time", "created") ??
    0
  );
}

function isTyped({ type, synthetic, ignored }: Json): boolean {
  return type === "text" && !synthetic && !ignored;
}

/** Reads one session's messages, which are `{info, parts}` in 1.x and have a `type` in 2.x. */
export class Conversation {
  private readonly session: Pick<OpencodeSession, "id" | "revertedFrom" | "subpath"> & { headless?: boolean };
  private readonly to: Recorder;
  private readonly sources: Sources;
  private readonly subagents = new Subagents((id) => this.openSubagent(id));
  private isUserCommand = false;
  private plan: { path: string; text: string } | undefined;
  /** The last message, if it is a reply that never ended, and the sessions that it may be waiting for. */
  private unfinished: { since: number; sessions: string[] } | undefined;

  constructor(session: Conversation["session"], to: Recorder, sources: Sources = {}) {
    this.session = session;
    this.to = to;
    this.sources = sources;
  }

  read(messages: Iterable<Json>): void {
    let isUndone = false;
    for (const message of messages) {
      isUndone ||= (textAt(message, "info", "id") ?? asText(message.id)) === this.session.revertedFrom;
      if (!isUndone) this.take(message);
      else if (
        message.type === "user" ||
        (valueAt(message, "info", "role") === "user" && asObjects(message.parts).some(isTyped))
      )
        this.to.leftOut(1);
    }
    if (!isUndone) this.subagents.finish();
    const { since = 0, sessions = [] } = this.unfinished ?? {};
    for (const id of sessions) {
      const failure = this.sources.log?.failure(id, since);
      if (failure) this.endIfLimited(endingOfFailure(failure));
    }
  }

  private take(message: Json): void {
    const { to } = this;
    const info = asObject(message.info);
    const type = asText(message.type ?? info.role);
    const hasBody = (message.parts ?? message.text ?? message.files) !== undefined;
    if (type === "user" && !hasBody) to.unknown(type);
    else if (type === "user" && message.info) this.takeUserParts(asObjects(message.parts));
    else if (type === "user") this.takeUser(asText(message.text), message.files);
    else if (type === "assistant" && message.info) this.takeAssistant(info, asObjects(message.parts));
    else if (type === "assistant") this.takeAssistant(message, asObjects(message.content));
    else if (type === "synthetic") this.takeSynthetic(message);
    else if (type === "system") to.context(asText(message.text));
    else if (type === "skill") to.emit({ type: "skill", name: asText(message.name) });
    else if (type === "shell")
      this.takeUserCommand(message.command, textAt(message, "output", "output"), message);
    else if (type === "idle") this.takeIdle(message);
    else if (type === "compaction") {
      if (message.status === "completed")
        to.emit({ type: "compaction", summary: textAt(message, "summary") });
    } else if (!type.endsWith("-switched")) to.unknown(type);
  }

  private takeUser(text: string, files: unknown): void {
    this.isUserCommand = false;
    this.unfinished = undefined;
    takePrompt(text, files, this.to);
  }

  private takeUserParts(parts: Json[]): void {
    // A command that runs in a subagent leaves no text of the user's.
    const commands = parts
      .filter(({ type }) => type === "subtask")
      .map(({ command, prompt }) => (command ? `/${command}` : asText(prompt)));
    const text = [contentText(parts.filter(isTyped)), ...commands].join("\n").trim();
    const files = parts.filter(({ type }) => type === "file");
    const isPrompt = text !== "" || files.length > 0;
    for (const part of parts.filter(({ synthetic }) => synthetic)) {
      if (isPrompt) this.to.context(asText(part.text));
      else this.takeSynthetic(part);
    }
    if (isPrompt) this.takeUser(text, files);
  }

  private takeSynthetic(message: Json): void {
    const { to, plan } = this;
    const text = asText(message.text);
    const metadata = asObject(message.metadata);
    const [, child, state] = /^<(?:task id|subagent sessionID)="(.+?)" state="(\w+)"/.exec(text) ?? [];
    this.isUserCommand = text === "The following tool was executed by the user";
    if (child) {
      this.subagents.catchUp(child, timeOf(message));
      to.jobEnded(child, { text: unwrap(text), outcome: state === "completed" ? "passed" : "failed" });
    } else if (metadata.source === "shell") {
      to.jobEnded(asText(metadata.shellID), commandResult(unwrap(text), metadata));
    } else if (/^The plan at .* has been approved/.test(text)) {
      if (plan) to.emit({ type: "plan", ...plan, approved: true });
      to.emit({ type: "user", text: "Approved the plan.", via: "plan-approval" });
    } else if (filler.test(text) || metadata.compaction_continue) to.context(text);
    else to.notice({ from: metadata.source === "schedule" ? "schedule" : "host", text });
  }

  /** A command that the user ran with `!`. It does not change how the last turn ended. */
  private takeUserCommand(command: unknown, output: string | undefined, metadata: Json): void {
    const { exitCode } = commandResult("", metadata);
    const outcome = exitCode === undefined ? "unknown" : exitCode === 0 ? "passed" : "failed";
    this.to.emit({ type: "command", command: asText(command), outcome, exitCode, output: output ?? "" });
  }

  private takeAssistant(info: Json, parts: Json[]): void {
    const { to } = this;
    const calls = parts.filter(({ type }) => type === "tool");
    if (this.isUserCommand) {
      this.isUserCommand = false;
      for (const state of calls.map((call) => asObject(call.state))) {
        this.takeUserCommand(
          valueAt(state, "input", "command"),
          textAt(state, "metadata", "output"),
          asObject(state.metadata),
        );
      }
      return;
    }
    const { error, finish, retry, summary } = info;
    const text = contentText(parts.filter(isTyped));
    if (summary === true && text && !error) to.emit({ type: "compaction", summary: text });
    if (summary !== true) to.say(text);
    const snapshots = [...parts.filter(({ type }) => type === "patch"), asObject(info.snapshot)];
    for (const path of shellEdits(calls, snapshots, this.session.subpath))
      to.emit({ type: "file", action: "edited", path });
    const wasRefused = calls.map((call) => this.takeCall(call)).includes("refused");

    const isEnded = numberAt(info, "time", "completed") !== undefined;
    const children = calls.map((call) =>
      childOf(asText(call.tool), asObject(valueAt(call, "state", "metadata"))),
    );
    const since = numberAt(info, "time", "created") ?? 0;
    this.unfinished = error || finish ? undefined : { since, sessions: [this.session.id, ...children] };
    if (error) this.end(endingOfError(asObject(error), timeOf(info)));
    // Headless, OpenCode itself refuses what it would have asked about.
    else if (wasRefused) to.ending(this.session.headless ? "error" : "interrupted");
    else if (isEnded && !finish && parts.length === 0) to.ending("interrupted");
    else to.ending(finish && finish !== "tool-calls" && finish !== "unknown" ? "finished" : "mid-turn");
    if (retry && !finish) this.endIfLimited(endingOfError(asObject(asObject(retry).error), timeOf(info)));
  }

  /** `refused`: the user said no and gave no other instruction, which ends the turn. */
  private takeCall(call: Json): "refused" | undefined {
    const [id, name] = [asText(call.callID ?? call.id), asText(call.tool ?? call.name)];
    const state = asObject(call.state);
    const input = asObject(state.input);
    const result = toolResult(name, state);
    const child = childOf(name, asObject(state.metadata));
    this.to.call(id, name, input);
    if (child)
      this.subagents.catchUp(child, numberAt(state, "time", "end") ?? numberAt(call, "time", "completed"));
    if (!result) return undefined;
    this.to.result(id, result);
    if (!result.outcome) this.followPlan(name, input);
    return result.outcome === "declined" && !result.feedback && /^The user (?!has)/.test(result.text)
      ? "refused"
      : undefined;
  }

  /** A plan is a file that the agent writes and edits. Its approval names only the path. */
  private followPlan(name: string, input: Json): void {
    const path = asText(input.filePath ?? input.path);
    if (name === "write" && planFile.test(path)) this.plan = { path, text: asText(input.content) };
    if (name === "edit" && this.plan?.path === path) {
      this.plan.text = this.plan.text.replace(asText(input.oldString), () => asText(input.newString));
    }
  }

  private takeIdle(message: Json): void {
    this.unfinished = undefined;
    if (message.outcome === "failed") this.end(endingOfError(asObject(message.error), timeOf(message)));
    else this.to.ending(message.outcome === "interrupted" ? "interrupted" : "finished");
  }

  private openSubagent(id: string): Subagent {
    const { messagesOf = () => [] } = this.sources;
    // A session that names its own ancestor as a subagent must not be followed for ever.
    const others = (other: string): Iterable<Json> => (other === this.session.id ? [] : messagesOf(other));
    const conversation = new Conversation({ id, subpath: this.session.subpath }, this.to.subagent(id), {
      messagesOf: others,
    });
    return { messages: others(id), take: (message) => conversation.take(message) };
  }

  private end({ ending, resetsAt }: Ending): void {
    this.to.ending(ending, resetsAt);
  }

  /** OpenCode is still retrying, so any other failure is no ending. */
  private endIfLimited(ending: Ending): void {
    if (ending.ending === "usage-limit") this.end(ending);
  }
}
