// Baton as a user gets it: the runner has installed it from the tarballs and from the git URL.
import { cpSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { checkout } from "@baton-handoff/test-support";
import { startTranscript } from "@baton-handoff/test-support/transcripts";
import { expect, test } from "vitest";
import { saveDraft } from "../claude/plugin.js";
import { setUpClaude } from "../claude/rig/index.js";
import { hostUser } from "../rig/index.js";

const shipped = "/home/hosts/shipping";
const artifacts = join(shipped, "artifacts");
const ok = { status: 0 };

test.each(["tarball", "git"])("the %s install captures, installs plugins and conforms", async (route) => {
  const user = hostUser();
  // A copy, so that no path leads up to the checkout's files.
  const prefix = join(user.base, "prefix");
  cpSync(join(shipped, route), prefix, { recursive: true, verbatimSymlinks: true });
  rmSync(join(user.home, "bin/baton"));
  symlinkSync(join(prefix, "bin/baton"), join(user.home, "bin/baton"));

  startTranscript("claude", user).user("Round every price to cents.").usageLimit().save();
  const { id } = (await user.baton(["capture", "--json"])).json();
  expect((await user.baton(["show", id])).stdout).toContain("Round every price to cents.");

  const claude = await setUpClaude(user);
  for (const host of ["claude", "codex"]) {
    expect(await user.baton(["install", host])).toMatchObject(ok);
    expect((await user.run(host, ["plugin", "list"])).stdout).toContain("baton@baton");
  }
  await claude.session().send("/baton:handoff", saveDraft("Cart total", "Multiply by quantity."));
  expect((await user.baton(["show", "cart-total"])).stdout).toContain("Multiply by quantity.");

  const conformance = await user.baton(["conformance"]);
  expect(conformance).toMatchObject({ status: 0, stdout: expect.stringContaining("octopus") });
});

test("each plugin's ZIP has its checksum, the release's version and a Baton that runs", async () => {
  const user = hostUser();
  const zips = readdirSync(artifacts).filter((name) => name.endsWith(".zip"));
  const version = (await user.baton(["--version"])).stdout.trim();
  expect(zips).toEqual([`baton-claude-plugin-${version}.zip`, `baton-codex-plugin-${version}.zip`]);

  for (const zip of zips) {
    expect(await user.run("sha256sum", ["-c", `${zip}.sha256`], { cwd: artifacts })).toMatchObject(ok);
    const target = join(user.base, zip);
    expect(await user.run("unzip", ["-q", join(artifacts, zip), "-d", target])).toMatchObject(ok);
    expect(readdirSync(target)).toEqual(["baton"]);
    const runtime = join(
      target,
      readdirSync(target, { recursive: true }).find((path) => path.endsWith("/baton.mjs")),
    );
    expect(user.read(join(runtime, "../THIRD-PARTY-NOTICES.txt"))).toMatch(/^zod [\d.]+ \(MIT\)$/m);
    expect((await user.run("node", [runtime, "--version"])).stdout.trim()).toBe(version);
  }
  const claude = await setUpClaude(user);
  const plugin = join(user.base, zips[0], "baton");
  expect(await claude.run(["plugin", "validate", "--strict", plugin])).toMatchObject(ok);

  const checkTag = (tag: string) =>
    user.run("node", [join(checkout, "scripts/check-tag.mjs"), tag, artifacts]);
  expect(await checkTag(`v${version}`)).toMatchObject(ok);
  expect(await checkTag("v99.0.0")).toMatchObject({ status: 1, stderr: expect.stringContaining(version) });
});

test("a TypeScript program builds and runs against the library tarballs", async () => {
  const user = hostUser();
  const program = join(user.base, "program");
  cpSync(join(shipped, "program"), program, { recursive: true, verbatimSymlinks: true });
  const manual = user.read(join(checkout, "docs/library.md"));
  user.write(join(program, "main.ts"), /```ts\n([\s\S]*?)```/.exec(manual)[1]);
  const flags = ["--strict", "--module", "nodenext", "--types", "node", "main.ts"];
  const built = await user.run(join(checkout, "node_modules/.bin/tsc"), flags, { cwd: program });
  expect(built).toMatchObject({ status: 0, stdout: "" });

  startTranscript("claude", user).user("Round every price to cents.").usageLimit().save();
  const { stdout } = await user.run("node", [join(program, "main.js")]);
  expect(stdout).toMatch(/^HANDOFF VERIFIED\n[\s\S]*Round every price to cents/);
});
