// A host that plays the next turn of a script, and records it as a session. Usage: HOST SESSION MESSAGE [ARGS...]
const { execSync, spawn } = require("node:child_process");
const fs = require("node:fs");
const { join } = require("node:path");

const [host, named, message, ...args] = process.argv.slice(2);
const folder = join(process.env.HOME, "toys");
const scriptPath = join(folder, `${host}.script`);
const [turn = {}, ...later] = JSON.parse(fs.readFileSync(scriptPath, "utf8"));
const first = turn.ownId ?? named;
fs.writeFileSync(scriptPath, JSON.stringify(later));
fs.appendFileSync(
  join(folder, "starts"),
  `${JSON.stringify({ host, id: first, message, args, pid: process.pid })}\n`,
);

function record(id, events, facts) {
  const path = join(folder, `${id}.${host}`);
  const now = new Date().toISOString();
  const fresh = { id, path, cwd: process.cwd(), branch: "main", startedAt: now, headless: false, events: [] };
  const session = fs.existsSync(path) ? JSON.parse(fs.readFileSync(path, "utf8")) : fresh;
  const resetsAt =
    turn.resetsIn === undefined ? undefined : new Date(Date.now() + turn.resetsIn).toISOString();
  const next = { ...session, ...facts, resetsAt, updatedAt: now, events: [...session.events, ...events] };
  fs.writeFileSync(`${path}.new`, JSON.stringify(next));
  fs.renameSync(`${path}.new`, path);
}

function work() {
  const ending = turn.ending ?? "finished";
  if (turn.job) {
    const job = spawn("sleep", ["60"], { detached: true, stdio: "ignore" });
    fs.writeFileSync(join(folder, "job"), String(job.pid));
    job.unref();
  }
  const said = turn.say ? [{ type: "agent", text: turn.say }] : [];
  record(first, [{ type: "user", text: message }, ...said], { ending: turn.clear ? "finished" : ending });
  // The new session must not have the same time as the one that was cleared.
  const cleared = [{ type: "user", text: turn.clear }];
  if (turn.clear) setTimeout(() => record(`after-${first}`, cleared, { ending }), 5);
  if (turn.shell) execSync(turn.shell);
  if (turn.stay) setTimeout(() => undefined, 60_000);
  else process.exitCode = turn.status ?? (ending === "finished" ? 0 : 1);
}

if (turn.stdout) console.log(turn.stdout);
if (turn.stderr) console.error(turn.stderr);
if (turn.refuse) process.exitCode = 2;
else setTimeout(work, turn.delay ?? 0);
