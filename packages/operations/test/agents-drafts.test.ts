import { scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { expect, test } from "vitest";

const draft = (title, next) => ({ text: `# ${title}\n## Goal\nA correct total.\n## Next action\n${next}\n` });
const [faulty, sound] = [draft("Cart", "Continue."), draft("Cart", "Round the total in cents.")];
const agentOf = (user, id) => libraryFor(user, { env: { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: id } });

test("a draft that mends the session's last one takes its place, and no other does", async () => {
  const user = scratch();
  const save = async (text, id = "one") => (await agentOf(user, id).create({ draft: text })).id;
  const first = await save(faulty);
  expect(await save(sound, "another")).not.toBe(first);
  expect(await save(sound)).toBe(first);
  expect((await libraryFor(user).show(first)).text).toContain("Round the total");
  expect(await save(sound)).not.toBe(first);

  const otherWork = await save(draft("Tax", "Continue."));
  expect(await save(sound)).not.toBe(otherWork);
  const resumed = await save(faulty);
  await libraryFor(user).resume(resumed);
  expect(await save(sound)).not.toBe(resumed);
});

test("without a transcript, nothing that an agent wrote keeps an e-mail address, and Baton says so", async () => {
  const [first, second, third] = ["ann", "bob", "joe"].map((name) => `${name}@corp-mail.com`);
  const options = {
    draft: draft("Cart", `Ask ${first}.`),
    focus: `ask ${second}`,
    tasks: [`tell ${third}`],
    out: "-",
  };
  const user = scratch();
  expect(await agentOf(user, "one").create(options)).toMatchObject({
    text: expect.not.stringContaining("corp-mail"),
    redacted: ["email"],
  });
  expect((await libraryFor(user).create(options)).text).toContain(first);
});
