import { describe, expect, test } from "vitest";
import { findPassages } from "../../src/capture/index.js";
import { call, capture, edit, hostWith, notice, place, run, user } from "./session.js";

const ask = user("Why is the setting not loaded?");
const recall = async (events, ...keywords: string[]) =>
  (await findPassages(hostWith(events), "x", keywords, { ...place, limit: 8 }))
    .map(({ text }) => text)
    .join("\n");

test.each([
  [call("tracker.get_issue", { id: 7 }, "Reverse-charge customers pay no VAT.")],
  [call("Task", {}, "Reverse-charge customers pay no VAT.", { kind: "subagent" })],
  [call("Grep", { pattern: "x" }, "Reverse-charge customers pay no VAT.", { subagent: true })],
  [
    edit("tax.md", "read"),
    call("Read", { path: "tax.md" }, "Reverse-charge customers pay no VAT.", { kind: "event" }),
  ],
  [notice("agent", "Reverse-charge customers pay no VAT.")],
])("recall finds the result of %j", async (...events) => {
  expect(await recall([ask, ...events], "reverse-charge")).toContain("pay no VAT");
});

test("recall gives a plan whole", async () => {
  const text = Array.from({ length: 900 }, (_, index) => `- Add field${index} to the card record.`).join(
    "\n",
  );
  expect(await recall([ask, { type: "plan", text, approved: true }], "field700")).toContain(text);
});

describe("what was printed from a secrets file", () => {
  const printed = "setting 5348 4f50 5f41";

  test.each([
    [run("xxd .env", 0, printed)],
    [run("base64 < config/prod.env | head", 0, printed)],
    [run("cd api && od -c '.env.local'", 1, printed)],
    [run("openssl rsa -in certs/server.key -text", 0, printed)],
    [run("python3 - <<EOF\nprint(open('.env').read()[::-1])\nEOF", 0, printed)],
    [run("source .env && echo $SHOP | rev", 0, printed)],
    [run("cp ~/.aws/credentials /tmp/c"), run("rev /tmp/c", 0, printed)],
    [run("base64 .env > /tmp/c"), run("cat /tmp/c", 0, printed)],
    [run("grep -rn setting .", 0, `./.env:3:${printed}`)],
    [run("git diff", 0, `diff --git a/.env b/.env\n+${printed}`)],
    [call("files.read_file", { path: "/work/shop/.env" }, printed)],
    [call("Grep", { pattern: "setting" }, `.env:1:${printed}`, { kind: "search" })],
    [edit(".env", "read"), call("Read", { file_path: ".env" }, printed, { kind: "event" })],
    [
      edit(".env", "edited", { change: { removed: "a", added: printed } }),
      call("Edit", { new: printed }, "", { kind: "event" }),
    ],
  ])("by %j is in no capture and no recall", async (...steps) => {
    const events = [ask, ...steps];
    expect((await capture(events)).text + (await recall(events, "setting"))).not.toContain("5348");
  });

  test.each([
    "cat .env.example",
    "source .env && npm test",
    "cp .env.example .env && npm start",
    "node --env-file=.env server.js",
    "rg process.env src",
    "ls -la .env",
  ])("does not include the output of %s", async (command) => {
    expect(await recall([ask, run(command, 0, printed)], "setting")).toContain(printed);
  });
});

test("a password that a tool typed into a form is in no capture and no recall", async () => {
  const events = [ask, call("browser.type", { element: "Password field", text: "tulip-meadow" }, "Typed.")];
  expect((await capture(events)).text + (await recall(events, "field"))).not.toContain("tulip");
});
