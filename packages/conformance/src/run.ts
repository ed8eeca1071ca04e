import type { Adapter, Host } from "@baton-handoff/core";
import { ceFormat, jsonFormat } from "@baton-handoff/core/internal/documents/formats";
import { clip, messageOf } from "@baton-handoff/core/internal/system";
import { redactText } from "@baton-handoff/core/redaction";
import { checkAdapters } from "./adapters.js";
import { type Check, Failure, type FormatUnderTest, Skip } from "./checks/check.js";
import { claimChecks } from "./checks/claims.js";
import { deliveryChecks } from "./checks/delivery.js";
import { fixtureChecks } from "./checks/fixtures.js";
import { inputChecks } from "./checks/input.js";
import { secretChecks } from "./checks/secrets.js";
import { sessionChecks } from "./checks/sessions.js";
import { textChecks } from "./checks/text.js";
import { type Fixtures, loadFixtures, shippedFixtures } from "./fixtures/load.js";

export interface ConformanceOptions<Checked extends Host = Adapter> {
  /** The hosts to check. Each gets the checks of the capabilities that it has. */
  adapters: readonly Checked[];
  /** Hosts whose formats they must convert to and from, besides `ce`, `json` and each other. These are not checked. */
  peers?: readonly Checked[];
  /** A directory with `handoffs/` and `invalid/` for formats, and `sessions/`. Default: the shipped fixtures. */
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

const formatSuites = [fixtureChecks, textChecks, claimChecks, secretChecks, inputChecks];

function hasFormat(host: Host): host is Adapter {
  return Boolean(host.format);
}

function formatChecks(format: FormatUnderTest): Check[] {
  return formatSuites.flatMap((suite) => suite(format));
}

function checksOf(host: Host, formats: readonly Adapter[], fixtures: Fixtures): Check[] {
  const others = formats.filter(({ name }) => name !== host.name);
  const checks = [
    ...(hasFormat(host) ? formatChecks({ adapter: host, others, fixtures }) : []),
    ...sessionChecks(host, fixtures),
    ...deliveryChecks(host),
  ];
  const skip = "It has no format, sessions or delivery to check.";
  return checks.length > 0 ? checks : [{ name: "capabilities", case: "all", skip }];
}

async function runCheck(check: Check): Promise<Pick<CheckResult, "status" | "message">> {
  if ("skip" in check) return { status: "skipped", message: check.skip };
  try {
    await check.run();
    return { status: "passed" };
  } catch (error) {
    if (error instanceof Skip)
      return { status: "skipped", message: clip(redactText(error.message).text, 600) };
    const message = error instanceof Failure ? error.message : `The adapter threw: ${messageOf(error)}`;
    return { status: "failed", message: clip(redactText(message).text, 600) };
  }
}

/**
 * Runs the suite on each adapter. What an adapter does wrong is a result; it throws a `BatonError`
 * only for something that is no adapter, or for fixtures that it cannot read.
 */
export async function runConformance(options: ConformanceOptions<Host>): Promise<ConformanceReport> {
  const { adapters, peers = [] } = options;
  checkAdapters(adapters);
  const fixtures = await loadFixtures(options.fixtures ?? shippedFixtures(), adapters.some(hasFormat));
  const core = [
    { name: "ce", format: ceFormat },
    { name: "json", format: jsonFormat },
  ];
  const formats = new Map([...core, ...peers, ...adapters].filter(hasFormat).map((one) => [one.name, one]));
  const results: CheckResult[] = [];
  for (const adapter of adapters) {
    for (const check of checksOf(adapter, [...formats.values()], fixtures)) {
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
