// Three hosts over toy-program.cjs. `quiet` neither lets Baton choose a session's id nor tells it.
import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const load = (path) => JSON.parse(readFileSync(path, "utf8"));

function toyHost(name) {
  function launch(request, message = "") {
    if (request.resumeSession && request.args.includes("--no-resume")) throw new Error("It would ask first.");
    const id = request.resumeSession ?? randomUUID();
    const args = [name, id, message, ...request.args];
    return { command: request.program, args, sessionId: name === "quiet" ? undefined : id, warnings: [] };
  }
  return {
    name,
    deliver: {
      kind: "launch",
      program: `toy-${name}`,
      start: async (request) => launch(request, request.prompt),
      prepare: async (request) => launch(request, `${request.text}\n\n${request.prompt}`),
      readExit: ({ stderr }) => (stderr.includes("QuotaError") ? { ending: "usage-limit" } : undefined),
    },
    sessions: {
      calling: () => undefined,
      detect: async (path) => path.endsWith(`.${name}`),
      async list({ env, id = "" }) {
        return readdirSync(join(env.HOME, "toys"))
          .filter((file) => file.startsWith(id) && file.endsWith(`.${name}`))
          .map((file) => load(join(env.HOME, "toys", file)))
          .sort((a, b) => b.updatedAt.localeCompare(a.updatedAt));
      },
      async read(path, { onEvent }) {
        const { events, ...session } = load(path);
        for (const event of events) onEvent(event);
        return { ...session, warnings: [] };
      },
    },
  };
}

export default ["one", "two", "quiet"].map(toyHost);
