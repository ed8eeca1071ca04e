import { symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { type Scratch, scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { describe, expect, test } from "vitest";
import { draft, fakeToken } from "./support/work.js";

function indexed(title: string, fields: Record<string, string> = {}, body = "BODY_ONLY zeppelin") {
  const all = { artifact_contract: "ce-handoff/v1", created_at: "2026-01-01T00:00:00Z", title, ...fields };
  const lines = Object.entries(all).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  return `---\n${lines.join("\n")}\n---\n${body}\n`;
}

const titles = async (shortlist) => (await shortlist).hits.map(({ title }) => title);
const create = (user: Scratch, text = draft(), cwd = user.cwd) =>
  libraryFor(user, { cwd }).create({ draft: { text } });

describe("discovery", () => {
  test("ranks by words, then place, then age, and gives its reasons", async () => {
    const user = scratch();
    user.write("../in/a.md", indexed("Auth elsewhere", { cwd: "/srv/other" }));
    user.write("../in/b.md", indexed("Auth here", { cwd: user.cwd }));
    user.write(
      "../in/c.md",
      indexed("Auth here lately", { cwd: user.cwd, created_at: new Date().toISOString() }),
    );
    user.write("../in/d.md", indexed("Authentication migration", { cwd: "/srv/other" }));
    user.write("../in/e.md", indexed("Coauthors"));
    const { hits } = await libraryFor(user).search(["the", "AUTH", "migrations"], { in: "../in" });
    expect(hits.map(({ title }) => title)).toEqual([
      "Authentication migration",
      "Auth here lately",
      "Auth here",
      "Auth elsewhere",
    ]);
    expect(hits[1].reasons).toEqual(['"auth" in title', "this worktree", "just now"]);
  });

  test.each([
    ["登录", "修复登录页面的错误"],
    ["認証の移行", "認証基盤の移行作業"],
    ["session", "修复session.ts的问题"],
    ["로그인", "로그인을 고치기"],
    ["migracion", "Migración de datos".normalize("NFD")],
  ])("finds %s in %s", async (keyword, title) => {
    const user = scratch({ git: false });
    user.write("in/a.md", indexed(title));
    user.write("in/b.md", indexed("Something else 別件"));
    expect(await titles(libraryFor(user).search([keyword], { in: "in" }))).toEqual([title]);
  });

  test("never matches or prints a body, and stops for the user to choose", async () => {
    const user = scratch();
    user.write("in/a.md", indexed("Coupons"));
    user.write("in/notes.md", "# zeppelin\nBODY_ONLY");
    expect(await titles(libraryFor(user).search(["zeppelin"], { in: "in" }))).toEqual([]);
    const shortlist = await libraryFor(user).resume(["coupons"], { in: "in" });
    expect(shortlist).toMatchObject({
      kind: "shortlist",
      hits: [{ title: "Coupons" }, { title: "notes", indexed: false }],
    });
    expect(JSON.stringify(shortlist)).not.toContain("BODY_ONLY");
  });

  test("frontmatter is read as editors save it, and only within its bounds", async () => {
    const user = scratch();
    user.write("in/saved.md", `\uFEFF\r\n${indexed("Saved").replaceAll("\n", "\r\n")}`);
    user.write("in/plain-yaml.md", "---\ntitle: Plain\n---\ntext");
    user.write(
      "in/long.md",
      indexed("Long", Object.fromEntries(Array.from({ length: 70 }, (_, n) => [`k${n}`, "v"]))),
    );
    user.write("in/wide.md", indexed("Wide", { summary: "x".repeat(17_000) }));
    user.write("in/script.md", "---js\n{title: require('fs').writeFileSync('ran', '')}\n---\n");
    const { hits } = await libraryFor(user).list({ in: "in" });
    expect(Object.fromEntries(hits.map((hit) => [hit.title, hit.indexed]))).toEqual({
      Saved: true,
      Plain: true,
      long: false,
      wide: false,
      script: false,
    });
  });

  test.runIf(process.platform !== "win32")("does not follow links out", async () => {
    const user = scratch();
    user.write("in/own.md", indexed("Own"));
    symlinkSync(user.write("../outside/a.md", indexed("Outside")), join(user.cwd, "in", "link.md"));
    symlinkSync(join(user.base, "outside"), join(user.cwd, "in", "folder"));
    expect(await titles(libraryFor(user).list({ in: "in" }))).toEqual(["Own"]);
  });

  test("lists this repository's handoffs from any worktree, and others' with --all or a keyword", async () => {
    const [user, other] = [scratch(), scratch({ name: "blog" })];
    const cwd = join(user.base, "linked");
    user.git("worktree", "add", "-q", cwd);
    await create(user, draft("From a worktree"), cwd);
    await create(user, draft("Blog comments"), other.cwd);
    expect(await titles(libraryFor(user).list())).toEqual(["From a worktree"]);
    expect(await titles(libraryFor(user).list({ all: true }))).toEqual(["From a worktree", "Blog comments"]);
    expect(await titles(libraryFor(user).search(["comments"]))).toEqual(["Blog comments"]);
  });

  test("looks in other tools' stores, and hides the secrets there", async () => {
    const user = scratch();
    const store = join(user.temp, `compound-engineering-${process.geteuid?.() ?? "user"}`, "ce-handoff");
    user.write(join(store, "general", "a.md"), indexed(`Rotate ${fakeToken}`, { cwd: user.cwd }));
    expect(await titles(libraryFor(user).list())).toEqual(["Rotate <REDACTED>"]);
  });

  test("of two files that another tool left, offers both, the newer first", async () => {
    const user = scratch();
    utimesSync(user.write(".planning/HANDOFF.json", '{"next_action":"Old step"}'), 1e9, 1e9);
    user.write(".continue-here.md", "<next_action>New step</next_action>");
    expect(await titles(libraryFor(user).resume())).toEqual([".continue-here", "HANDOFF"]);
  });

  test("shows whether a handoff was ever resumed", async () => {
    const user = scratch();
    const { id } = await create(user);
    const baton = libraryFor(user);
    expect((await baton.list()).hits[0].reasons.at(-1)).toBe("not resumed yet");
    await baton.resume(id);
    expect((await baton.list()).hits[0].reasons.at(-1)).toBe("resumed");
  });

  test("the team copy is opt-in, is no drift, is listed once, and a teammate finds it", async () => {
    const user = scratch();
    await libraryFor(user).changeConfig("teamCopy", ["true"]);
    const { id, teamCopy } = await create(user);
    expect(teamCopy).toBe(join(user.cwd, ".baton/handoffs/coupon-codes.md"));
    expect(user.read(teamCopy)).toContain("upper-case the code");
    expect((await libraryFor(user).verify(id)).verdict).toBe("HANDOFF VERIFIED");
    expect(await titles(libraryFor(user).list())).toEqual(["Coupon codes"]);
    expect(await titles(libraryFor(scratch(), { cwd: user.cwd }).search(["coupon"]))).toEqual([
      "Coupon codes",
    ]);
  });
});
