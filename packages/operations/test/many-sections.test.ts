import { scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { expect, test } from "vitest";

const times = (count, line) => Array.from({ length: count }, (_, number) => line(number)).join("");

test.each([
  ["headings", `# Cart\n${"## a\nb\n".repeat(5000)}`],
  ["labels", "Next: b\n\n".repeat(5000)],
  ["tags", "<goal>b</goal>\n".repeat(5000)],
  ["JSON keys", `{${times(5000, (number) => `"k${number}":"b",`)}"goal":"a"}`],
  ["YAML keys", `goal: a\n${times(5000, (number) => `k${number}: b\n`)}`],
])("a document of thousands of %s is refused, with the limit", async (_, text) => {
  await expect(libraryFor(scratch({ git: false })).convert({ text }, { to: "json" })).rejects.toMatchObject({
    code: "too-large",
    message: expect.stringContaining("3000 sections"),
  });
});

test.each([
  ["Markdown", `# Cart\n## Next steps\n${"- a\n".repeat(250_000)}`],
  ["YAML", `next_steps:\n${"- a\n".repeat(250_000)}`],
  ["JSON", JSON.stringify({ next_steps: Array(50_000).fill("a") })],
])("one endless list in %s is refused, with the limit", async (_, text) => {
  await expect(libraryFor(scratch({ git: false })).resume({ text })).rejects.toMatchObject({
    code: "too-large",
    message: expect.stringContaining("40000 lines"),
  });
});

test("comments in a code block are no sections", async () => {
  const text = `# Cart\n\n## Notes\n\`\`\`sh\n${"# a\n".repeat(5000)}\`\`\`\n`;
  const converted = await libraryFor(scratch({ git: false })).convert({ text }, { to: "json" });
  expect(JSON.parse(converted.text).sections.at(-1).heading).toBe("Notes");
});
