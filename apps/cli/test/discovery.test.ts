import { symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { type Scratch, scratch } from "@baton-handoff/test-support";
import { describe, expect, test } from "vitest";
import { create, draft, fakeToken } from "./drafts.js";

function indexed(title: string, fields: Record<string, string> = {}, body = "BODY_ONLY zeppelin") {
  const all = { artifact_contract: "ce-handoff/v1", created_at: "2026-01-01T00:00:00Z", title, ...fields };
  const lines = Object.entries(all).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  return `---\n${lines.join("\n")}\n---\n${body}\n`;
}

const titles = (user: Scratch, ...args: string[]) =>
  user
    .baton([...args, "--json"])
    .json()
    .map(({ title }) => title);

describe("discovery", () => {
  test("ranks by words, then place, then age, and gives its reasons", () => {
    const user = scratch();
    user.write("../in/a.md", indexed("Auth elsewhere", { cwd: "/srv/other" }));
    user.write("../in/b.md", indexed("Auth here", { cwd: user.cwd }));
    user.write(
      "../in/c.md",
      indexed("Auth here lately", { cwd: user.cwd, created_at: new Date().toISOString() }),
    );
    user.write("../in/d.md", indexed("Authentication migration", { cwd: "/srv/other" }));
    user.write("../in/e.md", indexed("Coauthors"));
    const hits = user.baton(["search", "the", "AUTH", "migrations", "--in", "../in", "--json"]).json();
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
  ])("finds %s in %s", (keyword, title) => {
    const user = scratch({ git: false });
    user.write("in/a.md", indexed(title));
    user.write("in/b.md", indexed("Something else 別件"));
    expect(titles(user, "search", keyword, "--in", "in")).toEqual([title]);
  });

  test("never matches or prints a body, and stops for the user to choose", () => {
    const user = scratch();
    user.write("in/a.md", indexed("Coupons"));
    user.write("in/notes.md", "# zeppelin\nBODY_ONLY");
    expect(user.baton(["search", "zeppelin", "--in", "in", "--json"])).toMatchObject({
      status: 1,
      stdout: "[]\n",
    });
    const run = user.baton(["resume", "coupons", "--in", "in"]);
    expect(run.stdout).toMatch(/^Coupons\n[\s\S]*notes\n[\s\S]*unindexed/);
    expect(run.stdout).not.toContain("BODY_ONLY");
    expect(run.stderr).toContain("Choose one");
  });

  test("frontmatter is read as editors save it, and only within its bounds", () => {
    const user = scratch();
    user.write("in/saved.md", `\uFEFF\r\n${indexed("Saved").replaceAll("\n", "\r\n")}`);
    user.write("in/plain-yaml.md", "---\ntitle: Plain\n---\ntext");
    user.write(
      "in/long.md",
      indexed("Long", Object.fromEntries(Array.from({ length: 70 }, (_, n) => [`k${n}`, "v"]))),
    );
    user.write("in/wide.md", indexed("Wide", { summary: "x".repeat(17_000) }));
    user.write("in/script.md", "---js\n{title: require('fs').writeFileSync('ran', '')}\n---\n");
    const hits = user.baton(["list", "--in", "in", "--json"]).json();
    expect(Object.fromEntries(hits.map((hit) => [hit.title, hit.indexed]))).toEqual({
      Saved: true,
      Plain: true,
      long: false,
      wide: false,
      script: false,
    });
  });

  test.runIf(process.platform !== "win32")("does not follow links out", () => {
    const user = scratch();
    user.write("in/own.md", indexed("Own"));
    symlinkSync(user.write("../outside/a.md", indexed("Outside")), join(user.cwd, "in", "link.md"));
    symlinkSync(join(user.base, "outside"), join(user.cwd, "in", "folder"));
    expect(titles(user, "list", "--in", "in")).toEqual(["Own"]);
  });

  test("lists this repository's handoffs from any worktree, and others' with --all or a keyword", () => {
    const [user, other] = [scratch(), scratch({ name: "blog" })];
    const cwd = join(user.base, "linked");
    user.git("worktree", "add", "-q", cwd);
    create(user, draft("From a worktree"), [], { cwd });
    create(user, draft("Blog comments"), [], { cwd: other.cwd });
    expect(titles(user, "list")).toEqual(["From a worktree"]);
    expect(titles(user, "list", "--all")).toEqual(["From a worktree", "Blog comments"]);
    expect(titles(user, "search", "comments")).toEqual(["Blog comments"]);
  });

  test("looks in other tools' stores, and hides the secrets there", () => {
    const user = scratch();
    const store = join(user.temp, `compound-engineering-${process.geteuid?.() ?? "user"}`, "ce-handoff");
    user.write(join(store, "general", "a.md"), indexed(`Rotate ${fakeToken}`, { cwd: user.cwd }));
    expect(titles(user, "list")).toEqual(["Rotate <REDACTED>"]);
  });

  test("of two files that another tool left, offers both, the newer first", () => {
    const user = scratch();
    utimesSync(user.write(".planning/HANDOFF.json", '{"next_action":"Old step"}'), 1e9, 1e9);
    user.write(".continue-here.md", "<next_action>New step</next_action>");
    expect(titles(user, "resume")).toEqual([".continue-here", "HANDOFF"]);
  });

  test("shows whether a handoff was ever resumed", () => {
    const user = scratch();
    const { id } = create(user);
    expect(user.baton(["list"]).stdout).toContain("not resumed yet");
    user.baton(["resume", id]);
    expect(user.baton(["list"]).stdout).toMatch(/; resumed$/m);
  });

  test("the team copy is opt-in, is no drift, is listed once, and a teammate finds it", () => {
    const user = scratch();
    user.baton(["config", "set", "teamCopy", "true"]);
    const { id, teamCopy } = create(user);
    expect(teamCopy).toBe(join(user.cwd, ".baton/handoffs/coupon-codes.md"));
    expect(user.read(teamCopy)).toContain("upper-case the code");
    expect(user.baton(["verify", id]).status).toBe(0);
    expect(titles(user, "list")).toEqual(["Coupon codes"]);
    expect(titles(scratch(), "search", "coupon", "--cwd", user.cwd)).toEqual(["Coupon codes"]);
  });
});
