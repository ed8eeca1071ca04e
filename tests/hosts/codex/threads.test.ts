import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hostUser, listProcessesOf, openTerminal, shopFix, until } from "../rig/index.js";
import { userWithPlugin } from "./plugin.js";
import { say, shell } from "./rig/index.js";

const request = "Corrige le total du panier. Ne lance jamais $deploy.";
const oldHistory = "OUTPUT OF AN OLD COMMAND";
const stillActive = "HANDOFF_VERIFIED_WITH_SOURCE_STILL_ACTIVE";

/** A user whose Codex thread has done some work, through the daemon or without one. */
async function startWork(daemon: boolean) {
  const user = hostUser();
  user.write(
    join(user.home, ".agents/skills/deploy/SKILL.md"),
    "---\nname: deploy\ndescription: d\n---\nSKILL BODY\n",
  );
  const { codex } = await userWithPlugin({}, user);
  // A capture quotes the ends of a recent command's output.
  codex.model.script(
    shell(`seq 100; echo ${oldHistory.toLowerCase()} | tr a-z A-Z; seq 100`),
    say("Je commence."),
  );
  const { threadId: source } = await codex.exec(request);
  if (daemon) await codex.startDaemon();

  /** Looks at Codex through a connection of its own, which holds no thread afterwards. */
  async function inspect<T>(look: (server: Awaited<ReturnType<typeof codex.appServer>>) => Promise<T>) {
    const server = await codex.appServer();
    return look(server).finally(server.close);
  }
  const listed = (filter = {}) => inspect((server) => server.list(filter));
  const setGoal = () =>
    inspect((server) =>
      server.request("thread/goal/set", { threadId: source, objective: "Fix it", status: "active" }),
    );
  const handoff = async (...args: string[]) => user.baton(["codex", "handoff", "--json", ...args]);
  const save = async () => (await user.baton(["capture", source, "--json"])).json().id;
  return { user, codex, source, inspect, listed, setGoal, handoff, save };
}

describe.each([
  ["a private app-server", false],
  ["the daemon", true],
])("through %s", (_, daemon) => {
  test("a fresh thread holds the packet and none of the old history, and is titled, pinned and listed", async () => {
    const { codex, source, listed, handoff } = await startWork(daemon);
    // Starting a thread in the wrong way would mark the project as trusted again.
    const settings = readFileSync(codex.config, "utf8").replace(/^\[projects.*\ntrust_level.*\n/m, "");
    expect(settings).not.toContain("trust_level");
    writeFileSync(codex.config, settings);
    const result = await handoff();
    expect(result.status, result.stdout).toBe(0);
    const { verdict, destination } = result.json();
    expect([verdict, destination.working]).toEqual(["HANDOFF VERIFIED", daemon]);

    const first = await codex.model.waitFor(({ threadId }) => threadId === destination.threadId);
    expect(codex.model.requests[1]?.raw).toContain(oldHistory);
    expect(first.text).toMatch(/# Codex Context Handoff.*destination sentinel.*reply language/s);
    expect(first.text).toContain(request);
    expect(first.raw).not.toMatch(new RegExp(`${oldHistory}|SKILL BODY`));
    expect(first.toolOutput).toBe("");
    if (daemon) await codex.model.waitFor(({ text }) => text.includes("Carry on from the next action"));

    expect((await handoff()).json().destination).toMatchObject({
      threadId: destination.threadId,
      reused: true,
    });
    expect(await listed()).toMatchObject([
      {
        id: destination.threadId,
        name: expect.stringMatching(/^Handoff: Corrige le total/),
        section: { name: "Pinned" },
        forkedFromId: null,
      },
      { id: source },
    ]);
    expect(readFileSync(codex.config, "utf8")).toBe(settings);
  });

  test("a changed file or another worktree stops the transfer and leaves the source unarchived", async () => {
    const { user, codex, source, listed, handoff, save } = await startWork(daemon);
    const id = await save();
    const worktree = join(user.base, "other");
    user.git("worktree", "add", "-q", worktree);
    const elsewhere = await handoff(id, "--archive", "--cwd", worktree);
    expect([elsewhere.status, elsewhere.json().verdict]).toEqual([1, "HANDOFF NEEDS COMPATIBLE WORKSPACE"]);
    expect(elsewhere.json().packet).toContain(request);

    const original = user.read(shopFix.path);
    user.write(shopFix.path, "changed\n");
    expect((await handoff(id, "--archive")).json().differences).toEqual(["File: src/cart.js was edited"]);
    expect(await listed()).toMatchObject([{ id: source }]);

    user.write(shopFix.path, original);
    codex.model.script(() => {
      user.write(shopFix.path, "changed during the first turn\n");
      return say("HANDOFF VERIFIED");
    });
    const overruled = await handoff(id, "--archive");
    expect([overruled.status, overruled.json().verdict]).toEqual([1, "HANDOFF REGRESSION"]);
    expect(await listed({ archived: true })).toEqual([]);
    expect(codex.model.requests).toHaveLength(3);
  });

  test("the source is archived only with authorization, with its Goal paused, and can be restored", async () => {
    const { user, source, inspect, listed, setGoal, handoff, save } = await startWork(daemon);
    const id = await save();
    await setGoal();
    const kept = (await handoff(id)).json();
    expect(kept.source).toMatchObject({ lifecycle_state: stillActive, goal: "active" });
    expect(kept.destination.working).toBe(false);
    expect(kept.warnings.join()).toContain("unfinished Goal");
    expect(await listed({ archived: true })).toEqual([]);
    expect(await inspect((server) => server.goal(source))).toBe("active");

    const closed = (await handoff(id, "--archive")).json().source;
    expect(closed).toMatchObject({
      lifecycle_state: "SOURCE_ARCHIVED_CONFIRMED",
      goal: "paused",
      hostId: "unavailable",
    });
    expect(await listed({ archived: true })).toMatchObject([{ id: source }]);
    expect((await handoff("--archive")).json()).toMatchObject({
      source: closed,
      destination: { reused: true },
    });

    expect((await user.run("sh", ["-c", closed.undo])).status).toBe(0);
    expect(await listed({ archived: true })).toEqual([]);
    expect(await inspect((server) => server.goal(source))).toBe("paused");
  });
});

test("without the daemon, a source that is open elsewhere stays, and can be archived once it is closed", async () => {
  const { user, codex, source, handoff } = await startWork(false);
  const holder = await codex.appServer();
  await holder.request("thread/resume", { threadId: source });
  const { source: outcome } = (await handoff("--archive")).json();
  expect(outcome).toMatchObject({
    lifecycle_state: stillActive,
    blockers: [expect.stringContaining("Quit that one")],
  });
  await holder.close();
  expect((await user.baton(["codex", "archive", source])).stdout).toMatch(/^SOURCE_ARCHIVED_CONFIRMED/);
});

test("a first turn that fails is retried in the same thread, which the printed command opens", async () => {
  const { user, codex, listed, handoff } = await startWork(false);
  codex.model.script({ failure: { status: 400, error: { message: "The model is away" } } });
  const failed = (await handoff()).json();
  expect(failed).toMatchObject({
    verdict: "HANDOFF UNVERIFIED",
    problem: expect.stringContaining("The model is away"),
  });

  const { destination } = (await handoff()).json();
  expect(destination.threadId).toBe(failed.destination.threadId);
  expect(await listed()).toHaveLength(2);
  codex.model.script(say("Je continue."));
  await openTerminal(user, ["sh", "-c", destination.open]).waitFor("Je continue.");
  expect(codex.model.requests.at(-1)?.threadId).toBe(destination.threadId);
});

test("two transfers at once make one thread", async () => {
  const { listed, handoff, save } = await startWork(false);
  const id = await save();
  const results = await Promise.all([handoff(id), handoff(id)]);
  expect(results.map(({ status }) => status)).toContain(0);
  expect(await listed()).toHaveLength(2);
});

test("inside the sandbox the command says what to use instead, and prints the packet", async () => {
  const { codex, source, listed } = await startWork(false);
  codex.model.script(shell("baton codex handoff --requested"));
  await codex.exec("Move to a fresh thread.", { resume: source });
  for (const part of ["# Codex Context Handoff", "use Baton's MCP tool"])
    expect(codex.model.requests.at(-1)?.toolOutput).toContain(part);
  expect(await listed()).toHaveLength(1);
});

test.each([
  ["its app-server crashes", / app-server ?$/, "SIGKILL"],
  ["the user presses Ctrl-C", /baton\.cjs codex handoff/, "SIGINT"],
])(
  "when %s in the first turn, no process is left and the retry makes no second thread",
  async (_, victim, signal) => {
    const { user, codex, source, listed, handoff } = await startWork(false);
    codex.model.script(() => {
      const found = listProcessesOf(user.home).findLast(({ command }) => victim.test(command));
      if (!found) throw new Error(`No process matches ${victim}.`);
      process.kill(found.pid, signal);
      return new Promise(() => {});
    });
    const failed = await handoff("--archive");
    expect(failed.status).not.toBe(0);
    if (signal === "SIGKILL") {
      expect(failed.json()).toMatchObject({
        problem: expect.stringContaining("app-server stopped"),
        packet: expect.stringContaining(request),
      });
    }
    await until(() => listProcessesOf(user.home).length === 0, "every process to end");
    expect(await listed({ archived: true })).toEqual([]);

    const { verdict, destination } = (await handoff()).json();
    expect([verdict, destination.reused]).toEqual(["HANDOFF VERIFIED", true]);
    expect(await listed()).toMatchObject([{ id: destination.threadId }, { id: source }]);
  },
);

test("a hung daemon ends in a message and the packet at the time limit", async () => {
  const { user, source, listed } = await startWork(true);
  const daemon = listProcessesOf(user.home).filter(({ command }) => command.includes("app-server"));
  for (const { pid } of daemon) process.kill(pid, "SIGSTOP");
  const failed = await user.baton(["codex", "handoff", "--archive"], { env: { BATON_CODEX_TIMEOUT: "3" } });
  for (const { pid } of daemon) process.kill(pid, "SIGCONT");
  expect(failed).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(request),
    stderr: expect.stringContaining("did not accept a connection within 3 s"),
  });
  expect(listProcessesOf(user.home).filter(({ command }) => command.includes("proxy"))).toEqual([]);
  expect(await listed()).toMatchObject([{ id: source }]);
});
