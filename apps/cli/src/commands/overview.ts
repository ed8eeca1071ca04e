import type { SessionSummary, Successor } from "@baton-handoff/operations";
import { describeLimit } from "@baton-handoff/operations/internal";
import { act } from "../command.js";
import { print } from "../terminal/output.js";
import { describeRootHandoff, printHit, printSession } from "./find.js";

/** Where to pass the newest session: never to a host at its limit, and to another host if there is one. */
function advise(successors: readonly Successor[], { host }: SessionSummary): string {
  const installed = successors.filter((one) => one.installed);
  const ready = (installed.length > 0 ? installed : successors).filter(({ limited }) => !limited);
  const choice = ready.find(({ name }) => name !== host) ?? ready[0];
  if (choice) return `To hand off: baton pass ${choice.name}`;
  return "To hand off, as text for any agent: baton pass --print";
}

/** What `baton` alone does: it shows what this directory has to hand off or resume. */
export const showOverview = act(async ({ baton, options }) => {
  const [sessions, { hits, rootHandoff, warnings }, successors] = await Promise.all([
    baton.sessions({ limit: 3 }),
    baton.list({ limit: 3, newestOnly: !options.json }),
    options.json ? [] : baton.successors(),
  ]);
  const show = (): void => {
    if (sessions[0]) {
      print(advise(successors, sessions[0]), "green");
      for (const one of successors)
        if (one.limited) print(`${one.label} is ${describeLimit(one)}.`, "yellow");
      print("");
      sessions.forEach(printSession);
      print("");
    }
    if (hits.length > 0) {
      print("To resume: baton resume ID\n\n", "green");
      hits.forEach(printHit);
      print("");
    }
    if (rootHandoff) print(`${describeRootHandoff(rootHandoff)}\n\n`, "green");
    else if (sessions.length + hits.length === 0) {
      print("This directory has no agent session to hand off, and no handoff to resume.");
      print("After an agent has worked here, pass its work to another with: baton pass");
    }
    print("All commands: baton --help", "dim");
  };
  return { json: { sessions, handoffs: hits, rootHandoff }, show, warnings };
});
