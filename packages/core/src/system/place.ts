import { homedir } from "node:os";

export type Env = Readonly<Record<string, string | undefined>>;

/** Where an operation runs. Libraries take this and never read `process.env` or `process.cwd()`. */
export interface Place {
  /** An absolute path. */
  cwd: string;
  env: Env;
}

export function homeDirectory(env: Env): string {
  return (process.platform === "win32" ? env.USERPROFILE : env.HOME) || homedir();
}

/** The temp directory that `env` names, as `os.tmpdir()` would choose it. */
export function tempDirectory(env: Env): string {
  return env.TMPDIR || env.TMP || env.TEMP || "/tmp";
}

/** The machine-wide temp directory, which sandboxes and other tools use whatever `TMPDIR` says. */
export function systemTempDirectory(env: Env): string {
  return env.BATON_SYSTEM_TMP || (process.platform === "win32" ? tempDirectory(env) : "/tmp");
}

/** What tells this user's directories from others' in a shared temp directory. */
export function userId(): string {
  return String(process.geteuid?.() ?? "user");
}
