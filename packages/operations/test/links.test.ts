import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { serverOperationsOf } from "@baton-handoff/operations/internal";
import { scratch } from "@baton-handoff/test-support";
import { diagnose, hookContext } from "@baton-handoff/test-support/hooks";
import { libraryFor } from "@baton-handoff/test-support/library";
import { startTranscript } from "@baton-handoff/test-support/transcripts";
import { expect, test } from "vitest";

const rule = "Keep prices in whole cents.";

/** As on macOS, where /tmp and /var are links: the home, the temp directory and the project all have two paths. */
function behindLink(git: boolean) {
  const real = scratch({ git });
  const link = join(real.base, "link");
  symlinkSync(real.base, link, "junction");
  const env = Object.fromEntries(
    Object.entries(real.env).map(([name, value]) => [name, value?.replace(real.base, link)]),
  );
  return { real, linked: { ...real, env, home: join(link, "home"), cwd: join(link, "shop") } };
}

test.each([
  ["claude", true],
  ["codex", true],
  ["codex", false],
])(
  "a %s session that records a path through a link is saved, restored, found and verified (git: %s)",
  async (host, git) => {
    const { real, linked } = behindLink(git);
    real.write("src/cart.js", "export {};\n");
    const transcript = startTranscript(host, linked).user(rule).edit("src/cart.js").say("Started.");
    const payload = { session_id: transcript.id, transcript_path: transcript.save(), cwd: linked.cwd };
    const hook = (hook_event_name, more = {}) =>
      hookContext(host, linked.env, { hook_event_name, ...payload, ...more });
    await hook("PreCompact");
    expect(await hook("SessionStart", { source: "compact" })).toContain(rule);
    expect(await hook("SessionStart", { source: "startup", session_id: "new", cwd: real.cwd })).toContain(
      "recent handoffs",
    );
    expect(await diagnose(linked)).not.toMatch(/problem|Hooks logged/);

    for (const [writer, reader] of [
      [real, linked],
      [linked, real],
    ]) {
      const { id, path } = await libraryFor(writer).capture({ patch: git });
      expect(real.read(path).split("\n---\n")[1]).toContain("`src/cart.js`");
      expect(/\.patch/.test(real.read(path))).toBe(git);
      const baton = libraryFor(reader);
      expect(await baton.verify(id)).toMatchObject({ differences: [] });
      expect(await baton.pass({ host: host === "claude" ? "codex" : "claude", print: true })).toMatchObject({
        text: expect.stringContaining(rule),
        differences: [],
      });
    }
  },
);

test("files, plugins and tools' sources can be named through a link", async () => {
  const { real, linked } = behindLink(true);
  real.write("src/cart.js", "export {};\n");
  const baton = libraryFor(linked);
  const draft = { text: "# Cart\n## Next action\nMultiply." };
  const { path } = await baton.create({
    draft,
    files: [join(linked.cwd, "src/cart.js")],
    out: join(linked.cwd, "notes/"),
  });
  expect(real.read(path)).toMatch(/^- `?src\/cart\.js/m);
  await baton.install("claude", { out: join(linked.home, "plugin") });
  expect(existsSync(join(real.home, "plugin/hooks/hooks.json"))).toBe(true);
  const { admitSource } = serverOperationsOf(baton);
  await expect(admitSource(join(linked.cwd, "README.md"), [real.cwd])).resolves.toBeUndefined();
  await expect(admitSource(join(real.cwd, "README.md"), [linked.cwd])).resolves.toBeUndefined();
});
