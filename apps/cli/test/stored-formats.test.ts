// The files in fixtures/stored are what releases wrote. They are never edited or made again.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fixtures, scratch } from "@baton-handoff/test-support";
import { startTranscript } from "@baton-handoff/test-support/transcripts";
import { describe, expect, test } from "vitest";

describe("format 1", () => {
  const frozen = join(fixtures, "stored/format-1");
  const expected = JSON.parse(readFileSync(join(frozen, "expected.json"), "utf8"));

  /** A user with that store, in a new checkout of the commit that it was written at. */
  function returningUser() {
    const user = scratch({ git: false });
    const date = "2026-01-01T00:00:00Z";
    Object.assign(user.env, {
      BATON_HOME: join(user.home, "store"),
      GIT_AUTHOR_DATE: date,
      GIT_COMMITTER_DATE: date,
    });
    cpSync(join(frozen, "home"), user.env.BATON_HOME, { recursive: true });
    user.write("cart.js", "export const total = 0;\n");
    user.git("init", "-q", "-b", "main");
    user.git("add", ".");
    user.git("commit", "-qm", "Initial commit");
    return user;
  }

  test.each(Object.keys(expected))("%s opens whole", (id) => {
    const user = returningUser();
    expect(user.baton(["show", id, "--json"]).json()).toEqual(expected[id]);
    expect(user.baton(["validate", id]).status).toBe(0);
  });

  test("every handoff is listed, with what became of it", () => {
    const hits = returningUser().baton(["list", "--all", "--json"]).json();
    expect(hits.map(({ id }) => id).sort()).toEqual(Object.keys(expected).sort());
    expect(hits.find(({ id }) => id.endsWith("/coupon-codes")).reasons).toContain("resumed");
  });

  test("the patch applies, and the fingerprint still matches", () => {
    const user = returningUser();
    expect(user.baton(["verify", "coupon-codes", "--here", "--json"]).json().verdict).toBe(
      "HANDOFF REGRESSION",
    );
    const resumed = user.baton(["resume", "coupon-codes", "--here", "--apply-patch", "--json"]).json();
    expect(resumed).toMatchObject({ patch: "applied", verdict: "HANDOFF VERIFIED" });
  });

  test("the user's words in a capture reach the next hop", () => {
    const user = returningUser();
    const id = Object.keys(expected).find((key) => key.includes("round-every-price"));
    const delivered = user.baton(["pass", "codex", id, "--here", "--accept-drift", "--print"]).stdout;
    startTranscript("codex", user).user(delivered).user("Now the invoice.").usageLimit().save();
    expect(user.baton(["pass", "claude", "--print"]).stdout).toMatch(
      / > Round every price to cents\.$[\s\S]* > 税率は変更しないでください。$[\s\S]* > Now the invoice\.$/m,
    );
  });

  test("the settings hold", () => {
    expect(returningUser().baton(["config", "--json"]).json().settings).toMatchObject({
      "thresholds.handoff": 0.9,
      autopilot: true,
      "args.codex": ["--model", "small"],
    });
  });
});
