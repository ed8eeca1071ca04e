import { expect, test } from "vitest";
import * as claudeSteps from "../claude/rig/index.js";
import * as gemini from "../gemini/rig/index.js";
import * as opencode from "../opencode/rig/index.js";
import * as pi from "../pi/rig/index.js";
import * as qwen from "../qwen/rig/index.js";
import { say, usageLimit } from "../rig/chat-model.js";
import { openTerminal } from "../rig/index.js";
import { bothHosts, commandsOf, inSeconds, request } from "./both-hosts.js";

/** Qwen Code goes on retrying this one, and OpenCode 1 sleeps until the reset. */
const noQuota = {
  failure: {
    status: 429,
    error: { code: "insufficient_quota", message: "You exceeded your current quota." },
    headers: { "retry-after-ms": "1" },
  },
};
const untilReset = () => usageLimit(inSeconds(7200));

const hosts = [
  { title: "OpenCode 1", name: "opencode", setUp: opencode.setUpOpencode, limit: untilReset },
  {
    title: "OpenCode 2",
    name: "opencode",
    setUp: (user) => opencode.setUpOpencode(user, { version: 2 }),
    limit: untilReset,
  },
  { title: "pi", name: "pi", setUp: pi.setUpPi, limit: untilReset },
  { title: "Qwen Code", name: "qwen", setUp: qwen.setUpQwen, limit: () => noQuota },
  { title: "Gemini CLI", name: "gemini", setUp: gemini.setUpGemini, limit: gemini.usageLimit },
];

test.each(hosts)(
  "in a terminal, $title is ended at its limit, and takes the work back with nobody to ask",
  async ({ name, setUp, limit }) => {
    const { user, claude } = await bothHosts();
    const { model } = await setUp(user);
    // In a tree of this size, Gemini CLI cannot be resumed without a question.
    for (let folder = 0; folder < 10; folder++) user.write(`lib/${folder}/index.js`, "");
    let isLimited = true;
    model.script(...Array(100).fill(() => (isLimited ? limit() : say("Back again."))));
    let left = "";
    claude.model.script(() => {
      [isLimited, left] = [false, commandsOf(user)];
      return claudeSteps.bash("echo done > by-claude.txt");
    }, claudeSteps.say("Claude is on it."));
    const terminal = openTerminal(user, ["baton", "run", name, "claude", "--prompt", request]);
    if (name === "gemini") {
      // It records nothing until its own dialog has been answered.
      await terminal.waitFor(/\d\. Stop/);
      terminal.press(/(\d)\. Stop/.exec(terminal.screen())?.[1] as string);
    }
    await terminal.waitFor("takes over in");
    terminal.press("Enter");
    await terminal.waitFor("Claude is on it.");
    expect(claude.model.requests[0]?.text).toContain(request);
    expect(left).not.toMatch(new RegExp(`(^|/)${name}\\b`, "m"));

    terminal.press("!");
    await terminal.submit(`baton pass ${name}`, () => !commandsOf(user).includes("claude --session-id"));
    await terminal.waitFor("Back again.");
    for (const fact of [request, "by-claude.txt"]) expect(model.requests.at(-1)?.text).toContain(fact);
  },
);
