import { BatonError } from "@baton-handoff/core";
import { countOf, oneLine, shellLine } from "@baton-handoff/core/internal/system";
import type { Baton, PullOptions, PushOptions } from "@baton-handoff/operations";
import type { Command } from "commander";
import { act, addCommand, type Outcome } from "../command.js";
import { latestHelp, prompts, sourceArgument } from "../terminal/input.js";
import { print, tell } from "../terminal/output.js";
import { splitFiles } from "./save.js";

type PushFlags = Pick<PushOptions, "remote" | "files" | "allFiles" | "yes"> & {
  latest?: boolean;
  delete?: string;
};

const remoteHelp = "the git remote (default: the branch's, or origin)";

async function deleteRef(baton: Baton, id: string, args: string[], flags: PushFlags): Promise<Outcome> {
  if (args.length > 0 || flags.latest || flags.files || flags.allFiles) {
    throw new BatonError("usage", "--delete takes one id, and of the other options only --remote.");
  }
  const deleted = await baton.deletePushed(id, flags);
  return {
    json: deleted,
    show: () => print(`Removed ${deleted.ref} from ${deleted.remote}.`),
    warnings: deleted.warnings,
  };
}

async function pushRef(baton: Baton, argument: string | undefined, flags: PushFlags): Promise<Outcome> {
  const { confirm, choose } = prompts();
  let shown = "";
  const ask = async (account: string): Promise<boolean> => {
    shown = account;
    tell(account);
    return flags.yes || (await confirm?.("Push it?")) || false;
  };
  const pushed = await baton.push({
    source: await sourceArgument(baton, argument, flags),
    remote: flags.remote,
    files: splitFiles(flags.files),
    allFiles: flags.allFiles,
    confirm: flags.yes || confirm ? ask : undefined,
    choose,
  });
  const show = (): void => {
    print(
      `Pushed ${pushed.id} to ${pushed.remote}, with ${countOf(pushed.files.length, "uncommitted file")}.`,
    );
    print(`On the other machine: ${shellLine(["baton", "pull", pushed.id, "--worktree", "DIR"])}`);
  };
  return { json: pushed, show, warnings: pushed.warnings.filter((warning) => !shown.includes(warning)) };
}

export function addRemoteCommands(program: Command): void {
  addCommand(
    program,
    "push [source-or-session]",
    "send a handoff, with its uncommitted work and unpushed commits, to your git remote",
    "baton push",
    "baton push fix-cart-total --all-files --yes",
    "baton push --delete fix-cart-total",
  )
    .option("--latest", latestHelp)
    .option("--remote <name>", remoteHelp)
    .option("--files <paths...>", "send these files or folders too")
    .option("--all-files", "send every uncommitted file")
    .option("--yes", "send it without asking")
    .option("--delete <id>", "remove a pushed handoff from the remote")
    .action(
      act<PushFlags>(({ baton, args, options }) =>
        options.delete === undefined
          ? pushRef(baton, args[0], options)
          : deleteRef(baton, options.delete, args, options),
      ),
    );

  addCommand(
    program,
    "pull [id]",
    "fetch the handoffs that were pushed to your git remote",
    "baton pull",
    "baton pull fix-cart-total --worktree ../shop-cart",
  )
    .option("--remote <name>", remoteHelp)
    .option("--worktree <directory>", "make a new worktree there, with the work as it was")
    .action(
      act<PullOptions>(async ({ baton, args: [id], options: { remote, worktree } }) => {
        const pulled = await baton.pull({ id, remote, worktree });
        const show = (): void => {
          if (pulled.handoffs.length === 0)
            tell(`Nothing to pull from ${pulled.remote}. Send a handoff with: baton push`);
          for (const one of pulled.handoffs)
            print(`${one.isNew ? "Pulled" : "Already here:"} ${one.id}  ${one.title}`);
          if (pulled.worktree) {
            const { path, branch, files } = pulled.worktree;
            print(
              `Made ${path}${branch ? `, on ${branch}` : ""}, with ${countOf(files.length, "uncommitted file")}${files.length > 0 ? ":" : "."}`,
            );
            for (const file of files) print(`  ${oneLine(file)}`, "dim");
          }
          if (pulled.next) print(`Next: ${pulled.next}`);
        };
        return { json: pulled, show, warnings: pulled.warnings };
      }),
    );
}
