import type { Adapter } from "@baton-handoff/core";
import { ceFormat, jsonFormat } from "@baton-handoff/core/internal/documents/formats";
import { clip, messageOf } from "@baton-handoff/core/internal/system";
import { redactText } from "@baton-handoff/core/redaction";
import { checkAdapters } from "./adapters.js";
import { type Check, Failure, type Subject } from "./checks/check.js";
import { claimChecks } from "./checks/claims.js";
import { fixtureChecks } from "./checks/fixtures.js";
import { inputChecks } from "./checks/input.js";
import { secretChecks } from "./checks/secrets.js";
import { sessionChecks } from "./checks/sessions.js";
import { textChecks } from "./checks/text.js";
import { loadFixtures, shippedFixtures } from "./fixtures/load.js";

export interface ConformanceOptions {
  /** The adapters to check. */
  adapters: readonly Adapter[];
  /** Adapters that they must convert to and from, besides `ce`, `json` and each other. These are not checked. */
  peers?: readonly Adapter[];
  /** A directory with `handoffs/`, and optionally `invalid/` and `sessions/`. Default: the shipped fixtures. */
  fixtures?: string;
}

export interface CheckResult {
  adapter: string;
  /** A stable name, such as `round-trip`. */
  check: string;
  /** The fixture or input that it ran on. */
  case: string;
  status: "passed" | "failed" | "skipped";
  /** Why it failed or was skipped. It never quotes a secret. */
  message?: string;
}

export interface ConformanceReport {
  /** Whether no check failed. */
  ok: boolean;
  passed: number;
  failed: number;
  skipped: number;
  results: CheckResult[];
}

const suites = [fixtureChecks, textChecks, claimChecks, secretChecks, inputChecks, sessionChecks];

async function runCheck(check: Check): Promise<Pick<CheckResult, "status" | "message">> {
  if ("skip" in check) return { status: "skipped", message: check.skip };
  try {
    await check.run();
    return { status: "passed" };
  } catch (error) {
    const message = error instanceof Failure ? error.message : `The adapter threw: ${messageOf(error)}`;
    return { status: "failed", message: clip(redactText(message).text, 600) };
  }
}

/**
 * Runs the suite on each adapter. What an adapter does wrong is a result; it throws a `BatonError`
 * only for something that is no adapter, or for fixtures that it cannot read.
 */
export async function runConformance(options: ConformanceOptions): Promise<ConformanceReport> {
  const { adapters, peers = [] } = options;
  checkAdapters(adapters);
  const fixtures = await loadFixtures(options.fixtures ?? shippedFixtures());
  const core = [
    { name: "ce", format: ceFormat },
    { name: "json", format: jsonFormat },
  ];
  const everyone = new Map([...core, ...peers, ...adapters].map((adapter) => [adapter.name, adapter]));
  const results: CheckResult[] = [];
  for (const adapter of adapters) {
    const others = [...everyone.values()].filter(({ name }) => name !== adapter.name);
    const subject: Subject = { adapter, others, fixtures };
    for (const check of suites.flatMap((suite) => suite(subject))) {
      results.push({
        adapter: adapter.name,
        check: check.name,
        case: check.case,
        ...(await runCheck(check)),
      });
    }
  }
  const count = (status: CheckResult["status"]): number =>
    results.filter((result) => result.status === status).length;
  const failed = count("failed");
  return { ok: failed === 0, passed: count("passed"), failed, skipped: count("skipped"), results };
}
