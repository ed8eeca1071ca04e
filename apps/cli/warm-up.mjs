// Runs the commonest commands on a scratch project, then saves all that V8 compiled for them. The build
// starts it with a scratch home, in that home.
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";

const { loadProgram } = createRequire(import.meta.url)("./dist/load.cjs");
const { exports: program, saveCache } = loadProgram();
const baton = (...words) => program.main(words);

const draft = "# Coupons\n\n## Goal\nAdd coupon codes.\n\n## Next action\n- Run `npm test` on cart.js.\n";
writeFileSync("draft.md", draft);
const author = ["-c", "user.name=Baton", "-c", "user.email=baton@example.invalid"];
for (const words of [["init"], ["add", "."], ["commit", "-m", "Start"]])
  spawnSync("git", [...author, ...words]);
writeFileSync("cart.js", "");

for (const [host, folder] of [
  ["claude", "projects/shop"],
  ["codex", "sessions"],
]) {
  const sessions = join(process.env.HOME, `.${host}`, folder);
  mkdirSync(sessions, { recursive: true });
  const fixtures = join(import.meta.dirname, "../../fixtures/sessions", host);
  for (const path of readdirSync(fixtures, { recursive: true })) {
    if (!/^[^\\/]+[\\/][^\\/]+\.jsonl$/.test(path)) continue;
    const copy = join(sessions, basename(path));
    const here = JSON.stringify(process.cwd()).slice(1, -1);
    writeFileSync(
      copy,
      readFileSync(join(fixtures, path), "utf8").replace(/\/home\/dev\/\w+/g, () => here),
    );
    await baton("capture", copy);
  }
}
await baton("create", "draft.md");
for (const format of ["claude", "codex", "json", "octopus", "gsd"])
  await baton("convert", "coupons", "--to", format);
for (const command of ["verify", "resume", "search"]) await baton(command, "coupons");
await baton("sessions");
await baton("redact", "draft.md");
await baton("pass", "codex", "coupons", "--print");

saveCache();
process.exitCode = 0;
