import { type Host, startTranscript, type TranscriptBuilder, type TranscriptOptions } from "./transcripts.js";

/** What a capture of the planted session must hold, word for word. */
export const plantedFacts = {
  firstRequest: "idempotency keys to POST /charges",
  firstRequestEnd: "p99 under 40 ms",
  earlyCorrection: "never touch migrations/0042",
  midCorrection: "use Postgres advisory locks, not Redis",
  deadEnd: "mutex approach deadlocks",
  editedEarly: "src/early_ledger.ts",
  editedLate: "src/late_retry.ts",
  failingCommand: "npm test -- charges.spec",
  lastError: "expected 409, got 500",
  openTask: "Backfill legacy charge rows",
  lastRequest: "fix the 409 case next",
};

/** What it must not hold. The secrets are fake, and assembled so that no scanner matches this file. */
export const plantedNoise = {
  injected: "BOILERPLATE_MARKER",
  rewound: "REWOUND_MARKER",
  secretInPrompt: ["ghp", `${"FAKE0".repeat(7)}a`].join("_"),
  secretInCommand: ["sk", "ant", "api03", "FAKE1".repeat(8)].join("-"),
  secretInOutput: "FAKE2hunter2pw",
};

const closingBytes = 9000;

function sourceFile(step: number): string {
  const row = (_: unknown, line: number) =>
    `${line + 1}\texport const value_${step}_${line} = compute(${(step * 7919 + line * 31) % 99991}, "row");`;
  return Array.from({ length: 90 }, row).join("\n");
}

/** Returns a function that adds routine work until the session has a given size. */
function routineWork(session: TranscriptBuilder): (bytes: number) => void {
  let step = 0;
  return (bytes) => {
    while (session.bytes < bytes) {
      const path = `src/mod_${++step % 40}.ts`;
      session.read(path, sourceFile(step));
      if (step % 3 === 0) session.run(`npm run lint -- ${path}`, "ok");
      if (step % 5 === 0) session.edit(path);
      if (step % 2 === 0) session.say(`Checked module ${step}.`);
      if (step % 10 === 0) session.user(`ok, continue with batch ${step / 10}`);
    }
  };
}

/** Writes a session of about `bytes` with facts planted at its start, middle and end. The same options give the same file. */
export function plantSession(
  host: Host,
  options: TranscriptOptions & { bytes: number },
): { id: string; path: string } {
  const facts = plantedFacts;
  const noise = plantedNoise;
  const session = startTranscript(host, options);
  const workUntil = routineWork(session);
  const background =
    "Retries from the mobile client double-charge customers when the gateway times out. ".repeat(7);

  session
    .injected(`${noise.injected} repository guidelines`)
    .user(
      `Add ${facts.firstRequest} (ticket ${options.number ?? 0}). ${background}Acceptance: ${facts.firstRequestEnd}.`,
    )
    .say("I will start with the ledger.")
    .edit(facts.editedEarly)
    .say("Ledger edited.")
    .user(`No, ${facts.earlyCorrection}, it is already deployed.`)
    .say("Understood.");
  workUntil(options.bytes / 2);
  session
    .say(`The in-process ${facts.deadEnd} under two workers, so I reverted it.`)
    .user(`Stop: ${facts.midCorrection}.`)
    .say("Switching.");
  workUntil(options.bytes - closingBytes);
  session
    .tasks([{ title: facts.openTask, status: "pending" }])
    .edit(facts.editedLate)
    .run(`curl -H "x-api-key: ${noise.secretInCommand}" http://127.0.0.1:9/health`, "ok")
    .run("cat .env", `DATABASE_URL=postgres://app:${noise.secretInOutput}@db.invalid/app`)
    .run(facts.failingCommand, `FAIL charges.spec.ts\nAssertionError: ${facts.lastError}`, 1)
    .say("One test still fails.")
    .rewound(`${noise.rewound} delete the charges table instead`)
    .user(`Use token ${noise.secretInPrompt} for the PR, and ${facts.lastRequest}.`)
    .say("Looking at it now.");
  return { id: session.id, path: session.save() };
}
