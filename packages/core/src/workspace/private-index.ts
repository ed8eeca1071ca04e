import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { onExit } from "signal-exit";
import { type Env, fileError, type Place, tempDirectory } from "../system/index.js";
import { type GitOptions, joinZ, readGit, splitZ } from "./git.js";
import { contentOf, statOf } from "./hashing.js";
import { keepsModes, type Project } from "./project.js";

const seconds = 30;

/** Left to the user's settings, these would write in the repository, run a hook or refuse a file. */
const neutralSettings = {
  "core.splitIndex": false,
  "core.fsmonitor": false,
  "core.untrackedCache": false,
  "core.sparseCheckout": false,
  "core.ignoreStat": false,
  "core.safecrlf": false,
  "core.looseCompression": "1",
  "index.sparse": false,
  "apply.ignoreWhitespace": "no",
};

/** One file of the difference between two trees. The side on which it is absent has mode `000000`. */
export interface TreeChange {
  path: string;
  before: { mode: string; id: string };
  after: { mode: string; id: string };
}

/** An index and an object directory of Baton's own, through which git reads a repository and writes nothing to it. */
export class PrivateIndex {
  /** A place in which git sees the objects made here, besides the repository's. */
  readonly place: Place;
  private readonly directory: string;
  private readonly settings: GitOptions["config"];

  private constructor(project: Project, env: Env, directory: string) {
    const ownRepository = project.git ? {} : { GIT_DIR: join(directory, "git"), GIT_WORK_TREE: project.root };
    const objects = { GIT_OBJECT_DIRECTORY: join(directory, "objects") };
    this.place = { cwd: project.root, env: { ...env, ...ownRepository, ...objects } };
    this.directory = directory;
    this.settings = { ...neutralSettings, "core.hooksPath": directory, "core.fileMode": keepsModes(project) };
  }

  /** Lends one to `work`, and removes it afterwards. */
  static async use<T>(project: Project, env: Env, work: (index: PrivateIndex) => Promise<T>): Promise<T> {
    const temp = resolve(project.root, tempDirectory(env));
    let directory = "";
    const remove = (): void => {
      if (directory) rmSync(directory, { recursive: true, force: true });
    };
    try {
      directory = mkdtempSync(join(temp, "baton-git-"));
      mkdirSync(join(directory, "objects", "info"), { recursive: true });
      const shared = project.commonDirectory && JSON.stringify(join(project.commonDirectory, "objects"));
      writeFileSync(join(directory, "objects", "info", "alternates"), shared ?? "");
    } catch (cause) {
      remove();
      throw fileError("write", temp, cause);
    }
    const forget = onExit(remove);
    try {
      if (!project.git) await readGit(["init", "--bare", "--template=", "git"], { cwd: directory, env });
      return await work(new PrivateIndex(project, env, directory));
    } finally {
      forget();
      remove();
    }
  }

  /** The user's `place`, in which git reads the objects made here, and writes its own to the repository as ever. */
  lendObjects({ cwd, env }: Place): Place {
    const folders = [JSON.stringify(this.scratchPath("objects")), env.GIT_ALTERNATE_OBJECT_DIRECTORIES];
    return {
      cwd,
      env: { ...env, GIT_ALTERNATE_OBJECT_DIRECTORIES: folders.filter(Boolean).join(delimiter) },
    };
  }

  /** A path for scratch files, which go when the index does. */
  scratchPath(name: string): string {
    return join(this.directory, name);
  }

  git(args: readonly string[], input?: string | Buffer, config?: GitOptions["config"]): Promise<Buffer> {
    const env = { ...this.place.env, GIT_INDEX_FILE: this.scratchPath("index") };
    return readGit(args, { ...this.place, env }, { input, seconds, config: { ...this.settings, ...config } });
  }

  /** Fills the index from a commit or a tree, or empties it. */
  async load(tree: string | undefined): Promise<void> {
    await this.git(["read-tree", tree ?? "--empty"]);
  }

  /** Takes the `present` files as they are on disk, and drops the `absent` ones. */
  async update(present: readonly string[], absent: readonly string[]): Promise<void> {
    await this.git(["update-index", "--force-remove", "-z", "--stdin"], joinZ(absent));
    await this.git(["update-index", "--add", "--replace", "-z", "--stdin"], joinZ(present));
  }

  async apply(patch: Buffer, ...flags: string[]): Promise<void> {
    await this.git(["apply", "--cached", "--whitespace=nowarn", ...flags], patch);
  }

  async writeTree(): Promise<string> {
    // A partial clone would otherwise fetch every file that it lacks.
    return String(await this.git(["write-tree", "--missing-ok"])).trim();
  }

  async compare(before: string, after: string): Promise<TreeChange[]> {
    const fields = splitZ(await this.git(["diff-tree", "-r", "-z", "--no-renames", before, after]));
    return fields.flatMap((field, at) => {
      if (at % 2 === 1) return [];
      const [oldMode = "", newMode = "", oldId = "", newId = ""] = field.slice(1).split(" ");
      return {
        path: fields[at + 1] ?? "",
        before: { mode: oldMode, id: oldId },
        after: { mode: newMode, id: newId },
      };
    });
  }

  /** The filter, such as `lfs`, of each of these files that has one. Git then keeps a pointer or an extract of it. */
  async filtersOf(paths: readonly string[]): Promise<Map<string, string>> {
    const fields = splitZ(await this.git(["check-attr", "-z", "--stdin", "filter"], joinZ(paths)));
    const filters = new Map<string, string>();
    for (let at = 0; at < fields.length; at += 3) {
      const [path = "", , filter = ""] = fields.slice(at, at + 3);
      if (filter !== "unspecified" && filter !== "unset") filters.set(path, filter);
    }
    return filters;
  }

  /** Those of these files whose bytes on disk are not what a checkout of the index would write. */
  async unlikeCheckout(paths: readonly string[], config?: GitOptions["config"]): Promise<string[]> {
    const copies = this.scratchPath("checkout");
    await this.checkOut(paths, copies, config);
    const read = (path: string): Buffer => {
      const stats = statOf(path);
      return Buffer.from(stats ? contentOf(path, stats) : "");
    };
    return paths.filter((path) => !read(join(copies, path)).equals(read(join(this.place.cwd, path))));
  }

  /** Writes these files of the index under another directory, as a checkout would write them. */
  async checkOut(paths: readonly string[], directory: string, config?: GitOptions["config"]): Promise<void> {
    await this.git(["checkout-index", `--prefix=${directory}/`, "-z", "--stdin"], joinZ(paths), config);
  }
}
