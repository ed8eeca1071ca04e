import { chmodSync, existsSync, mkdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { commandLauncher, flagValue, hasFlag } from "@baton-handoff/core/kit";
import { scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { expect, test, vi } from "vitest";
import { sendSignal } from "../src/launch/processes.js";

const onPosix = test.skipIf(process.platform === "win32");

/** A host whose program is this shell script. */
function withHost(
  script: string,
  commandLine = ({ args, message }) => ({ args: [...args], stdin: message }),
) {
  const user = scratch();
  const program = user.write(
    join(user.home, "bin/toy"),
    script.startsWith("#!") ? script : `#!/bin/sh\n${script}`,
  );
  chmodSync(program, 0o755);
  const session = { id: "Own", path: program, updatedAt: "", ending: "finished", headless: true };
  const sessions = {
    calling: () => undefined,
    detect: async () => false,
    list: async () => [{ ...session, id: "Own-2" }, session],
  };
  const toy = { name: "toy", sessions, deliver: commandLauncher({ program: "toy", commandLine }) };
  const baton = libraryFor(user, { adapters: [toy], env: { PATH: `${dirname(program)}:${user.env.PATH}` } });
  const start = (options = {}, library = baton) =>
    library.start({ host: "toy", headless: true, output: "ignore", prompt: "Fix it.", ...options });
  return { user, baton, start };
}

onPosix("starts a host in the given directory and environment, and gives its exit and session", async () => {
  const { user, baton, start } = withHost(
    'echo "$PWD $ONE $TWO $1 $(cat)" > seen; echo Refused >&2; exit 3',
    ({ args, message }) => ({ args: [...args], stdin: message, env: { TWO: "2" }, sessionId: "Own" }),
  );
  const cwd = join(user.cwd, "web");
  mkdirSync(cwd);
  const handlers = () => ["SIGINT", "SIGTERM", "SIGHUP"].map((signal) => process.listenerCount(signal));
  const before = handlers();
  const host = await start({ args: ["--fast"] }, baton.with({ cwd, env: { ONE: "1" } }));
  expect(await host.exited).toEqual({ code: 3, status: 3, stderr: "Refused\n" });
  expect(user.read("web/seen")).toBe(`${cwd} 1 2 --fast Fix it.\n`);
  expect((await host.session())?.id).toBe("Own");
  expect(handlers()).toEqual(before);
});

onPosix("starts what pass prepared, after the host's own import, and removes its files", async () => {
  const { user, baton, start } = withHost(
    'if [ "$1" = import ]; then cp "$2" imported; echo s7; else echo "$@" > seen; fi',
    async ({ handoff, writeFile, runFirst }) => {
      const id = (await runFirst(["import", writeFile("seed.md", handoff.text)])).trim();
      return { args: ["--resume", id] };
    },
  );
  const source = user.write("../note.md", "# Cart\n\n## Next steps\n\nKeep prices in cents.\n");
  const { launch } = await baton.pass({ host: "toy", source, headless: true });
  const [folder] = launch.temporary;
  expect(statSync(folder).mode & 0o077).toBe(0);
  await (await start({ launch })).exited;
  expect(user.read("imported")).toContain("Keep prices in cents.");
  expect(user.read("seen")).toBe("--resume s7\n");
  expect(existsSync(folder)).toBe(false);
});

onPosix("says why a host, or its first step, could not start", async () => {
  await expect(withHost("#!/no/such/shell\n").start()).rejects.toThrow(/Cannot start .*toy: .*interpreter/);
  const importing = withHost("echo No room >&2; exit 1", ({ runFirst }) => runFirst(["import"]));
  await expect(importing.start()).rejects.toThrow(/toy import failed: No room/);
  await expect(importing.start({ prompt: " " })).rejects.toThrow("needs a prompt");
  await expect(importing.start({}, importing.baton.with({ env: { PATH: "/nowhere" } }))).rejects.toThrow(
    "toy is not installed",
  );
});

onPosix("stops a host with its jobs, even orphaned or deaf ones, and leaves another host alone", async () => {
  const { user, start } = withHost(`
    (sleep 60 & echo $! >> "$1")
    env -i /bin/sh -c 'trap "" TERM; echo $$ >> "$0"; exec /bin/sleep 60' "$1" &
    wait`);
  const [ended, kept] = [await start({ args: ["ended"] }), await start({ args: ["kept"] })];
  const jobsOf = (name: string) => user.read(name).trim().split("\n").map(Number);
  await vi.waitFor(() => expect([...jobsOf("ended"), ...jobsOf("kept")]).toHaveLength(4), 20_000);
  expect((await ended.stop()).status).toBe(143);
  await vi.waitFor(() => expect(jobsOf("ended").filter((pid) => sendSignal(pid, 0))).toEqual([]), 20_000);
  expect([kept.pid, ...jobsOf("kept")].every((pid) => sendSignal(pid, 0))).toBe(true);

  await kept.signal("SIGKILL");
  expect((await kept.exited).status).toBe(137);
  await kept.stop();
});

test("reads the user's flags in both spellings", () => {
  const args = ["--mode", "plan", "--model=a=b", "--mode=yolo", "-y"];
  expect([flagValue(args, "--mode"), flagValue(args, "--model"), flagValue(args, "--none")]).toEqual([
    "yolo",
    "a=b",
    undefined,
  ]);
  expect([hasFlag(args, "--yolo", "-y"), hasFlag(args, "--mod")]).toEqual([true, false]);
});
