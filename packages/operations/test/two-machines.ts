import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { type Scratch, scratch } from "@baton-handoff/test-support";

/** Two users with clones, under different names, of one bare repository. `prepare` makes what is committed. */
export function twoMachines(prepare: (sender: Scratch) => void = () => {}) {
  const sender = scratch();
  prepare(sender);
  sender.git("add", "-A");
  sender.git("commit", "-q", "--allow-empty", "-m", "Second commit");
  const bare = join(sender.base, "remote.git");
  sender.git("clone", "-q", "--bare", "--template=", ".", bare);
  sender.git("remote", "add", "origin", bare);
  sender.git("fetch", "-q");
  const receiver = scratch({ git: false, name: "their-shop" });
  receiver.git("clone", "-q", "--template=", bare, ".");
  const onRemote = (...args: string[]) => sender.git("--git-dir", bare, ...args);
  return { sender, receiver, bare, onRemote, pushedRefs: () => onRemote("for-each-ref", "refs/baton") };
}

/** Every file under a directory but its `.git`, by path: its kind, and a hash of its bytes or its target. */
export function filesUnder(root: string, folder = ""): Record<string, string> {
  const entries = readdirSync(join(root, folder)).flatMap((name) => {
    const [path, stats] = [folder + name, lstatSync(join(root, folder, name))];
    if (path === ".git") return [];
    if (stats.isDirectory()) return Object.entries(filesUnder(root, `${path}/`));
    if (stats.isSymbolicLink()) return [[path, `link ${readlinkSync(join(root, path))}`]];
    const hash = createHash("sha1")
      .update(readFileSync(join(root, path)))
      .digest("hex");
    return [[path, `${stats.mode & 0o100 ? "program" : "file"} ${hash}`]];
  });
  return Object.fromEntries(entries);
}
