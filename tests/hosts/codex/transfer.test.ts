import { expect, test } from "vitest";
import { listProcessesOf, until } from "../rig/index.js";
import { notices, runBaton, saveDraft, userWithPlugin } from "./plugin.js";
import { type ModelRequest, say, shell, tool } from "./rig/index.js";

const next = "Multiplier par la quantité dans src/cart.js.";
const draft = `---
language: French
---
# Total du panier
## Next action
${next}
## Destination sentinel
- \`src/cart.js\` is there.`;
const approved = ["create", "fresh_thread", "archive_source"]
  .map((name) => `[plugins."baton@baton".mcp_servers.baton.tools.${name}]\napproval_mode = "approve"`)
  .join("\n");

/** The model passes the tool the id that the skill's command printed. */
function moveWork(input: object) {
  return ({ toolOutput }: ModelRequest) =>
    tool("mcp__baton__fresh_thread", { source: /resume ([\w/-]+)/.exec(toolOutput)?.[1], ...input });
}

test("in the TUI the skill moves the work once the user approves, and the source is archived after its turn", async () => {
  const { user, codex, model } = await userWithPlugin({ settings: { approval_policy: "on-request" } });
  let source = "";
  model.route = ({ threadId, kind }) =>
    source && threadId !== source && kind === "turn" ? say("HANDOFF VERIFIED") : undefined;
  let turnMayEnd = false;
  model.script(
    ({ threadId }) => {
      source = threadId;
      return shell("echo output of an old command | tr a-z A-Z; seq 40");
    },
    runBaton(`create - <<'BATON_DRAFT'\n${draft}\nBATON_DRAFT`),
    moveWork({ requested: true, archive: true }),
    () => until(() => turnMayEnd, "the check of the lists").then(() => say("Le travail a été transféré.")),
  );
  const terminal = codex.tui(["$baton:handoff Continue dans un nouveau fil, et archive celui-ci."]);
  await terminal.waitFor(/Allow.*fresh_thread/);
  await terminal.pressUntil("Enter", () => !terminal.shows(/Allow.*fresh_thread/));

  const { toolOutput } = await model.waitFor((sent) => sent.toolOutput.includes("verdict"));
  expect(toolOutput).toMatch(/"HANDOFF VERIFIED.*pending\\?":true.*codex unarchive/s);
  const first = model.requests.find(({ threadId }) => threadId !== source);
  expect(first?.text).toContain(next);
  expect(first?.text.match(/Reply language: .*/g)).toEqual(["Reply language: French"]);
  expect(first?.raw).not.toMatch(/OUTPUT OF AN OLD COMMAND|Every step runs Baton/);
  const server = await codex.appServer();
  expect([server.shared, await server.list({ archived: true })]).toEqual([true, []]);

  turnMayEnd = true;
  await until(async () => (await server.list({ archived: true }))[0]?.id === source, "the archival");
  expect(await server.request("thread/turns/list", { threadId: source })).toMatchObject({
    data: [{ status: "completed" }],
  });
  expect(await server.list()).toMatchObject([
    { id: first?.threadId, cwd: user.cwd, name: "Handoff: Total du panier", section: { name: "Pinned" } },
  ]);
  const isBackground = ({ command }: { command: string }) => /--wait|hook\.cjs/.test(command);
  await until(() => !listProcessesOf(user.home).some(isBackground), "Baton's background work to end");
  expect((await user.baton(["doctor"])).stdout).not.toContain("Hooks logged");
  await codex.exec("Something else.");
  expect(notices(model.requests.at(-1))).toEqual([]);
});

test("with no daemon the tool needs the user's word, keeps the source, and leaves no process", async () => {
  const { user, codex, model } = await userWithPlugin({ tables: approved });
  model.script(saveDraft("Total du panier", next), moveWork({}));
  const { threadId: source } = await codex.exec("$baton:handoff Corrige le total du panier.");
  expect(model.requests.at(-1)?.toolOutput).toContain("needs the user's word");

  await user.baton(["config", "set", "freshThread", "true"]);
  model.script(saveDraft("Total du panier", next), moveWork({}), say("HANDOFF VERIFIED"));
  await codex.exec("Continue.", { resume: source });
  expect(model.requests.at(-1)?.toolOutput).toMatch(/"HANDOFF VERIFIED.*SOURCE_STILL_ACTIVE/s);
  const first = model.requests.find(({ threadId }) => threadId !== source);
  expect([first?.text.includes(next), notices(first)]).toEqual([true, []]);
  await until(
    () => listProcessesOf(user.home).length === 0,
    () => `the end of ${JSON.stringify(listProcessesOf(user.home))}`,
  );

  model.script(tool("mcp__baton__archive_source", { requested: true }));
  await codex.exec("Archive this thread.", { resume: source });
  expect(model.requests.at(-1)?.toolOutput).toMatch(/SOURCE_STILL_ACTIVE.*does not use the shared daemon/s);
  expect(notices(model.requests.at(-1))).toEqual([
    expect.stringContaining("passed on to a fresh Codex thread"),
  ]);
  const server = await codex.appServer();
  expect((await server.list()).map(({ id }) => id).sort()).toEqual([source, first?.threadId].sort());
  expect((await user.baton(["doctor"])).stdout).not.toContain("Hooks logged");
});

test("in a read-only sandbox the command cannot save, and the tool can", async () => {
  const settings = { sandbox_mode: "read-only" };
  const { codex, model, stored } = await userWithPlugin({ settings, tables: approved });
  const { threadId } = await codex.exec("Corrige le total du panier.");
  model.script(saveDraft("Total du panier", next), tool("mcp__baton__create", { draft }), (request) =>
    runBaton(`resume '${/resume ([\w/-]+)/.exec(request.toolOutput)?.[1]}'`)(request),
  );
  await codex.exec("$baton:handoff", { resume: threadId });
  expect(model.requests[2]?.toolOutput).toMatch(/Cannot (write|save)/);
  expect(model.requests.at(-1)?.toolOutput).toMatch(/Corrige le total.*HANDOFF VERIFIED/s);
  expect(await stored()).toHaveLength(1);
});
