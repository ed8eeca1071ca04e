import { join } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import { expect, test } from "vitest";
import { localPathHider } from "../src/saving/portable.js";

test.runIf(process.platform !== "win32").each([
  ["See HERE/Client X/Q1 plans/plan.md and src/a.js", "See ~/…/plan.md and src/a.js"],
  ["cat HERE/Client\\ X/plan.md", "cat ~/…/plan.md"],
  ["Compare ~/private/a.md with $HOME/private/b.md", "Compare ~/…/a.md with ~/…/b.md"],
  ["HERE/private and src/a.js", "~/…/private and src/a.js"],
  ["Edit ~/code/shop/src/a.js, and HERE/code/shop/b.js", "Edit src/a.js, and b.js"],
  ['import "~/components/Button", as ~/.bashrc says', 'import "~/components/Button", as ~/.bashrc says'],
])("%s leaves the machine without the folders of the home", (text, portable) => {
  const user = scratch({ git: false });
  for (const path of ["Client X/Q1 plans/plan.md", "private/a.md", "code/shop/b.js"])
    user.write(join(user.home, path), "");
  const hide = localPathHider([join(user.home, "code/shop")], user.env);
  expect(hide(text.replaceAll("HERE", user.home))).toBe(portable);
});
