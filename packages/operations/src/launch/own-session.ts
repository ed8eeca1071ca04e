import { statSync } from "node:fs";
import type { Launcher, Place, SessionInfo, Sessions } from "@baton-handoff/core";
import { realPath } from "@baton-handoff/core/internal/system";
import { listDescendants, runsElsewhere } from "./processes.js";

/** A host may note a limit outside the session's file, so an unchanged file is trusted only this long. */
const trustUnchangedMs = 10_000;

export interface StartedHost extends Place {
  launcher: Launcher;
  sessions: Sessions;
  headless: boolean;
  /** The session that the launch named. */
  sessionId?: string;
  /** Undefined once the host has exited. */
  pid(): number | undefined;
  /** The start of what it wrote to standard error. */
  stderr(): string;
  /** In a run: the ids of the sessions that belong to other runs. */
  taken?(): string[];
}

function stampOf(path: string): string {
  const stamp = (file: string): string => {
    const stats = statSync(file, { throwIfNoEntry: false });
    return `${stats?.size}@${stats?.mtimeMs}`;
  };
  return stamp(path) + stamp(`${path}-wal`);
}

/** Follows which session a host is in: by the host's own trace, by its launch, or by what appears in its folder. */
export class SessionTracker {
  private readonly host: StartedHost;
  private id: string | undefined;
  private readonly startedAt = Date.now();
  /** The host's processes as they were last listed, and whether they told their session. */
  private processes = { pids: [] as number[], told: false };
  private last: { session: SessionInfo; stamp?: string; at: number } | undefined;
  /** The sessions in the folder that are not this host's. Undefined when the folder is not watched. */
  private foreign: Set<string> | undefined;

  private constructor(host: StartedHost) {
    this.host = host;
    this.id = host.sessionId;
  }

  /** Call this before the host starts. */
  static async begin(host: StartedHost): Promise<SessionTracker> {
    const tracker = new SessionTracker(host);
    const { launcher, sessionId, taken } = host;
    // A run must find its session even if the host's trace fails. Other starts are spared the listing.
    if (taken || !(sessionId || launcher.currentSession)) {
      const earlier = await tracker.listFolder().catch(() => []);
      tracker.foreign = new Set(earlier.map(({ id }) => id).filter((id) => id !== sessionId));
    }
    return tracker;
  }

  async current(): Promise<SessionInfo | undefined> {
    const told = await this.askHost();
    if (told) {
      this.id = told;
      this.foreign = undefined;
    }
    const named = await this.find(this.id);
    // Only a person can move a host on from the session that it is in.
    if (!this.foreign || (named && this.host.headless)) return named;
    const found = await (this.host.headless ? this.onlyNew(this.foreign) : this.newestOwn(this.foreign));
    if (!found || found.id === this.id) return named;
    this.id = found.id;
    return found;
  }

  private async find(id: string | undefined): Promise<SessionInfo | undefined> {
    if (id === undefined) return undefined;
    const { last } = this;
    const stamp = last?.session.id === id ? stampOf(last.session.path) : undefined;
    const isRecent = last && performance.now() - last.at < trustUnchangedMs;
    if (isRecent && stamp && stamp === last.stamp && this.host.pid()) return last.session;

    const { cwd, env, sessions } = this.host;
    const session = (await sessions.list({ cwd, env, id })).find((each) => each.id === id);
    this.last = session && { session, stamp, at: performance.now() };
    return session;
  }

  private async listFolder(): Promise<SessionInfo[]> {
    const { cwd, env, sessions } = this.host;
    const folder = realPath(cwd);
    const listed = await sessions.list({ cwd, env, within: folder });
    return listed.filter((session) => realPath(session.startedIn ?? session.cwd ?? cwd) === folder);
  }

  private async askHost(): Promise<string | undefined> {
    const { cwd, env, launcher } = this.host;
    if (!launcher.currentSession) return undefined;
    const pid = this.host.pid();
    const pids = pid && !this.processes.told ? await listDescendants(pid) : this.processes.pids;
    const id = await launcher.currentSession({ cwd, env, pids, stderr: this.host.stderr() });
    this.processes = { pids, told: id !== undefined };
    return id;
  }

  /** A host that leaves a trace would have told of a session that it has open. */
  private isOpenElsewhere({ open }: SessionInfo): boolean {
    return open === true && this.host.launcher.currentSession !== undefined;
  }

  private hasRival(): Promise<boolean> {
    const { cwd, launcher } = this.host;
    return runsElsewhere(launcher.program, realPath(cwd), this.host.pid() ?? process.pid);
  }

  /** A headless host has one session, so it is the only one that has been written since the start. */
  private async onlyNew(foreign: Set<string>): Promise<SessionInfo | undefined> {
    const isRunning = this.host.pid() !== undefined;
    // The session that the launch named may be yet to come.
    if (isRunning && this.id) return undefined;
    const taken = this.host.taken?.() ?? [];
    // The user's own arguments may have had it continue an old one.
    const mayBeOld = !isRunning && !this.id;
    const isNew = ({ id, headless, updatedAt }: SessionInfo): boolean =>
      !foreign.has(id) || (mayBeOld && headless && Date.parse(updatedAt) >= this.startedAt);
    const [only, ...others] = (await this.listFolder()).filter(
      (session) => isNew(session) && !taken.includes(session.id) && !this.isOpenElsewhere(session),
    );
    if (!only || others.length > 0) return undefined;
    return isRunning && (await this.hasRival()) ? undefined : only;
  }

  /** A later session in the folder is taken for `/clear`, unless another copy of the host could have begun it. */
  private async newestOwn(foreign: Set<string>): Promise<SessionInfo | undefined> {
    const taken = this.host.taken?.() ?? [];
    for (const id of taken) if (id !== this.id) foreign.add(id);
    const listed = await this.listFolder();
    const newest = listed.find(({ id }) => !foreign.has(id));
    const hasOtherSign = this.id !== undefined || this.host.launcher.currentSession !== undefined;
    if (!newest || newest.id === this.id || !hasOtherSign) return newest;
    const isAnothers =
      newest.headless ||
      this.isOpenElsewhere(newest) ||
      listed.some(({ id }) => id !== this.id && taken.includes(id)) ||
      (await this.hasRival());
    if (!isAnothers) return newest;
    foreign.add(newest.id);
    return undefined;
  }
}
