import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { skillInstaller } from "@baton-handoff/core/kit";
import { scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { expect, test } from "vitest";

function userWithHost({ onPath = true, skills = "skills" } = {}) {
  const user = scratch({ git: false });
  for (const name of ["baton.mjs", "baton.cjs"]) user.write(`runtime/${name}`, "");
  if (onPath) chmodSync(user.write("bin/scribe", ""), 0o755);
  const host = { name: "scribe", label: "Scribe", program: "scribe", invocation: "/baton-handoff" };
  const install = skillInstaller({ ...host, skillsDirectory: () => join(user.home, skills) });
  const baton = libraryFor(user, {
    adapters: [{ name: "scribe", install }],
    env: { PATH: `${join(user.cwd, "bin")}${delimiter}${user.env.PATH}` },
    runtime: { directory: join(user.cwd, "runtime"), version: "1.2.3" },
  });
  const folder = join(user.home, skills, "baton-handoff");
  const checks = async () => JSON.stringify(await baton.doctor());
  return { ...user, baton, folder, checks };
}

test("the skill is installed, checked and removed as one folder", async () => {
  const { baton, folder, checks, write } = userWithHost();
  expect(await checks()).toContain("The skill is not installed.");
  await baton.install("scribe");
  expect(readFileSync(join(folder, "SKILL.md"), "utf8")).toContain(
    `node "${join(folder, "scripts/baton.mjs")}"`,
  );
  expect(await checks()).toContain("Skill 1.2.3 is installed.");
  write(join(folder, "SKILL.md"), "Edited");
  expect(await checks()).toContain("differs from this Baton");
  rmSync(join(folder, "SKILL.md"));
  expect(await checks()).toContain("files are missing");
  await baton.uninstall("scribe");
  expect(existsSync(folder)).toBe(false);
});

test("a path that a shell would expand stays out of the skill's command", async () => {
  const { baton, folder } = userWithHost({ skills: "$(skills)" });
  await baton.install("scribe");
  expect(readFileSync(join(folder, "SKILL.md"), "utf8")).not.toContain("$(skills)");
});

test("another skill of the same name is neither replaced nor removed", async () => {
  const { baton, folder, write, read } = userWithHost();
  const theirs = write(join(folder, "SKILL.md"), "Mine");
  await expect(baton.install("scribe")).rejects.toThrow("is not Baton's");
  await baton.uninstall("scribe");
  expect(read(theirs)).toBe("Mine");
});

test("a host that is not on PATH is named, with the way on", async () => {
  await expect(userWithHost({ onPath: false }).baton.install("scribe")).rejects.toThrow(
    /no scribe on PATH.*--out DIR/,
  );
});
