import { expect, test } from "vitest";
import * as inClaude from "../claude/plugin.js";
import { runBaton, saveDraft, userWithPlugin } from "./plugin.js";
import { addFile, say } from "./rig/index.js";

const request = "Fix the cart total, and keep prices in cents.";
const next = "Multiply by quantity in src/cart.js:2.";

/** Both hosts with their plugins, and both with their sandboxes on. */
async function twoHosts() {
  const sandbox = { enabled: true, failIfUnavailable: true };
  const { user, claude } = await inClaude.userWithPlugin({ sandbox });
  return { claude, ...(await userWithPlugin({}, user)) };
}

test("the skill saves a handoff inside the sandbox, and Claude Code's skill finds and resumes it", async () => {
  const { claude, codex, model, stored } = await twoHosts();
  model.script(addFile("notes.md", "In cents.\n"), say("Started."));
  const { threadId } = await codex.exec(request);
  model.script(saveDraft("Cart total", next));
  await codex.exec("$baton:handoff", { resume: threadId });
  const printed = model.requests.at(-1)?.toolOutput ?? "";
  expect(printed).not.toContain("temporary directory");
  const id = /\$baton:handoff resume ([\w/-]+)/.exec(printed)?.[1];

  const session = claude.session();
  await session.send("/baton:handoff resume cart", inClaude.runBaton("resume 'cart'"));
  expect(claude.model.last().toolOutput).toContain(id);
  expect(claude.model.last().raw).not.toContain(next);
  await session.send("That one.", inClaude.runBaton(`resume '${id}'`));
  for (const fact of [request, next, "notes.md", "HANDOFF VERIFIED"])
    expect(claude.model.last().toolOutput).toContain(fact);
  expect((await stored()).find((handoff) => handoff.id === id)?.path).toContain(".local/state/baton");
});

test("Claude Code's skill saves a handoff, and the skill finds and resumes it inside the sandbox", async () => {
  const { user, claude, codex, model } = await twoHosts();
  const session = claude.session();
  await session.send(request);
  await session.send("/baton:handoff", inClaude.saveDraft("Cart total", next));
  const id = /\/baton:handoff resume ([\w/-]+)/.exec(claude.model.last().toolOutput)?.[1];

  model.script(runBaton("resume 'cart'"), say("Which one?"));
  const { threadId } = await codex.exec("$baton:handoff resume cart");
  expect(model.requests.at(-1)?.toolOutput).toContain(id);
  expect(model.requests.at(-1)?.raw).not.toContain(next);
  const resume = async () => {
    model.script(runBaton(`resume '${id}'`));
    await codex.exec("That one.", { resume: threadId });
    return model.requests.at(-1)?.toolOutput;
  };
  const briefing = await resume();
  for (const fact of [request, next, "HANDOFF VERIFIED"]) expect(briefing).toContain(fact);
  user.write("src/cart.js", "changed\n");
  expect(await resume()).toMatch(/HANDOFF REGRESSION.*src\/cart\.js/s);
});
