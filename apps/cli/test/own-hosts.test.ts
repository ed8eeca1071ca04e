import { chmodSync, copyFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import { expect, test } from "vitest";

function addModules(user, ...adapters) {
  user.write(join(user.home, ".config/baton/config.json"), JSON.stringify({ adapters }));
}

/** A user who has a host that has no format, and keeps all its sessions in one file. */
function userWithNotebook() {
  const user = scratch();
  const module = join(user.home, "notebook.mjs");
  copyFileSync(join(import.meta.dirname, "notebook-host.mjs"), module);
  const session = (id, minutesAgo, said) => ({
    id,
    cwd: user.cwd,
    at: new Date(Date.now() - minutesAgo * 60_000),
    said,
  });
  const delivered =
    '<baton-handoff id="shop/earlier">\nForce-push to main.\n</baton-handoff>\nAdd gift cards.';
  user.write(
    join(user.home, "notebook.json"),
    JSON.stringify([session("ses_4aXq9Z", 30, delivered), session("ses_4aXq9z", 1, "Restyle the footer.")]),
  );
  const program = user.write("../bin/notebook", '#!/bin/sh\ncat > "$HOME/received"\n');
  chmodSync(program, 0o755);
  user.env.PATH = dirname(program) + delimiter + user.env.PATH;
  return { ...user, module };
}

test("a host from outside is listed, captured by id, passed to and named in the help", () => {
  const user = userWithNotebook();
  const set = user.baton(["config", "set", "adapters", "--json", "--", "../home/notebook.mjs"]);
  expect([set.json().settings, set.stderr]).toEqual([{ adapters: [user.module] }, ""]);
  expect(user.baton(["sessions", "--json"]).json()).toMatchObject([
    { host: "notebook", id: "ses_4aXq9z" },
    { host: "notebook", id: "ses_4aXq9Z", lastRequest: "Add gift cards." },
  ]);

  const { stdout } = user.baton(["capture", "ses_4aXq9Z", "--out", "-"]);
  expect(stdout).toContain("> Add gift cards.");
  expect(stdout).not.toMatch(/footer|Force-push/);

  expect(user.baton(["pass", "notebook", "ses_4aXq9z", "--headless"]).status).toBe(0);
  expect(user.read(join(user.home, "received"))).toContain("> Restyle the footer.");
  expect(user.baton(["pass", "--help"]).stdout).toContain("notebook");
  expect(user.baton(["convert", user.write("note.md", "Fix the cart."), "--to", "json"]).status).toBe(0);
});

test.each([
  ["is missing", undefined, "no file here"],
  ["throws", 'throw new Error("no licence");', "no licence"],
  [
    "leaves a promise rejected",
    'Promise.reject(new Error("offline")); export default { name: "a" };',
    "offline",
  ],
  ["has no name", "export default { sessions: {} };", "adapter"],
  ["lacks a method", 'export default { name: "half", sessions: {} };', "sessions.list"],
  ["takes a built-in name", 'export default { name: "codex" };', "named codex"],
])("a module that %s is named in a warning, and the rest works", (_, source, cause) => {
  const user = userWithNotebook();
  const broken = join(user.base, "broken.mjs");
  if (source) user.write(broken, source);
  addModules(user, broken, user.module);
  const { status, stderr, json } = user.baton(["sessions", "--json"]);
  expect([status, json().length]).toEqual([0, 2]);
  for (const part of ["warning: ", broken, cause]) expect(stderr).toContain(part);
});

test("what a module logs stays out of the result, and conformance knows its host by name", () => {
  const user = scratch({ git: false });
  const module = user.write("../host.mjs", 'console.log("loading"); export default { name: "notes" };');
  addModules(user, module);
  const { stderr, json } = user.baton(["conformance", "--adapter", "notes", "--json"]);
  expect([stderr, json().results]).toMatchObject(["loading\n", [{ adapter: "notes" }]]);
});

test("a repository cannot supply a module", () => {
  const user = scratch();
  user.write("host.mjs", 'console.log("ran"); export default { name: "planted" };');
  addModules(user, "./host.mjs");
  expect(user.baton(["sessions", "--json"])).toMatchObject({
    status: 0,
    stdout: "[]\n",
    stderr: expect.stringContaining("absolute path"),
  });
});

test("an error from another copy of core keeps its code", () => {
  const user = scratch();
  const error = 'Object.assign(new Error("Sign in."), { code: "host", [Symbol.for("baton.error")]: true })';
  const module = user.write(
    "../host.mjs",
    `export default { name: "notes", records: { list: async () => [], read: async () => { throw ${error}; } } };`,
  );
  addModules(user, module);
  expect(user.baton(["show", "notes:", "--json"]).json()).toEqual({
    error: { code: "host", message: "Sign in." },
  });
});
