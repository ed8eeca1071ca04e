// A session with a long plan hits its limit in mid-turn, and the other host gets all that it needs.
import { describe, expect, test } from "vitest";
import * as claudeSteps from "../claude/rig/index.js";
import * as codexSteps from "../codex/rig/index.js";
import { hostUser, until } from "../rig/index.js";

const languages = [
  {
    language: "English",
    request: "Plan gift cards. Never store a card code in clear text.",
    step: (number: number) => `- Add field${number} to the card record, and check its limit on every refund.`,
    result: "the ledger is 17 cents short",
  },
  {
    language: "Japanese",
    request: "ギフトカードの計画を立ててください。カード番号は絶対に平文で保存しないでください。",
    step: (number: number) =>
      `- カードの記録に項目${number}を追加し、返金のたびに上限を超えていないか確認する。`,
    result: "台帳が17円足りません",
  },
];

describe.each(languages)("a plan of 10,000 characters in $language", ({ request, step, result }) => {
  const steps: string[] = [];
  while (steps.join("\n").length < 10_000) steps.push(step(steps.length));
  const plan = `# Gift cards\n\n${steps.join("\n")}`;

  async function setUp(rulesFile: string) {
    const user = hostUser();
    user.write(rulesFile, "Prices are integer cents.\n");
    user.write("audit.js", `console.log(${JSON.stringify(result)});\n`);
    return { user, claude: await claudeSteps.setUpClaude(user), codex: await codexSteps.setUpCodex(user) };
  }

  function expectAll(text: string | undefined, rulesFile: string) {
    expect(steps.filter((line) => !text?.includes(line))).toEqual([]);
    for (const fact of [request, result, `Read \`${rulesFile}\` first`, "the plan that the user approved"]) {
      expect(text).toContain(fact);
    }
  }

  test("goes from Claude Code to Codex", async () => {
    const { tool, bash, usageLimit } = claudeSteps;
    const { user, claude, codex } = await setUp("CLAUDE.md");
    claude.model.script(
      tool("EnterPlanMode", {}),
      ({ text }) => tool("Write", { file_path: /\S+\/plans\/\S+\.md/.exec(text)?.[0], content: plan }),
      tool("ExitPlanMode", {}),
      bash("node audit.js"),
      usageLimit(),
    );
    const terminal = claude.tui([request, "--allowedTools", "Bash"]);
    await terminal.waitFor("Would you like to proceed?");
    // The first choice is auto mode, in which a model on the server would have to allow the command.
    await terminal.pressUntil("Down", () => terminal.shows(/❯ \d\. Yes, manually/));
    await terminal.pressUntil("Enter", () => claude.model.requests.length > 3);
    await until(
      async () => (await user.baton(["sessions", "--json"])).stdout.includes("usage-limit"),
      () => `the limit on this screen:\n${terminal.screen()}`,
    );

    expect(await user.baton(["pass", "codex", "--headless"])).toMatchObject({ status: 0 });
    expectAll(codex.model.requests[0]?.text, "CLAUDE.md");
  });

  test("goes from Codex to Claude Code", async () => {
    const { say, shell, usageLimit } = codexSteps;
    const { user, claude, codex } = await setUp("AGENTS.md");
    codex.model.script(
      say(`<proposed_plan>\n${plan}\n</proposed_plan>`),
      shell("node audit.js"),
      usageLimit(),
    );
    const { threadId } = await codex.exec(request);
    await codex.exec("Implement the plan.", { resume: threadId });

    expect(await user.baton(["pass", "claude", "--headless"])).toMatchObject({ status: 0 });
    expectAll(claude.model.requests[0]?.text, "AGENTS.md");
  });
});
