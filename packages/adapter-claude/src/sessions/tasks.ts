import type { SessionEvent, Task } from "@baton-handoff/core";
import { asObject, asObjects, asText, type Json, type ToolCall, taskStatus } from "@baton-handoff/core/kit";

/** The list that the task tools keep, which a session shares with its subagents. */
export class TaskList {
  private readonly tasks = new Map<string, Task>();

  /** The list after a call, when the call changed it. */
  after({ name, input, details = {}, text, outcome }: ToolCall): SessionEvent[] {
    if (outcome !== "passed") return [];
    if (name === "TaskCreate") {
      this.update(asText(asObject(details.task).id) || (/#(\w+)/.exec(text)?.[1] ?? text), input);
    } else if (name === "TaskUpdate" && details.success !== false) {
      this.update(asText(input.taskId) || JSON.stringify(input.taskId), input);
    } else if (name === "TaskList" && Array.isArray(details.tasks)) {
      for (const task of asObjects(details.tasks)) this.update(asText(task.id), task);
    } else {
      return [];
    }
    return [this.event()];
  }

  /** A reminder holds the whole list, with the tasks that were made before this file began. */
  remind(tasks: Json[]): SessionEvent | undefined {
    for (const task of tasks) this.update(asText(task.id), task);
    return tasks.length > 0 ? this.event() : undefined;
  }

  private event(): SessionEvent {
    return { type: "tasks", tasks: [...this.tasks.values()] };
  }

  private update(id: string, change: Json): void {
    const before = this.tasks.get(id);
    const title = asText(change.subject) || before?.title;
    if (!title || change.status === "deleted") {
      this.tasks.delete(id);
      return;
    }
    const description = asText(change.description) || before?.description;
    const status = change.status ? taskStatus(change.status) : (before?.status ?? "open");
    this.tasks.set(
      id,
      description && description !== title ? { title, description, status } : { title, status },
    );
  }
}
