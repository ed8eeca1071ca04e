import { chmodSync, lstatSync, mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { propertyRuns } from "@baton-handoff/test-support/property";
import fc from "fast-check";
import { expect, test } from "vitest";
import { create, fakeToken } from "./coupon-draft.js";
import { filesUnder, twoMachines } from "./two-machines.js";

const names = [
  "a.js",
  "src",
  "-",
  "--force",
  "with space ",
  "新しい",
  "q\"uo'te",
  "tab\there",
  "new\nline",
  "*",
  "back\\slash",
  ":(top)x",
  "a,b",
];
const path = fc
  .array(fc.constantFrom(...names), { minLength: 1, maxLength: 2 })
  .map((parts) => parts.join("/"));
const lines = fc.array(fc.constantFrom("one", "two ", "", "\tthree", "diff --git a/x b/x", "-- ", "é"), {
  maxLength: 8,
});
const content = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.tuple(lines, fc.constantFrom("\n", "\r\n", "\r")).map(([text, end]) => text.join(end)),
  },
  { weight: 3, arbitrary: fc.uint8Array({ maxLength: 300, size: "max" }) },
  { weight: 1, arbitrary: fc.constant(`token = "${fakeToken}"\n`) },
);
const step = fc.record({
  kind: fc.constantFrom("write", "write", "edit", "chmod", "link", "rename", "delete", "stage", "unstage"),
  path,
  content,
  existing: fc.nat(),
});
const steps = fc.array(step, { minLength: 8, maxLength: 24, size: "max" });
const settings = fc.subarray([
  ["core.autocrlf", "input"],
  ["core.fileMode", "false"],
  ["core.splitIndex", "true"],
  ["diff.noprefix", "true"],
  ["diff.suppressBlankEmpty", "true"],
  ["apply.whitespace", "fix"],
  ["status.showUntrackedFiles", "no"],
]);

/** Clears whatever stands where a new file is to go. */
function makeRoom(user: Scratch, file: string) {
  const target = join(user.cwd, file);
  if (!lstatSync(dirname(target), { throwIfNoEntry: false })?.isDirectory())
    rmSync(dirname(target), { force: true });
  mkdirSync(dirname(target), { recursive: true });
  rmSync(target, { recursive: true, force: true });
  return target;
}

function perform(user: Scratch, { kind, path, content, existing }) {
  const files = Object.keys(filesUnder(user.cwd));
  if (kind === "write" || files.length === 0) return user.write(makeRoom(user, path), content);
  const name = files[existing % files.length];
  const file = join(user.cwd, name);
  if (kind === "edit") user.write(makeRoom(user, name), content);
  if (kind === "chmod" && lstatSync(file).isFile()) chmodSync(file, lstatSync(file).mode ^ 0o111);
  if (kind === "link") symlinkSync(existing % 2 ? name : "../nowhere", makeRoom(user, path));
  if (kind === "delete") rmSync(file);
  if (kind === "stage") user.git("add", "-A");
  if (kind === "unstage") user.git("update-index", "--force-remove", "--", name);
  if (kind !== "rename") return;
  renameSync(file, join(user.base, "moving"));
  renameSync(join(user.base, "moving"), makeRoom(user, path));
}

test.runIf(process.platform !== "win32")(
  "a random tree arrives identical both ways, or its exceptions are named",
  async () => {
    const property = fc.asyncProperty(steps, steps, settings, async (committed, uncommitted, config) => {
      const { sender, receiver } = twoMachines((user) => {
        for (const each of committed) perform(user, each);
      });
      for (const each of uncommitted) perform(sender, each);
      for (const setting of config) sender.git("config", ...setting);
      const [sent, repository] = [filesUnder(sender.cwd), filesUnder(join(sender.cwd, ".git"))];

      const saved = await create(sender, { allFiles: true });
      const { id } = await libraryFor(sender).push({ source: saved.id, allFiles: true, yes: true });
      expect([filesUnder(sender.cwd), filesUnder(join(sender.cwd, ".git"))]).toEqual([sent, repository]);
      const worktree = join(receiver.base, "pulled");
      await libraryFor(receiver).pull({ id, worktree });
      if (saved.patch.files.length > 0) await libraryFor(receiver).resume(saved.path, { applyPatch: true });

      const converted = saved.warnings.find((warning) => warning.startsWith("Git converts")) ?? "";
      const isNamed = (file: string) =>
        saved.patch.leftOut.some(({ path }) => path === file) ||
        converted.includes(file.replace(/\s+/g, " ").trim());
      const unnamed = (files) => Object.entries(files).filter(([file]) => !isNamed(file));
      for (const { reason } of saved.patch.leftOut)
        expect(reason).toMatch(/secret|takes the place|only in git/);
      for (const cwd of [receiver.cwd, worktree]) {
        expect(unnamed(filesUnder(cwd))).toEqual(unnamed(sent));
        if (saved.patch.leftOut.length > 0) continue;
        const verification = await libraryFor(receiver, { cwd }).verify(cwd === worktree ? id : saved.path, {
          here: true,
        });
        expect(verification).toMatchObject({ verdict: "HANDOFF VERIFIED", differences: [] });
      }
    });
    await fc.assert(property, { ...propertyRuns(6), endOnFailure: true });
  },
);
