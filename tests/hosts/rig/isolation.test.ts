import { networkInterfaces } from "node:os";
import { expect, test } from "vitest";
import { adapters } from "../../../apps/cli/src/adapters.js";
import { endProcessesOf, hostUser, listProcessesOf, openTerminal, shopFix, useVariant } from "./index.js";

const files = import.meta.glob("../*/programs.json", { eager: true, import: "default" });
const suites = Object.entries(files).map(([path, suite]) => ({ name: path.split("/")[1], ...suite }));
const pins = suites.flatMap((suite) =>
  Object.entries({ "": suite.packages, ...suite.variants }).flatMap(([variant, packages = {}]) =>
    Object.values(packages).map((version) => ({ ...suite, variant, version })),
  ),
);

test("only loopback exists", () => {
  expect(Object.keys(networkInterfaces())).toEqual(["lo"]);
});

test("every program that a host starts is named by a suite, and so hidden", () => {
  const started = adapters.flatMap(({ deliver }) => (deliver?.kind === "launch" ? [deliver.program] : []));
  expect(suites.flatMap(({ programs }) => programs)).toEqual(expect.arrayContaining(started));
});

test.each(suites)("a login shell finds none of the machine's own $name", async (suite) => {
  const user = hostUser();
  const { stdout } = await user.run("bash", ["-lc", `type -ap ${suite.programs.join(" ")}`]);
  expect(stdout.split("\n").filter((path) => path && !path.startsWith("/home/bin/"))).toEqual([]);
});

test.each(pins)("$name $version is the one that runs", async ({ name, programs, variant, version }) => {
  const user = hostUser();
  if (variant) useVariant(user, name, variant);
  expect((await user.run("bash", ["-lc", `${programs[0]} --version`])).stdout).toContain(version);
});

test("the shop's test fails in a terminal, and passes once fixed", async () => {
  const user = hostUser();
  const terminal = openTerminal(user, ["npm", "test"]);
  expect(await terminal.exitStatus()).toBe(1);
  expect(terminal.screen()).toContain("total counts quantity");
  user.write(shopFix.path, user.read(shopFix.path).replace(shopFix.from, shopFix.to));
  expect((await user.run("npm", ["test"])).status).toBe(0);
});

test("a user's detached processes are ended, and another user's are not", async () => {
  const [leaving, staying] = [hostUser(), hostUser()];
  for (const user of [leaving, staying])
    await user.run("bash", ["-c", "setsid sleep infinity &>/dev/null &"]);
  await endProcessesOf(leaving.home);
  expect([leaving, staying].map(({ home }) => listProcessesOf(home).length)).toEqual([0, 1]);
});
