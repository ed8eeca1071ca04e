import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import * as claudeSteps from "../claude/rig/index.js";
import * as codexSteps from "../codex/rig/index.js";
import { shopFix, until } from "../rig/index.js";
import { bothHosts, commandsOf, inSeconds, request } from "./both-hosts.js";

const run = (...words: string[]) => ["run", ...words, "--headless", "--json"];

test("Codex is limited, Claude Code too, and after its reset the same Codex thread finishes", async () => {
  const { user, claude, codex, cart } = await bothHosts();
  let reset = new Date();
  let resumedAt = new Date(0);
  codex.model.script(
    codexSteps.addFile("NOTES.md", "Quantity is missing."),
    () => {
      reset = inSeconds(20).resetsAt;
      return codexSteps.usageLimit({ resetsAt: reset });
    },
    () => {
      resumedAt = new Date();
      return codexSteps.say("The total is right now.");
    },
  );
  claude.model.script(
    ...claudeSteps.edit(cart, shopFix.from, shopFix.to),
    claudeSteps.usageLimit(inSeconds(7200)),
  );

  const result = await user.baton(run("codex", "claude", "--prompt", request));
  expect(result.status, result.stderr).toBe(0);
  const [first, , last] = codex.model.requests;
  expect(result.json()).toMatchObject({
    ending: "finished",
    legs: [
      { host: "codex", session: first?.threadId, ending: "usage-limit", handoff: expect.any(String) },
      { host: "claude", ending: "usage-limit", handoff: expect.any(String) },
      { host: "codex", session: first?.threadId, ending: "finished" },
    ],
  });
  for (const fact of [request, "NOTES.md"]) expect(claude.model.requests[0]?.text).toContain(fact);
  expect(last?.threadId).toBe(first?.threadId);
  expect(last?.messages.find(({ text }) => text.startsWith("<baton-handoff"))?.text).toContain("src/cart.js");
  expect(resumedAt >= reset).toBe(true);
  expect(user.read("src/cart.js")).toContain(shopFix.to);
  expect((await user.baton(["list"])).stdout.match(/shop-\w+\//g)).toHaveLength(1);
});

test("one Claude Code waits for its reset and carries on in its session", async () => {
  const { user, claude } = await bothHosts();
  claude.model.script(claudeSteps.bash("npm test"), () => claudeSteps.usageLimit(inSeconds(3)));
  const result = await user.baton(run("claude", "--prompt", request));
  const [limited, finished] = result.json().legs;
  expect([result.status, finished.session]).toEqual([0, limited.session]);
  expect(claude.model.last().text).toMatch(/Never touch the tax table.*Carry on/s);
});

test("a second account takes over, with its own folder and without the first one's permissions", async () => {
  const { user, claude, cart } = await bothHosts();
  const folder = dirname(user.write(join(user.home, ".claude-work/settings.json"), "{}"));
  await user.baton(["config", "set", "profiles.work", "claude", folder]);
  const fix = claudeSteps.edit(cart, shopFix.from, shopFix.to);
  claude.model.script(claudeSteps.usageLimit(inSeconds(7200)), ...fix);
  const result = await user.baton(run("claude", "work", "--prompt", request));
  const { legs } = result.json();
  expect(legs).toMatchObject([{ host: "claude" }, { host: "work", ending: "finished" }]);
  expect(readdirSync(folder, { recursive: true }).join()).toContain(`${legs[1].session}.jsonl`);
  expect(claude.model.requests[1]?.text).toContain(request);
  expect(result.stderr).toContain("config set args.work");
  expect(user.read("src/cart.js")).not.toContain(shopFix.to);
});

test.each(["claude", "codex"])("throttling in %s is an error, and is not passed on", async (host) => {
  const { user, claude, codex } = await bothHosts();
  const error = {
    type: "rate_limit_error",
    code: "rate_limit_exceeded",
    message: "Rate limit reached. Slow down.",
  };
  for (const { model } of [claude, codex]) model.script({ failure: { status: 429, error } });
  const result = await user.baton(
    run(host, host === "claude" ? "codex" : "claude", "--prompt", request, "--no-wait"),
  );
  expect(result.json()).toMatchObject({ ending: "error", legs: [{ host, ending: "error" }] });
  expect(result.status).toBe(1);
});

test("a successor that is not signed in is skipped, with the cause", async () => {
  const { user, codex } = await bothHosts();
  delete user.env.CLAUDE_CODE_OAUTH_TOKEN;
  codex.model.script(codexSteps.shell("npm test"), () => codexSteps.usageLimit(inSeconds(3)));
  const result = await user.baton(run("codex", "claude", "--prompt", request));
  expect(result.json()).toMatchObject({
    legs: [{ host: "codex" }, { host: "codex", ending: "finished" }],
    skipped: [{ host: "claude", cause: expect.stringContaining("Not logged in") }],
  });
});

test("after Baton is killed, --from ends the host that it left and picks the work up", async () => {
  const { user, claude, codex } = await bothHosts();
  claude.model.script(claudeSteps.bash("sleep 987"));
  const baton = spawn("baton", run("claude", "--prompt", request), {
    cwd: user.cwd,
    env: user.env,
    stdio: "ignore",
  });
  await until(() => commandsOf(user).includes("sleep 987"), "the command to run");
  await until(async () => (await user.baton(["sessions", "--json"])).stdout.includes(request), "the session");
  baton.kill("SIGKILL");
  await once(baton, "exit");
  let left = "";
  codex.model.script(() => {
    left = commandsOf(user);
    return codexSteps.say("Done.");
  });
  expect((await user.baton(["run", "codex", "--headless", "--from"])).status).toBe(0);
  expect(codex.model.requests[0]?.text).toContain(request);
  expect(left).not.toMatch(/sleep 987|claude -p/);
});

test("a flag that Codex does not know, or a folder that it would refuse, shows before Claude Code starts", async () => {
  const { user, claude } = await bothHosts();
  const attempt = () => user.baton(run("claude", "codex", "--prompt", request));
  rmSync(join(user.cwd, ".git"), { recursive: true });
  expect(await attempt()).toMatchObject({ status: 2, stderr: expect.stringContaining("git repository") });
  await user.baton(["config", "set", "args.codex", "--", "--sandbx"]);
  expect(await attempt()).toMatchObject({ status: 2, stderr: expect.stringContaining("--sandbx") });
  expect(claude.model.requests).toEqual([]);
});
