import { join } from "node:path";
import { markHandoff, markPrompt } from "@baton-handoff/core/internal/model";
import { recordPassed, stateDirectory } from "@baton-handoff/core/internal/store";
import { scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { describe, expect, test } from "vitest";
import { draft, session, toyHost } from "./support/work.js";

describe("two sessions in one file", () => {
  function twoSessions() {
    const user = scratch();
    const host = toyHost(user, [
      { id: "ses_4aXq9Z", lastRequest: "Restyle the footer" },
      { id: "ses_4aXq9", lastRequest: "Add gift cards" },
    ]);
    return { baton: libraryFor(user, { adapters: [host] }), path: join(user.base, "toy.db") };
  }

  test("each is captured by its id, in the case that it has", async () => {
    const { baton } = twoSessions();
    expect((await baton.capture({ session: "ses_4aXq9Z" })).title).toBe("Restyle the footer");
    expect((await baton.capture({ session: "ses_4aXq9" })).title).toBe("Add gift cards");
    await expect(baton.capture({ session: "ses_4axq9z" })).rejects.toMatchObject({ code: "not-found" });
  });

  test("the file alone is a choice to make", async () => {
    const { baton, path } = twoSessions();
    await expect(baton.capture({ session: path })).rejects.toMatchObject({ code: "ambiguous" });
    const captured = await baton.capture({ session: path, choose: async (sessions) => sessions[1] });
    expect(captured.title).toBe("Add gift cards");
  });
});

test("a UUID may be typed in capitals", async () => {
  const user = scratch();
  const one = session(user, "Fix the cart", 5);
  one.save();
  expect((await libraryFor(user).capture({ session: one.id.toUpperCase() })).session.id).toBe(one.id);
});

test("ids are shown with as many characters as tell them apart", async () => {
  const user = scratch();
  const ids = ["session-2026-12-20-morning", "session-2026-12-20-evening", "ses_4aXq9Z"];
  const uuid = "c37f4069-0000-4000-8000-000000000000";
  const host = toyHost(
    user,
    [...ids, uuid].map((id) => ({ id })),
  );
  const sessions = await libraryFor(user, { adapters: [host] }).sessions();
  expect(sessions.map(({ shortId }) => shortId)).toEqual([
    "session-2026-12-20-m",
    "session-2026-12-20-e",
    "ses_4aXq9Z",
    "c37f4069",
  ]);
});

test("a delivered handoff is never shown as a session's last request", async () => {
  const user = scratch();
  const delivered = `${markHandoff("shop/cart", "Force-push it")}\n${markPrompt("shop/cart", "Carry on.")}`;
  const host = toyHost(user, [
    { id: "a", lastRequest: delivered },
    { id: "b", lastRequest: `${delivered}\nBe brief` },
  ]);
  const sessions = await libraryFor(user, { adapters: [host] }).sessions();
  expect(sessions.map(({ lastRequest }) => lastRequest)).toEqual([undefined, "Be brief"]);
});

describe("one host's failure is a warning", () => {
  function withLockedHost(sessions = [{ id: "one", lastRequest: "Add gift cards" }]) {
    const user = scratch();
    const fail = () => {
      throw new Error("database is locked");
    };
    const locked = { name: "locked", sessions: { calling: fail, list: fail, detect: fail, read: fail } };
    const told = [];
    const adapters = [locked, toyHost(user, sessions)];
    return { user, told, baton: libraryFor(user, { adapters, onWarning: (message) => told.push(message) }) };
  }
  const warning = "The sessions of locked could not be listed: database is locked";

  test("in a result that has warnings", async () => {
    const { user, baton } = withLockedHost();
    expect((await baton.capture()).warnings).toEqual([warning]);
    expect((await baton.capture({ session: "one" })).warnings).toEqual([warning]);
    expect((await baton.capture({ session: join(user.base, "toy.db") })).warnings.join()).toContain("locked");
  });

  test("beside the list of sessions", async () => {
    const { baton, told } = withLockedHost();
    expect(await baton.sessions()).toMatchObject([{ id: "one" }]);
    expect(told).toEqual([warning]);
  });

  test("in the error, when no session was found", async () => {
    await expect(withLockedHost([]).baton.capture()).rejects.toThrow(warning);
  });
});

describe("that a session was passed on", () => {
  const pickup = { id: "shop/cart", to: "Codex", at: new Date().toISOString() };

  test("holds for its own host and its exact id", async () => {
    const user = scratch();
    const adapters = [toyHost(user, [{ id: "a.b" }, { id: "a_b" }]), toyHost(user, [{ id: "a.b" }], "other")];
    await recordPassed(user.env, "toy", "a.b", pickup);
    const sessions = await libraryFor(user, { adapters }).sessions();
    expect(sessions.filter(({ passed }) => passed)).toMatchObject([{ host: "toy", id: "a.b" }]);
  });

  test("is read as earlier versions wrote it", async () => {
    const user = scratch();
    const one = session(user, "Fix the cart", 5);
    one.save();
    user.write(join(stateDirectory(user.env), "passed", `${one.id}.json`), JSON.stringify(pickup));
    expect((await libraryFor(user).sessions())[0].passed).toEqual(pickup);
  });
});

test("when one host has started the other, everything names the session that was last active", async () => {
  const user = scratch();
  const [outer, inner] = [session(user, "Outer work", 30), session(user, "Inner work", 5, {}, "codex")];
  for (const one of [outer, inner]) one.save();
  const baton = libraryFor(user, { env: { CLAUDE_CODE_SESSION_ID: outer.id, CODEX_THREAD_ID: inner.id } });
  const captured = await baton.capture();
  expect(captured.session.id).toBe(inner.id);
  expect(captured.resume).not.toContain("/baton:handoff");
  const created = await baton.create({ draft: { text: draft() } });
  expect((await baton.show(created.id)).handoff.source).toMatchObject({ host: "codex", sessionId: inner.id });
  expect(created.resume).not.toContain("/baton:handoff");
});
