import { join } from "node:path";
import { serveRepository } from "@baton-handoff/test-support/git-server";
import { expect, test } from "vitest";
import { bash, edit, setUpClaude, usageLimit } from "../claude/rig/index.js";
import { say, setUpCodex, shell } from "../codex/rig/index.js";
import { hostUser, shopFix } from "../rig/index.js";

const request = "Fix the cart total, so that it counts quantity.";
const login = "dev:correct-horse";

test.each([
  { over: "a path", branch: "main", source: "the worktree" },
  { over: "HTTP", branch: "fix-cart", source: "the printed command" },
])(
  "a limit on one machine, and Codex goes on with it on another: over $over, from $source",
  async ({ over, branch, source }) => {
    const [sender, receiver] = [hostUser(), hostUser({})];
    const [bare, clone, worktree] = [
      join(sender.base, "remote.git"),
      join(receiver.base, "my-shop"),
      join(receiver.base, "cart"),
    ];
    sender.git("clone", "-q", "--bare", ".", bare);
    receiver.git("clone", "-q", bare, clone);
    const url = over === "HTTP" ? await serveRepository(bare, login) : bare;
    sender.git("remote", "add", "origin", url);
    receiver.git("-C", clone, "remote", "set-url", "origin", url);
    for (const user of over === "HTTP" ? [sender, receiver] : []) {
      user.git("config", "--global", "credential.helper", "store");
      user.write(join(user.home, ".git-credentials"), `${url.replace("//", `//${login}@`)}\n`);
    }

    sender.git("switch", "-qC", branch);
    sender.write("NOTES.md", "Prices are in cents.\n");
    sender.git("add", ".");
    sender.git("commit", "-qm", "Note the unit of prices");
    const session = (await setUpClaude(sender)).session(["--allowedTools", "Edit", "Bash"]);
    const fix = edit(join(sender.cwd, shopFix.path), shopFix.from, shopFix.to);
    await session.send(request, ...fix, bash("cp src/cart.js src/coupon.js"), usageLimit());
    await session.end();
    const pushed = await sender.baton(["push", "--yes", "--json"]);
    expect(pushed.json(), pushed.stderr).toMatchObject({ files: [shopFix.path, "src/coupon.js"] });

    const codex = await setUpCodex({ ...receiver, cwd: clone });
    const pulled = await receiver.baton(["pull", pushed.json().id, "--worktree", worktree, "--json"], {
      cwd: clone,
    });
    expect(pulled.status, pulled.stderr).toBe(0);
    codex.model.script(shell("pwd; cat NOTES.md; npm test"), say("It passes."));
    const [cwd, command] =
      source === "the worktree" ? [worktree, "baton pass codex"] : [clone, pulled.json().next];
    const passed = await receiver.run("bash", ["-c", `${command} --headless`], { cwd });
    expect(passed.status, passed.stderr).toBe(0);

    const [first, second] = codex.model.requests;
    for (const fact of [request, "HANDOFF VERIFIED", shopFix.path]) expect(first.text).toContain(fact);
    for (const local of [sender.home, sender.cwd]) expect(first.raw).not.toContain(local);
    for (const fact of [worktree, "Prices are in cents.", "pass 1"])
      expect(second.toolOutput).toContain(fact);
    expect(receiver.git("-C", clone, "status", "--porcelain")).toBe("");
  },
);
