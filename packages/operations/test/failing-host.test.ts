import { scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { startTranscript } from "@baton-handoff/test-support/transcripts";
import { expect, test } from "vitest";
import { adapters } from "../../../apps/cli/src/adapters.js";

function fail() {
  throw new Error("out of order");
}

test.each([
  ["sandboxTemps", { sandboxTemps: fail }],
  ["locations", { locations: fail }],
  ["isState", { isState: fail }],
  ["format.detect", { format: { detect: fail } }],
  ["resumeLine", { resumeLine: fail, sessions: { calling: () => "one", list: async () => [] } }],
])("a host whose %s throws is named in a warning, and the rest works", async (_, members) => {
  const user = scratch();
  user.write("cart.js", "export {};\n");
  const session = startTranscript("claude", user).user("Round every price.").edit("cart.js").save();
  const warnings = [];
  const baton = libraryFor(user, {
    adapters: [{ name: "faulty", ...members }, ...adapters],
    onWarning: (message) => warnings.push(message),
  });
  const captured = await baton.capture({ session });
  const listed = await baton.list();
  const converted = await baton.convert({ text: "Fix the cart." }, { to: "json" });
  expect([JSON.stringify(listed), converted.text]).toEqual([
    expect.stringContaining(captured.id),
    expect.stringContaining("Fix the cart."),
  ]);
  warnings.push(...[captured, listed, converted].flatMap((result) => result.warnings ?? []));
  expect(warnings).toContainEqual(expect.stringMatching(/faulty.*out of order/));
});

test("a host whose check throws is one problem in the diagnosis", async () => {
  const faulty = { name: "faulty", install: { check: fail } };
  const { checks } = await libraryFor(scratch({ git: false }), { adapters: [faulty] }).doctor();
  expect(checks.filter(({ status }) => status === "problem")).toEqual([
    { subject: "faulty", status: "problem", message: "out of order" },
  ]);
});

test.each([
  ["claud", /claude\b.*The host must be one of: claude/],
  ["cursor", /^That cannot be done with cursor\. The host must be one of: claude/],
])("installing %s says why it is refused", async (host, message) => {
  await expect(libraryFor(scratch({ git: false })).install(host)).rejects.toThrow(message);
});
