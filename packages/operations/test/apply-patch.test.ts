import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { describe, expect, test } from "vitest";
import { draft, fakeToken } from "./coupon-draft.js";

const create = (user, text, files) =>
  libraryFor(user).create({ draft: { text }, patch: true, files, out: "../parcel/" });

describe("a patch", () => {
  const picture = Buffer.from([0, 255, 1, 254]);

  async function sessionWithWork(code = "export const off = 10;\r\n") {
    const user = scratch();
    user.write("README.md", "edited\n");
    user.write("src/new file.js", code);
    user.write("logo.png", picture);
    user.write("mine.txt", "the user's own work\n");
    const files = ["README.md", "src/new file.js", "logo.png"];
    return { user, saved: await create(user, draft(), files) };
  }

  function cloneOf(user: ReturnType<typeof scratch>) {
    const other = scratch({ git: false });
    other.git("clone", "-q", user.cwd, ".");
    cpSync(join(user.base, "parcel"), join(other.base, "parcel"), { recursive: true });
    const apply = () =>
      libraryFor(other).resume("../parcel/coupon-codes.md", { here: true, applyPatch: true });
    return { other, apply };
  }

  test("moves this session's files, and only those, to another machine", async () => {
    const { user, saved } = await sessionWithWork();
    expect(saved.warnings.join()).toContain("1 unpushed commit");
    expect(user.git("diff", "--cached")).toBe("");
    const { other, apply } = cloneOf(user);
    expect((await apply()).text).toContain("The patch was applied.");
    expect([other.read("README.md"), other.read("src/new file.js")]).toEqual([
      "edited\n",
      "export const off = 10;\r\n",
    ]);
    expect(readFileSync(join(other.cwd, "logo.png"))).toEqual(picture);
    expect(existsSync(join(other.cwd, "mine.txt"))).toBe(false);
    expect((await apply()).text).toContain("in place already");
  });

  test("holds the files that the draft lists, and those in a folder that is named", async () => {
    const user = scratch();
    for (const path of ["a.js", "lib/a.js", "src/b.js", "src2/c.js"]) user.write(path, "new\n");
    const text = draft("Coupon codes", "\n## Files changed\n- `lib/a.js`: the lookup\n");
    await create(user, text, ["src/"]);
    const { other, apply } = cloneOf(user);
    await apply();
    expect(other.git("status", "--porcelain", "-uall")).toBe("?? lib/a.js\n?? src/b.js");
  });

  test("needs no --here in a clone, and is not applied in another repository", async () => {
    const user = scratch();
    user.write("a.js", "new\n");
    const { path } = await create(user, draft(), ["a.js"]);
    const stranger = scratch({ name: "blog" });
    await expect(libraryFor(stranger).resume(path, { applyPatch: true })).rejects.toMatchObject({
      code: "conflict",
      message: expect.stringContaining("another repository"),
    });
    expect(stranger.git("status", "--porcelain")).toBe("");
    expect(await libraryFor(cloneOf(user).other).resume(path, { applyPatch: true })).toMatchObject({
      verdict: "HANDOFF VERIFIED",
      text: expect.stringContaining("HANDOFF VERIFIED"),
    });
  });

  test("is never forced", async () => {
    const { other, apply } = cloneOf((await sessionWithWork()).user);
    other.write("README.md", "a conflicting edit\n");
    await expect(apply()).rejects.toMatchObject({
      code: "conflict",
      message: expect.stringContaining("nothing was changed"),
    });
    expect(other.git("status", "--porcelain")).toBe("M README.md");
  });

  test("leaves out and names a file that holds a secret, and carries the rest", async () => {
    const { user, saved } = await sessionWithWork(`const key = "${fakeToken}";\n`);
    expect(saved.warnings.join()).toMatch(/Left out of the patch: src\/new file.js \(holds a secret/);
    const { other, apply } = cloneOf(user);
    await apply();
    expect(other.git("status", "--porcelain", "-uall")).toBe("M README.md\n?? logo.png");
  });

  test("is not applied when it holds a secret", async () => {
    const { other, apply } = cloneOf((await sessionWithWork()).user);
    const patch = `../parcel/${readdirSync(join(other.base, "parcel")).find((name) => name.endsWith(".patch"))}`;
    other.write(patch, other.read(patch).replace("+edited", `+${fakeToken}`));
    const error = await apply().catch((cause) => cause);
    expect(error).toMatchObject({ code: "secret", message: expect.stringContaining("holds a secret") });
    expect(error.message).not.toContain(fakeToken);
    expect(other.git("status", "--porcelain")).toBe("");
  });
});
