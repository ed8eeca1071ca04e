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
  /** The ids of the sessions that belong to other runs. */
  taken(): string[];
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
    const { launcher, headless, sessionId } = host;
    // Only a person can move a host on from the session that its launch named.
    if (sessionId ? !headless : !launcher.currentSession) {
      const earlier = await tracker.listFolder().catch(() => []);
      tracker.foreign = new Set(earlier.map(({ id }) => id).filter((id) => id !== sessionId));
    }
    return tracker;
  }

  async current(): Promise<SessionInfo | undefined> {
    const told = await this.askHost();
    if (told) this.foreign = undefined;
    this.id = told ?? (this.foreign && (await this.newestOwn(this.foreign))) ?? this.id;
    const session = this.id === undefined ? undefined : await this.find(this.id);
    return session ?? (this.host.headless && !this.host.pid() ? this.onlyRecent() : undefined);
  }

  private async find(id: string): Promise<SessionInfo | undefined> {
    const { last } = this;
    const stamp = last?.session.id === id ? stampOf(last.session.path) : undefined;
    const isRecent = last && performance.now() - last.at < trustUnchangedMs;
    if (isRecent && stamp && stamp === last.stamp && this.host.pid()) return last.session;

    const { cwd, env, sessions } = this.host;
    const session = (await sessions.list({ cwd, env, id })).find((each) => each.id === id);
    this.last = session && { session, stamp, at: performance.now() };
    return session;
  }

  private listFolder(): Promise<SessionInfo[]> {
    const { cwd, env, sessions } = this.host;
    return sessions.list({ cwd, env, within: realPath(cwd) });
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

  /** A headless run can be over before Baton has seen its trace. */
  private async onlyRecent(): Promise<SessionInfo | undefined> {
    if (this.id) return undefined;
    const taken = this.host.taken();
    const isOwn = (session: SessionInfo): boolean =>
      session.headless && Date.parse(session.updatedAt) >= this.startedAt && !taken.includes(session.id);
    const [only, ...others] = (await this.listFolder()).filter(isOwn);
    return others.length === 0 ? only : undefined;
  }

  /** A later session in the folder is taken for `/clear`, unless another copy of the host could have begun it. */
  private async newestOwn(foreign: Set<string>): Promise<string | undefined> {
    const { cwd, headless, launcher } = this.host;
    if (headless && this.id) return undefined;
    const taken = this.host.taken();
    for (const id of taken) if (id !== this.id) foreign.add(id);
    const folder = realPath(cwd);
    const listed = await this.listFolder();
    const newest = listed.find(
      (session) => !foreign.has(session.id) && realPath(session.cwd ?? cwd) === folder,
    );
    if (!newest || !this.id || newest.id === this.id) return newest?.id;
    const pid = this.host.pid();
    const isAlone = !newest.headless && !listed.some(({ id }) => id !== this.id && taken.includes(id));
    if (pid && isAlone && !(await runsElsewhere(launcher.program, folder, pid))) return newest.id;
    foreign.add(newest.id);
    return undefined;
  }
}
