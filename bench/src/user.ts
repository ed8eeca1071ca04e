import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

export const checkout: string = resolve(import.meta.dirname, "../..");
export const cli: string = join(checkout, "apps/cli/dist/baton.cjs");

export function scriptPath(name: string): string {
  return join(checkout, "bench/scripts", `${name}.cjs`);
}

/** A home and a git repository with uncommitted work, for one row of the table. */
export class User {
  readonly home: string;
  readonly cwd: string;
  readonly store: string;
  readonly env: NodeJS.ProcessEnv;

  constructor(base: string) {
    this.home = join(base, "home");
    this.cwd = join(base, "shop");
    this.store = join(base, "store");
    this.env = {
      PATH: process.env.PATH,
      HOME: this.home,
      TMPDIR: base,
      BATON_HOME: this.store,
      BATON_SYSTEM_TMP: base,
      GIT_CONFIG_NOSYSTEM: "1",
    };
    for (let module = 0; module < 40; module++) this.write(`src/mod_${module}.ts`, "export {};\n");
    this.git("init", "-b", "main");
    this.commit();
    for (const name of ["mod_0", "mod_5", "late_retry"])
      this.write(`src/${name}.ts`, "export const b = 1;\n");
  }

  /** Writes a file, relative to the project, and returns its absolute path. */
  write(path: string, content: string): string {
    const target = resolve(this.cwd, path);
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, content);
    return target;
  }

  commit(): void {
    this.git("add", ".");
    this.git(
      "-c",
      "user.name=Bench",
      "-c",
      "user.email=bench@example.invalid",
      "-c",
      "gc.auto=0",
      "commit",
      "-qm",
      "Add files",
    );
  }

  /** Runs a command that saves a handoff, and returns the file's path. */
  save(...args: string[]): string {
    const options = { cwd: this.cwd, env: this.env, encoding: "utf8", stdio: "pipe" } as const;
    return JSON.parse(execFileSync(process.execPath, [cli, ...args, "--json"], options)).path;
  }

  private git(...args: string[]): void {
    execFileSync("git", args, { cwd: this.cwd, env: this.env, stdio: "pipe" });
  }
}
