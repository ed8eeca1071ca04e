import { randomUUID } from "node:crypto";
import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BatonError, type BundledFile, type InstallStep, type Place } from "@baton-handoff/core";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import { batonHome, makePrivateDirectory } from "@baton-handoff/core/internal/store";
import {
  countOf,
  fileError,
  makeDirectory,
  pathWithin,
  rewriteFile,
  runProgram,
  shellLine,
} from "@baton-handoff/core/internal/system";

const commandTimeoutMs = 120_000;

export function describeStep(step: InstallStep): string {
  if (step.kind === "run") return `run ${shellLine([step.command, ...step.args])}`;
  if (step.kind === "directory") return `write ${step.path} (${countOf(step.files.length, "file")})`;
  return `${step.kind} ${step.path}`;
}

/** Builds the directory beside its place and swaps it in, so that a failure leaves the old one working. */
function replaceDirectory(path: string, files: readonly BundledFile[]): void {
  const [fresh, old] = [`${path}.${randomUUID()}.new`, `${path}.${randomUUID()}.old`];
  try {
    for (const file of files) {
      const target = join(fresh, file.path);
      makeDirectory(dirname(target));
      writeFileSync(target, file.content);
    }
    if (existsSync(path)) renameSync(path, old);
    renameSync(fresh, path);
  } catch (error) {
    rmSync(fresh, { recursive: true, force: true });
    if (existsSync(old)) renameSync(old, path);
    throw error;
  }
  rmSync(old, { recursive: true, force: true });
}

async function runStep(command: string, args: string[], place: Place): Promise<void> {
  const { status, stdout, stderr } = await runProgram(command, args, {
    ...place,
    timeoutMs: commandTimeoutMs,
  });
  if (status === 0) return;
  const said = safeLine(stderr || stdout, 500);
  const cause = status === null ? `did not finish in ${commandTimeoutMs / 1000} seconds` : `failed: ${said}`;
  throw new BatonError("host", `${shellLine([command, ...args])} ${cause}`);
}

export async function applyStep(step: InstallStep, { cwd, env }: Place): Promise<void> {
  if (step.kind === "run") return runStep(step.command, step.args, { cwd, env: { ...env, ...step.env } });
  try {
    if (step.kind === "remove") return rmSync(step.path, { recursive: true, force: true });
    if (pathWithin(batonHome(env), step.path)) makePrivateDirectory(batonHome(env));
    makeDirectory(dirname(step.path));
    if (step.kind === "write") await rewriteFile(step.path, step.content);
    else replaceDirectory(step.path, step.files);
  } catch (cause) {
    throw fileError("write", step.path, cause);
  }
}
