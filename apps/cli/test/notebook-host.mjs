// A stranger's host: it imports nothing of Baton's, has no format, and keeps every session in one file.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";

const load = (path) => JSON.parse(readFileSync(path, "utf8"));

function describe(path, { id, cwd, at, said }) {
  return { id, path, cwd, updatedAt: at, ending: "finished", headless: false, lastRequest: said };
}

export default {
  name: "notebook",
  sessions: {
    calling: () => undefined,
    detect: async (path) => basename(path) === "notebook.json",
    async list({ env, id = "" }) {
      const path = join(env.HOME, "notebook.json");
      return load(path).flatMap((session) => (session.id.startsWith(id) ? describe(path, session) : []));
    },
    async read(path, { id, onEvent }) {
      const session = load(path).findLast((each) => id === undefined || each.id === id);
      onEvent({ type: "user", text: session.said });
      return { ...describe(path, session), warnings: [] };
    },
  },
  deliver: {
    kind: "launch",
    program: "notebook",
    prepare: async ({ program, args, text, prompt }) => ({
      command: program,
      args: [...args],
      stdin: `${text}\n${prompt}`,
      warnings: [],
    }),
  },
};
