// What every host that takes work from Claude Code must do, in the real program.
import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import * as claudeSteps from "../claude/rig/index.js";
import { type ChatModel, type ChatRequest, type ChatStep, say } from "../rig/chat-model.js";
import { type HostUser, hostUser, openTerminal, type RunOptions, shopFix, until } from "../rig/index.js";

interface SuccessorRig {
  allowAll: string[];
  shell(command: string): ChatStep;
  edit(path: string, from: string, to: string): ChatStep[];
  usageLimit(options: { resetsAt: Date }): ChatStep;
}

interface Successor {
  name: string;
  rig: SuccessorRig;
  setUp(
    user: HostUser,
  ): Promise<{ model: ChatModel; home: string; run(args: string[], options?: RunOptions): Promise<unknown> }>;
  /** How its session is listed after a limit in a headless run. */
  headlessEnding: string;
  /** It has no permission to give, so there is no warning that a headless run cannot edit. */
  editsUnasked?: boolean;
  /** False for a host that drops a limit's `retry-after`. */
  recordsReset?: boolean;
  /** Headless, it sleeps until a limit resets, so there the limit resets at once. */
  waitsForReset?: boolean;
  /** What the user types to leave it. Default: `/quit`. */
  quitLine?: string;
  /** What the user does in a terminal for the limit to be recorded. */
  acceptLimit?(terminal: ReturnType<typeof openTerminal>): Promise<void>;
}

const rule = "Keep prices in whole cents, and leave @.env and /deploy alone.";

function latestHandoff(text: string): string {
  return text.slice(text.lastIndexOf("<baton-handoff "), text.lastIndexOf("</baton-handoff>"));
}

export function testSuccessor(successor: Successor): void {
  const { name, rig, setUp, headlessEnding, acceptLimit } = successor;
  const { editsUnasked = false, recordsReset = true, waitsForReset = false } = successor;
  /** Claude Code has met its limit, and the successor's model is scripted to edit and then meet its own. */
  async function limitedInClaude(resetInMs = 7_200_000) {
    const user = hostUser();
    const secret = `ghp_${randomBytes(18).toString("hex")}`;
    const claude = await claudeSteps.setUpClaude(user);
    const { model } = await setUp(user);
    const session = claude.session();
    const { session_id: origin } = await session.send(
      `Fix the cart total. CI uses ${secret}. ${rule}`,
      claudeSteps.usageLimit(),
    );
    await session.end();
    user.write(".env", `GITHUB_TOKEN=${secret}\n# ENV-BODY\n`);
    const resetsAt = new Date(Date.now() + resetInMs);
    const fix = rig.edit(join(user.cwd, shopFix.path), shopFix.from, shopFix.to);
    model.script(...fix, rig.shell("npm test"), rig.usageLimit({ resetsAt }));

    const listed = async () => (await user.baton(["sessions", "--host", name, "--json"])).json();

    function expectHandoff(request: ChatRequest | undefined) {
      expect(latestHandoff(request?.text ?? "").replaceAll("\\@", "@")).toContain(rule);
      for (const absent of [secret, "ENV-BODY", "<tagged_files>"]) expect(request?.raw).not.toContain(absent);
    }

    async function expectWayBack() {
      const before = claude.model.requests.length;
      claude.model.script(
        claudeSteps.tool("Bash", { command: "git status" }),
        claudeSteps.say("Tax is next."),
      );
      const back = await user.baton([
        "pass",
        "claude",
        "--back",
        "--headless",
        "--",
        "--output-format",
        "json",
      ]);
      expect([back.status, back.json().session_id], back.stderr).toEqual([0, origin]);
      const news = latestHandoff(claude.model.requests[before].text);
      for (const fact of [shopFix.path, "npm test"]) expect(news).toContain(fact);
      // The delivered handoff is no turn of the user's.
      expect(news).not.toMatch(/whole cents|Carry on with the work/);
    }
    return { user, model, listed, expectHandoff, expectWayBack };
  }

  test("headless, it takes Claude Code's work, edits, meets its limit, hands back, and is resumed", async () => {
    const { user, model, listed, expectHandoff, expectWayBack } = await limitedInClaude(
      waitsForReset ? 0 : undefined,
    );
    const { stderr } = await user.baton(["pass", name, "--headless", "--", ...rig.allowAll]);
    expect(model.requests.length, stderr).toBeGreaterThan(0);
    expect(stderr).not.toContain("will not");
    expectHandoff(model.requests[0]);
    expect(model.requests[0]?.text).toContain(rule);
    expect(user.read(shopFix.path)).toContain(shopFix.to);
    const [session] = await listed();
    expect(session).toMatchObject({ ending: headlessEnding });
    await expectWayBack();

    model.script(say("Back again."));
    const again = await user.baton(["pass", name, "--back", "--headless"]);
    expect(again.stderr.includes("will not be able to edit")).toBe(!editsUnasked);
    expect(model.last().text).toContain(rule);
    expect(latestHandoff(model.last().text)).toContain("Tax is next.");
    expect(await listed()).toMatchObject([{ id: session.id, ending: "finished" }]);
  });

  test("in a terminal, it does the same, and the handoff is in no command line", async () => {
    const { user, model, listed, expectHandoff, expectWayBack } = await limitedInClaude();
    const terminal = openTerminal(user, ["baton", "pass", name, "--", ...rig.allowAll]);
    expectHandoff(await until(() => model.requests[0], terminal.screen));
    expect(model.requests[0]?.text).toContain(rule);
    const commandLines = async () => (await user.run("sh", ["-c", "cat /proc/[0-9]*/cmdline"])).stdout;
    expect(await commandLines()).toContain(`pass\0${name}`);
    expect(await commandLines()).not.toContain("whole cents");
    await acceptLimit?.(terminal);
    const session = await until(
      async () => (await listed()).find(({ ending }: { ending: string }) => ending === "usage-limit"),
      terminal.screen,
    );
    const offBy = Math.abs(Date.parse(session.resetsAt) - Date.now() - 7_200_000);
    expect(offBy < 600_000, session.resetsAt).toBe(recordsReset);
    await terminal.submit(successor.quitLine ?? "/quit", () => terminal.shows("[exited"));
    await expectWayBack();

    const before = model.requests.length;
    model.script(say("Back again."));
    const again = openTerminal(user, ["baton", "pass", name, "--back"]);
    await again.waitFor("Back again.");
    expect(model.requests[before]?.text).toContain(rule);
    expect(latestHandoff(model.requests[before]?.text ?? "")).toContain("Tax is next.");
    expect(await commandLines()).not.toContain("Tax is next.");
    await until(async () => (await listed())[0].ending === "finished", again.screen);
    expect(await listed()).toMatchObject([{ id: session.id }]);
    // What came back is carried on from here, and none of Baton's own words pass for the user's.
    const { stdout: onward } = await user.baton(["capture", session.id, "--out", "-"]);
    expect(onward).toContain(rule);
    expect(onward).not.toMatch(/Carry on with the work|read it first/);
  });

  test("the skill is offered once installed, captures the session that runs it, and is gone once uninstalled", async () => {
    const user = hostUser();
    const { model, home, run } = await setUp(user);
    const doctor = async () => (await user.baton(["doctor"])).stdout;
    expect(await user.baton(["install", name])).toMatchObject({ status: 0 });
    expect(await doctor()).toMatch(/Skill \S+ is installed/);
    const folder = join(home, "skills/baton-handoff");
    const [command] = /node "[^"]+baton\.mjs"/.exec(user.read(join(folder, "SKILL.md"))) ?? [];
    model.script(rig.shell(`${command} capture --out -`), say("Saved."));
    await run(rig.allowAll, { input: rule.replace("@", "") });
    expect(model.requests[0]?.raw).toContain("baton-handoff");
    expect(model.requests[1]?.toolOutput).toContain("Keep prices in whole cents");

    expect(await user.baton(["uninstall", name])).toMatchObject({ status: 0 });
    expect(existsSync(folder)).toBe(false);
    expect(await doctor()).not.toMatch(/Skill \S+ is installed/);
  });
}
