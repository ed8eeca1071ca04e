import { testSuccessor } from "../pass/successor.js";
import { edit, setUpOpencode, shell, usageLimit, type Version } from "./rig/index.js";

export function testOpencode(version: Version): void {
  testSuccessor({
    name: "opencode",
    rig: {
      allowAll: [],
      shell: (command) => shell(command, version),
      edit: (path, from, to) => edit(path, from, to, version),
      usageLimit,
    },
    async setUp(user) {
      const opencode = await setUpOpencode(user, { version });
      return { ...opencode, run: (args, options) => opencode.run(["run", ...args], options) };
    },
    headlessEnding: "usage-limit",
    editsUnasked: true,
    quitLine: "/exit",
    waitsForReset: version === 1,
  });
}
