import { expect, test } from "vitest";
import { openTerminal } from "../rig/index.js";
import { bothHosts } from "./both-hosts.js";

const sentences = {
  English: "Keep every price in whole cents, and round last. ",
  Japanese: "価格は必ず整数で保持し、最後に丸めること。",
};
const cases = ["claude", "codex"].flatMap((host) => [
  { host, language: "English", headless: true },
  { host, language: "Japanese", headless: true },
  { host, language: "Japanese", headless: false },
]);

test.each(cases)("$host gets 32,000 characters of $language whole (headless: $headless)", async (each) => {
  const hosts = await bothHosts();
  const { user } = hosts;
  const sentence = sentences[each.language];
  // Long lines, which a host that reads a file may cut.
  const lines = Array.from(
    { length: 10 },
    (_, index) => `${index} ${sentence.repeat(3000 / sentence.length)}${index}.`,
  );
  const note = user.write("../note.md", `# Cart\n\n## Next steps\n\n${lines.join("\n\n")}\n`);
  const args = ["run", each.host, "--from", note, "--budget", "32000"];
  if (each.headless) expect((await user.baton([...args, "--headless"])).status).toBe(0);
  else openTerminal(user, ["baton", ...args]);
  const { text } = await hosts[each.host].model.waitFor(() => true);
  expect(lines.filter((line) => !text.includes(line)).length).toBe(0);
});
