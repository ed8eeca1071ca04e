import { expect, test } from "vitest";
import { setUpClaude, tool } from "../claude/rig/index.js";
import { hostUser } from "../rig/index.js";

test("Claude Code saves and resumes a handoff through the MCP server alone", async () => {
  const user = hostUser();
  const claude = await setUpClaude(user);
  expect(await claude.run(["mcp", "add", "baton", "--", "baton", "mcp"])).toMatchObject({ status: 0 });
  const session = claude.session(["--allowedTools", "mcp__baton"]);
  const draft = "# Cart total\nHalf done.\n## Next action\nMultiply by quantity.";
  await session.send("Save the work.", tool("mcp__baton__create", { draft }));
  await session.send("Read it back.", tool("mcp__baton__resume", { source: "cart-total" }));
  expect(claude.model.last().toolOutput).toMatch(/Multiply by quantity.*HANDOFF VERIFIED/s);
});

test("after /clear the server captures the new session", async () => {
  const user = hostUser();
  const claude = await setUpClaude(user);
  await claude.run(["mcp", "add", "baton", "--", "baton", "mcp"]);
  const session = claude.session(["--allowedTools", "mcp__baton"]);
  await session.send("Rework the tax table.");
  await session.send("/clear");
  await session.send("Add gift cards.");
  const { session_id } = await session.send("Save the work.", tool("mcp__baton__create", {}));
  expect(claude.model.last().toolOutput).toContain(`"id":"${session_id}"`);
  expect(claude.model.last().toolOutput).not.toMatch(/tax.table/);
});
