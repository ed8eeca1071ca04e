import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { markHandoff } from "@baton-handoff/core/internal/model";
import { recordPassed } from "@baton-handoff/core/internal/store";
import { describeTime } from "@baton-handoff/core/internal/system";
import { propertyRuns, scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { adapters } from "../../../apps/cli/src/adapters.js";
import { createContext } from "../src/context.js";
import { suggestPass } from "../src/pass/successors.js";
import { turnMarkOf } from "../src/sessions/passed.js";
import { findLikeliest } from "../src/sessions/rank.js";
import { fakeToken, installHosts, minutesAgo, session, toyHost } from "./support/work.js";

const print = (user, options = {}, library = {}) =>
  libraryFor(user, library).pass({ host: "codex", print: true, ...options });
const textOf = async (user, options = {}, library = {}) => (await print(user, options, library)).text;

const chosen = async (user, options = {}, library = {}) =>
  (await print(user, options, library)).session.lastRequest;
const week = 7 * 24 * 60;

/** A linked worktree on a branch of its own, as `claude -w` makes one. */
function addWorktree(user, branch: string) {
  const cwd = join(user.cwd, ".claude", "worktrees", branch);
  user.git("worktree", "add", "-qb", branch, cwd);
  return { cwd, branch };
}

function addFolder(user, name: string) {
  user.write(`${name}/package.json`, "{}");
  return { cwd: join(user.cwd, name) };
}

describe("which session pass takes", () => {
  test("the other host's newest, anywhere in the worktree, before a headless one", async () => {
    const user = scratch();
    mkdirSync(join(user.cwd, "src"));
    session(user, "Older work", 90).save();
    session(user, "Newest work", 30, { cwd: join(user.cwd, "src") }).save();
    session(user, "Scripted work", 5, { headless: true }).save();
    session(user, "Codex work", 4, {}, "codex").save();
    session(user, "Another project", 3, { cwd: `${user.cwd}-two` }).save();
    const nested = join(user.cwd, ".claude", "worktrees", "other");
    user.git("worktree", "add", "-q", nested);
    session(user, "Another worktree", 2, { cwd: nested }).save();
    expect(await textOf(user)).toContain("Newest work");
  });

  test("the one that just ended at a limit, but not yesterday's", async () => {
    const user = scratch();
    session(user, "Limited yesterday", 24 * 60)
      .usageLimit()
      .save();
    session(user, "Quick question", 5).save();
    expect(await textOf(user)).toContain("Quick question");
    session(user, "Limited just now", 15).usageLimit().save();
    expect(await textOf(user)).toContain("Limited just now");
  });

  test("the calling session, when an agent runs it", async () => {
    const user = scratch();
    const calling = session(user, "My own work", 90);
    calling.save();
    session(user, "Newer work", 5).save();
    expect(await textOf(user, {}, { env: { CLAUDE_CODE_SESSION_ID: calling.id } })).toContain("My own work");
  });

  test("a script gets the commands to choose from, without secrets, and nothing is saved", async () => {
    const user = scratch();
    const both = [session(user, `Use ${fakeToken}`, 10), session(user, "Fix the cart", 10.5)];
    for (const one of both) one.save();
    const { code, message } = await print(user).catch((error) => error);
    expect(code).toBe("ambiguous");
    for (const { id } of both) expect(message).toContain(`pass codex ${id}`);
    expect(message + JSON.stringify(await libraryFor(user).sessions())).not.toContain(fakeToken);
    expect((await libraryFor(user).list()).hits).toEqual([]);
    expect(await textOf(user, { source: both[1].id.slice(0, 8) })).toContain("Fix the cart");
  });

  test("says where it looked when there is none", async () => {
    const user = scratch();
    await expect(print(user)).rejects.toMatchObject({
      code: "nothing-found",
      message: expect.stringContaining(`No agent session ran in ${user.cwd}`),
    });
  });

  test("a host's name in a session's place gets the command that was meant", async () => {
    const user = scratch();
    await expect(print(user, { host: "claude", source: "codex" })).rejects.toThrow(
      /over: baton pass codex --print$/,
    );
    await expect(libraryFor(user).capture({ session: "codex" })).rejects.toThrow(
      /baton capture --host codex$/,
    );
  });

  test("warns of one that is still running, and takes what it has added since", async () => {
    const user = scratch();
    const running = session(user, "Fix the cart", 0.2).edit("a.js");
    running.save();
    expect((await print(user)).warnings.join()).toContain("still running");
    running.user("Also round to cents").save();
    expect(await textOf(user)).toContain("Also round to cents");
  });
});

describe("a limit within the hour", () => {
  test("wins though it is headless, or of the target's own host", async () => {
    const user = scratch();
    session(user, "Write a readme", 10).save();
    session(user, "Codex work", 5, {}, "codex").save();
    session(user, "Add CSV export", 20, { headless: true }).usageLimit().save();
    expect(await chosen(user)).toBe("Add CSV export");
    expect(await chosen(user, { host: "claude" })).toBe("Add CSV export");
  });

  test("does not win once the hour is over, unless nothing has happened since", async () => {
    const user = scratch();
    session(user, "Limited", 100).usageLimit().save();
    session(user, "Asked soon after", 90).save();
    expect(await chosen(user)).toBe("Limited");
    session(user, "This morning's", 50).save();
    expect(await chosen(user)).toBe("This morning's");
  });

  test("does not win once it was passed on", async () => {
    const user = scratch();
    const limited = session(user, "Limited", 20).usageLimit();
    limited.save();
    session(user, "Other work", 10).save();
    await recordPassed(user.env, "claude", limited.id, {
      id: "shop/limited",
      at: minutesAgo(15).toISOString(),
    });
    expect(await chosen(user)).toBe("Other work");
  });

  test.each(["claude", "codex"])(
    "does not win when a later %s session was given its handoff",
    async (host) => {
      const user = scratch();
      session(user, "Limited", 20).usageLimit().save();
      const { text } = await print(user);
      session(user, text, 10, {}, host).user("Go on").say("Going on.").save();
      expect(await chosen(user)).toBe("Go on");
    },
  );

  test.runIf(process.platform !== "win32")(
    "stays passed on when the user then quits it, until it works again",
    async () => {
      const user = scratch();
      installHosts(user, ["claude"]);
      const limited = session(user, "Limited", 20).usageLimit();
      limited.save();
      const { id } = await libraryFor(user).pass({ host: "claude", headless: true });
      session(user, markHandoff(id, "The work"), -1, {}, "codex").user("Go on").say("Done.").save();
      const later = (minutes) => ({ timestamp: minutesAgo(-minutes).toISOString() });
      limited.message("user", "<command-name>/exit</command-name>", later(5)).save();
      expect([await chosen(user), await chosen(user, { host: "claude" })]).toEqual(["Go on", "Go on"]);
      limited
        .user("One more thing")
        .usageLimit()
        .message("user", "<command-name>/exit</command-name>", later(9))
        .save();
      expect(await chosen(user, { host: "claude" })).toBe("One more thing");
    },
  );

  test("still wins when the later session was given other work", async () => {
    const user = scratch();
    session(user, "Limited", 20).usageLimit().save();
    await print(user);
    session(user, markHandoff("blog/feed", "Fix the feed"), 10).user("Go on").save();
    expect(await chosen(user)).toBe("Limited");
  });

  test("does not win over a fork of it that went on", async () => {
    const user = scratch();
    session(user, "Limited", 20).usageLimit().save();
    session(user, "Limited", 10).user("Go on in the fork").say("Going on.").save();
    expect(await chosen(user)).toBe("Go on in the fork");
  });

  test("in another worktree wins, but this worktree's beats it, and among several others Baton asks", async () => {
    const user = scratch();
    session(user, "Explain the build", week).save();
    session(user, "Gift cards", 30, addWorktree(user, "cards")).usageLimit().save();
    expect(await chosen(user)).toBe("Gift cards");
    session(user, "Refunds", 3, addWorktree(user, "refunds")).usageLimit().save();
    await expect(print(user)).rejects.toMatchObject({
      code: "ambiguous",
      message: expect.stringMatching(/worktrees.refunds: "Refunds"[\s\S]*worktrees.cards: "Gift cards"/),
    });
    session(user, "Here", 40).usageLimit().save();
    expect(await chosen(user)).toBe("Here");
  });
});

describe("last week's session", () => {
  test("does not beat last night's limit in another worktree, or in the target's own host", async () => {
    const user = scratch();
    session(user, "Explain the build", week).save();
    session(user, "Gift cards", 8 * 60, addWorktree(user, "cards"), "codex")
      .usageLimit()
      .save();
    expect(await chosen(user)).toBe("Gift cards");
  });

  test("does not beat work that was passed on today, or the session that took it", async () => {
    const user = scratch();
    session(user, "Explain the build", week).save();
    const cards = addWorktree(user, "cards");
    const source = session(user, "Gift cards", 20, cards);
    source.save();
    const { id, text } = await print(user, { source: source.id, follow: true });
    await recordPassed(user.env, "claude", source.id, { id, at: minutesAgo(15).toISOString() });
    expect(await chosen(user)).toBe("Gift cards");
    session(user, text, 10, cards, "codex").user("Go on").save();
    expect(await chosen(user)).toBe("Go on");
  });
});

test("work that came back is not continued by the session that it left, though that is quit later", async () => {
  const user = scratch();
  const first = session(user, "Gift cards", 40, {}, "codex");
  first.save();
  const second = session(user, (await print(user)).text, 30)
    .user("Go on")
    .say("Going on.");
  second.save();
  const { id, text, session: summary } = await print(user, { source: second.id });
  const at = minutesAgo(20).toISOString();
  await recordPassed(user.env, "claude", second.id, { id, at, turnMark: turnMarkOf(summary) });
  first.time = minutesAgo(10).getTime();
  first.user(text).user("Finish it").usageLimit().save();
  second
    .message("user", "<command-name>/exit</command-name>", { timestamp: minutesAgo(2).toISOString() })
    .save();
  expect(await chosen(user, { host: "claude" })).toBe("Finish it");
});

test("a look at each host's newest sessions chooses as a look at all of them does", async () => {
  const user = scratch();
  const places = [{ cwd: user.cwd }, addFolder(user, "api"), addWorktree(user, "cards")];
  const context = createContext({ adapters: [], ...user });
  // A burst of a script's runs can hide the few sessions that matter.
  const kind = fc.record({
    minutes: fc.constantFrom(-200, 1, 30, 70, 100, 200, 1400, 1500, week),
    count: fc.constantFrom(1, 1, 60),
    place: fc.constantFrom(...places),
    ending: fc.constantFrom("finished", "usage-limit", "error"),
    headless: fc.boolean(),
    automated: fc.constantFrom(false, false, true),
  });
  const property = fc.asyncProperty(
    fc.array(kind, { maxLength: 4 }),
    fc.array(kind, { maxLength: 3 }),
    async (...kinds) => {
      const lists = kinds.map((ofHost, host) =>
        ofHost
          .flatMap(({ minutes, count, place, ...traits }, group) =>
            Array.from({ length: count }, (_, index) => ({
              id: `${host}-${group}-${index}`,
              updatedAt: minutesAgo(minutes + 0.5 + group / 100 + index / 1000).toISOString(),
              cwd: place.cwd,
              ...traits,
            })),
          )
          .sort((a, b) => b.updatedAt.localeCompare(a.updatedAt)),
      );
      const hosts = lists.map((list, host) => toyHost(user, list, `toy${host}`));
      const winners = async (isLimited) => {
        const listing = hosts.map((host) => ({
          ...host,
          sessions: {
            ...host.sessions,
            list: async ({ limit }) => (await host.sessions.list({})).slice(0, isLimited ? limit : undefined),
          },
        }));
        return (await findLikeliest(context, listing, "toy1")).best.map(({ id }) => id);
      };
      expect(await winners(true)).toEqual(await winners(false));
    },
  );
  await fc.assert(property, propertyRuns(15));
});

describe("with no limit", () => {
  test("a headless run that was given a person's work beats an earlier terminal session", async () => {
    const user = scratch();
    session(user, "Explain the build", 120, {}, "codex").save();
    session(user, "Gift cards", 20).save();
    session(user, (await print(user)).text, 10, { headless: true }, "codex")
      .user("Go on")
      .save();
    session(user, "Lint", 5, { headless: true }, "codex").save();
    expect(await chosen(user, { host: "claude" })).toBe("Go on");
  });

  test("the target's own session is taken when there is no other", async () => {
    const user = scratch();
    session(user, "Codex work", 5, {}, "codex").save();
    expect(await chosen(user)).toBe("Codex work");
  });

  test("this folder's session beats a sibling's", async () => {
    const user = scratch();
    const api = addFolder(user, "api");
    session(user, "Add refunds", 15, api).save();
    session(user, "Restyle the footer", 3, addFolder(user, "web")).save();
    expect(await chosen(user, {}, api)).toBe("Add refunds");
    expect(await chosen(user)).toBe("Restyle the footer");
  });

  test("a thread that a program started does not beat a person's, even at a limit", async () => {
    const user = scratch();
    const toy = toyHost(user, [
      { id: "review", lastRequest: "Answer ALLOW or BLOCK", automated: true, ending: "usage-limit" },
      { id: "own", lastRequest: "Add gift cards" },
    ]);
    expect(await chosen(user, {}, { adapters: [...adapters, toy] })).toBe("Add gift cards");
  });

  test("a person's session is found behind any number of a script's", async () => {
    const user = scratch();
    session(user, "Add gift cards", 300).save();
    for (let minutes = 100; minutes < 160; minutes++)
      session(user, "Lint", minutes, { headless: true }).save();
    expect(await chosen(user)).toBe("Add gift cards");
  });

  test("a script's run that has just failed beats last week's session", async () => {
    const user = scratch();
    session(user, "Explain the build", week).save();
    const toy = toyHost(user, [
      { id: "night", lastRequest: "Add CSV export", headless: true, ending: "context-full" },
    ]);
    expect(await chosen(user, {}, { adapters: [...adapters, toy] })).toBe("Add CSV export");
  });
});

describe("never silently", () => {
  test("a newer session that is passed over is named, with its command", async () => {
    const user = scratch();
    session(user, "Limited", 20).usageLimit().save();
    expect((await print(user)).warnings).toEqual([]);
    const newer = session(user, "Quick question", 5, addWorktree(user, "cards"));
    newer.save();
    expect((await print(user)).warnings).toEqual([
      expect.stringMatching(
        new RegExp(`newer session.*Quick question"\\n.*baton pass codex ${newer.id} --print$`),
      ),
    ]);
    expect((await libraryFor(user).capture()).warnings.join()).toContain(`baton capture ${newer.id}`);
  });

  test("a session over a day old is said to be, unless it was named", async () => {
    const user = scratch();
    const old = session(user, "Explain the build", week);
    old.save();
    expect((await print(user)).warnings).toEqual([expect.stringMatching(/over a day old.*6 days ago/)]);
    expect((await print(user, { source: old.id })).warnings).toEqual([]);
  });

  test("a source that is still open must be quit", async () => {
    const user = scratch();
    const toy = toyHost(user, [{ id: "one", ending: "usage-limit", open: true }]);
    expect((await print(user, {}, { adapters: [...adapters, toy] })).warnings).toEqual([
      expect.stringMatching(/still open\. Quit it.*limit resets/),
    ]);
  });
});

describe.runIf(process.platform !== "win32")("where the successor starts", () => {
  function ready() {
    const user = scratch();
    installHosts(user, ["claude"]);
    const pass = (options = {}, library = {}) =>
      libraryFor(user, library).pass({ host: "claude", headless: true, follow: true, ...options });
    return { user, pass };
  }

  test("in the session's own worktree, which is no drift, and only when the caller asks", async () => {
    const { user, pass } = ready();
    const cards = addWorktree(user, "cards");
    user.write(join(cards.cwd, "cards.js"), "");
    const path = session(user, "Gift cards", 3, cards).edit("cards.js").usageLimit().save();
    expect(await pass({ follow: false })).toMatchObject({
      stopped: true,
      verdict: "HANDOFF NEEDS COMPATIBLE WORKSPACE",
    });
    for (const source of [undefined, path]) {
      const passed = await pass({ source });
      expect(passed).toMatchObject({
        verdict: "HANDOFF VERIFIED",
        directory: cards.cwd,
        launch: { cwd: cards.cwd },
      });
      expect((await libraryFor(user).show(passed.id)).handoff.workspace).toMatchObject({
        root: cards.cwd,
        branch: "cards",
      });
    }
  });

  test("in the session's own folder, also when either is reached through a link", async () => {
    const { user, pass } = ready();
    const api = addFolder(user, "api");
    const link = join(user.base, "link");
    symlinkSync(user.cwd, link);
    session(user, "Add refunds", 3, { cwd: join(link, "api") }).save();
    expect((await pass()).launch.cwd).toBe(api.cwd);
    expect((await pass({}, { cwd: link })).launch.cwd).toBe(api.cwd);
    expect((await pass({}, { cwd: join(link, "api") })).directory).toBeUndefined();
  });

  test("capture reads the session's own worktree too", async () => {
    const { user } = ready();
    const cards = addWorktree(user, "cards");
    session(user, "Gift cards", 3, cards).usageLimit().save();
    const baton = libraryFor(user);
    expect((await baton.show((await baton.capture()).id)).handoff.workspace.root).toBe(cards.cwd);
  });

  test("never in another clone, nor where a handoff says", async () => {
    const { user, pass } = ready();
    const clone = join(user.base, "clone");
    user.git("clone", "-q", user.cwd, clone);
    expect((await pass({ source: session(user, "Cloned", 3, { cwd: clone }).save() })).stopped).toBe(true);
    const cards = addWorktree(user, "cards");
    const { id } = await libraryFor(user, cards).create({ draft: { text: "# Cards\n\nAdd gift cards." } });
    expect(await pass({ source: id })).toMatchObject({ stopped: true, directory: undefined });
  });

  test("a folder that is gone gets the way on", async () => {
    const { user, pass } = ready();
    const cwd = join(user.base, "cards");
    user.git("worktree", "add", "-qb", "cards", cwd);
    session(user, "Gift cards", 3, { cwd, branch: "cards" }).usageLimit().save();
    rmSync(cwd, { recursive: true });
    expect(await pass()).toMatchObject({
      stopped: true,
      warnings: [expect.stringContaining(`git worktree add -f ${cwd} cards`)],
    });
    user.git("worktree", "add", "-f", cwd, "cards");
    expect((await pass()).launch.cwd).toBe(cwd);
  });

  test("a folder that is gone from a worktree that is not leads to that worktree", async () => {
    const { user, pass } = ready();
    const cards = addWorktree(user, "cards");
    session(user, "Gift cards", 3, { ...cards, cwd: join(cards.cwd, "api") })
      .usageLimit()
      .save();
    expect((await pass()).warnings).toEqual([expect.stringContaining(`add: --cwd ${cards.cwd}`)]);
    const there = await pass({}, cards);
    expect(there.launch.cwd).toBe(cards.cwd);
    expect(there.warnings[0]).toMatch(/folder is gone.*add --cwd\.$/);
  });

  test("going back is offered with Yes as the answer", async () => {
    const { user } = ready();
    const first = session(user, "Gift cards", 20).usageLimit();
    first.save();
    session(user, (await print(user)).text, 10, {}, "codex").save();
    const confirm = async (_, offered) => offered;
    const passed = await libraryFor(user).pass({ host: "claude", terminal: true, confirm });
    expect(passed.resumed).toBe(first.id);
    expect(passed.launch.args).toContain(first.id);
  });
});

describe.runIf(process.platform !== "win32")("a host at its limit", () => {
  const resetsAt = minutesAgo(-90).toISOString();
  function withToy(sessions) {
    const user = scratch();
    installHosts(user, ["toy"]);
    const deliver = {
      kind: "launch",
      program: "toy",
      prepare: async () => ({ command: "toy", args: [], warnings: [] }),
    };
    const hosts = [adapters[0], { ...toyHost(user, sessions), deliver }];
    const baton = libraryFor(user, { adapters: hosts });
    const suggested = () => suggestPass(createContext({ ...user, adapters: hosts }), "claude");
    return { user, baton, suggested, limited: async () => (await baton.successors()).at(-1).limited };
  }

  test("is known from any project's session, and passing to it is a warning with the time", async () => {
    const { user, baton } = withToy([{ id: "a", cwd: "/elsewhere", ending: "usage-limit", resetsAt }]);
    expect(await baton.successors()).toMatchObject([
      { name: "claude", installed: false, limited: false },
      { name: "toy", installed: true, limited: true, resetsAt },
    ]);
    session(user, "Fix the cart", 5).save();
    expect((await baton.pass({ host: "toy", headless: true })).warnings).toEqual([
      expect.stringContaining(`at its limit until ${describeTime(resetsAt)}`),
    ]);
  });

  test("is never suggested, though it is the only other", async () => {
    expect(await withToy([{ id: "a" }]).suggested()).toBe("baton pass toy");
    expect(await withToy([{ id: "a", ending: "usage-limit", resetsAt }]).suggested()).toBe(
      "baton pass --print",
    );
  });

  test("is free once the time has come, or a turn has finished since", async () => {
    const past = minutesAgo(1).toISOString();
    expect(await withToy([{ id: "a", ending: "usage-limit", resetsAt: past }]).limited()).toBe(false);
    expect(await withToy([{ id: "b" }, { id: "a", ending: "usage-limit", resetsAt }]).limited()).toBe(false);
  });
});

test("sessions are found by the user's own words, in any host and turn", async () => {
  const user = scratch();
  session(user, "Add gift cards", 30).user(`Use twelve digits, ${fakeToken}`).user("Thanks").save();
  session(user, "Gift card codes need twelve digits", 20, {}, "codex").save();
  session(user, "Fix the feed", 10).say("Gift cards have twelve digits.").save();
  session(user, "Gift wrap, twelve digits", 5, { cwd: `${user.cwd}-two` }).save();
  const find = async (options) =>
    (await libraryFor(user).sessions({ keywords: ["GIFT", "digits"], ...options })).map(({ match }) => match);
  expect(await find()).toEqual(["Gift card codes need twelve digits", "Add gift cards"]);
  expect(await find({ all: true, limit: 1 })).toEqual(["Gift wrap, twelve digits"]);
  expect(await find({ keywords: ["twelve"], host: "claude" })).toEqual(["Use twelve digits, <REDACTED>"]);
});
