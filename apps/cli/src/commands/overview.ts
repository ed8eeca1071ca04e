import { act } from "../command.js";
import { print } from "../terminal/output.js";
import { printHit, printSession } from "./find.js";

/** What `baton` alone does: it shows what this directory has to hand off or resume. */
export const showOverview = act(async ({ baton, hosts }) => {
  const [sessions, { hits, warnings }] = await Promise.all([
    baton.sessions({ limit: 3 }),
    baton.list({ limit: 3 }),
  ]);
  const successors = hosts.filter(({ deliver }) => deliver?.kind === "launch").map(({ name }) => name);
  const successor = successors.find((name) => name !== sessions[0]?.host) ?? successors[0] ?? "--print";
  const show = (): void => {
    if (sessions.length > 0) {
      print(`To hand off: baton pass ${successor}\n\n`, "green");
      sessions.forEach(printSession);
      print("");
    }
    if (hits.length > 0) {
      print("To resume: baton resume ID\n\n", "green");
      hits.forEach(printHit);
      print("");
    }
    if (sessions.length + hits.length === 0) {
      print("This directory has no agent session to hand off, and no handoff to resume.");
      print(
        `After an agent has worked here, pass its work to another: baton pass ${successors.join("|") || "HOST"}`,
      );
    }
    print("All commands: baton --help", "dim");
  };
  return { json: { sessions, handoffs: hits }, show, warnings };
});
