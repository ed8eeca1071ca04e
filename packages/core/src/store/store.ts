import { type Dirent, existsSync, rmSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { ceFormat } from "../documents/formats/index.js";
import type { RedactedHandoff } from "../model/index.js";
import {
  BatonError,
  createFile,
  type Env,
  entriesOf,
  fileError,
  numberedNames,
  replaceFile,
  systemCode,
} from "../system/index.js";
import { hashOf } from "../workspace/index.js";
import { adoptFile, isAdopted, newerVersion } from "./adoption.js";
import { type Attachment, patchBeside, placeAttachment } from "./attachments.js";
import { isIdShaped, topicOf } from "./names.js";
import { isOwnDirectory, makePrivateDirectory, type StoreRoot, storeRoots } from "./roots.js";

export * from "./attachments.js";

export interface StoredFile {
  /** `<folder>/<topic>`. */
  id: string;
  path: string;
  temporary: boolean;
}

export interface Placement {
  attachment?: Attachment;
  /** Default: from the title. */
  topic?: string;
  /** Whether it takes the place of the handoff of that topic, and not the next number. */
  replaces?: boolean;
  /** File names to pass over besides the store's own, such as those of team copies. */
  reserved?: readonly string[];
}

function visibleIn(directory: string): Dirent[] {
  return entriesOf(directory).filter(({ name }) => !name.startsWith("."));
}

function foldersIn(root: StoreRoot): string[] {
  return visibleIn(root.path).flatMap((entry) => (entry.isDirectory() ? [entry.name] : []));
}

function storedFile(root: StoreRoot, folder: string, name: string): StoredFile {
  return {
    id: `${folder}/${name.slice(0, -3)}`,
    // Joined by hand, as `path.join` is slow over thousands of files and these parts need no tidying.
    path: root.path + sep + folder + sep + name,
    temporary: root.temporary,
  };
}

function handoffsIn(root: StoreRoot, folder: string): StoredFile[] {
  return visibleIn(join(root.path, folder))
    .filter((entry) => entry.isFile() && entry.name.endsWith(".md"))
    .map(({ name }) => storedFile(root, folder, name));
}

function safetySuffix(sessionId: string): string {
  return `-auto-${hashOf(sessionId)}.md`;
}

/** Handoffs as private files in a few roots. There is no index: the directories are the record. */
export class Store {
  private readonly roots: StoreRoot[];
  private readonly home: string;
  /** Whether a write went to a later root because a disk was full, as opposed to a sandbox forbidding it. */
  metFullDisk = false;

  constructor(env: Env, sandboxTemps: readonly string[] = []) {
    this.roots = storeRoots(env, sandboxTemps);
    this.home = this.roots[0]?.path ?? "";
  }

  /** The roots that exist and can be trusted. */
  readableRoots(): StoreRoot[] {
    return this.roots.filter((root) => isOwnDirectory(root.path));
  }

  /** Saves under a new name, except that a safety capture replaces its session's last one. */
  async save(handoff: RedactedHandoff, folder: string, placement: Placement = {}): Promise<StoredFile> {
    const { attachment, topic = topicOf(handoff.title), replaces, reserved = [] } = placement;
    const content = ceFormat.render(handoff);
    const safetyOf = handoff.source?.kind === "safety" ? handoff.source.sessionId : undefined;
    const safetyName =
      safetyOf && basename(this.findSafety(folder, safetyOf)?.path ?? topic + safetySuffix(safetyOf));
    const replaced = replaces ? `${topic}.md` : safetyName;
    return this.inFirstWritable(folder, async (directory, root) => {
      const attached = attachment && (await placeAttachment(directory, attachment));
      try {
        if (replaced) await replaceFile(join(directory, replaced), content);
        const name =
          replaced || (await createFile(directory, this.freeNames(folder, topic, reserved), content));
        return storedFile(root, folder, basename(name ?? ""));
      } catch (error) {
        if (attached) rmSync(attached, { force: true });
        throw error;
      }
    });
  }

  /** Keeps a private file that is not a handoff, such as the text that a host is told to attach. */
  async keep(name: string, content: string | Buffer): Promise<string> {
    return this.inFirstWritable(".outbox", async (directory) => {
      await replaceFile(join(directory, name), content);
      return join(directory, name);
    });
  }

  /** By id, or by topic alone within `folder`. */
  find(reference: string, folder: string): StoredFile | undefined {
    if (!isIdShaped(reference)) return undefined;
    const id = reference.normalize("NFC").replace(/\.md$/, "");
    const [inFolder = "", topic = ""] = id.includes("/") ? id.split("/") : [folder, id];
    const copies = this.readableRoots().map((root) => storedFile(root, inFolder, `${topic}.md`));
    return this.withoutDuplicates(copies.filter(({ path }) => existsSync(path)))[0];
  }

  /** The handoffs of that topic in every folder. */
  findAnywhere(topic: string): StoredFile[] {
    const folders = new Set(this.readableRoots().flatMap(foldersIn));
    return [...folders].flatMap((folder) => this.find(topic, folder) ?? []);
  }

  findSafety(folder: string, sessionId: string): StoredFile | undefined {
    const suffix = safetySuffix(sessionId);
    return this.list(folder).find((file) => file.path.endsWith(suffix));
  }

  /** One folder's handoffs, or all. A temporary file that was copied to the durable root counts once. */
  list(folder?: string): StoredFile[] {
    return this.withoutDuplicates(this.copies(folder));
  }

  /** Every file in every root, copies included. */
  copies(folder?: string): StoredFile[] {
    return this.readableRoots().flatMap((root) =>
      (folder === undefined ? foldersIn(root) : [folder]).flatMap((inFolder) => handoffsIn(root, inFolder)),
    );
  }

  /** Deletes every copy of a handoff, and its patch unless another handoff has the same. Gives the paths. */
  delete(id: string): string[] {
    const copies = this.copies(dirname(id)).filter((file) => file.id === id);
    return copies.flatMap(({ path, temporary }) => {
      const patch = patchBeside(path);
      const others = this.copies(dirname(id)).filter((file) => file.path !== path);
      const isShared = others.some((file) => patchBeside(file.path) === patch);
      const paths = patch && !isShared ? [path, patch] : [path];
      try {
        for (const each of paths) rmSync(each, { force: true });
        return paths;
      } catch (cause) {
        if (temporary && isAdopted(this.home, path)) return [];
        throw fileError("write", path, cause);
      }
    });
  }

  /** Copies what a sandbox saved in a temporary root to the durable one, if that can be written. */
  async adopt(): Promise<void> {
    for (const root of this.readableRoots().filter(({ temporary }) => temporary)) {
      for (const { path } of foldersIn(root).flatMap((folder) => handoffsIn(root, folder))) {
        try {
          if (!isAdopted(this.home, path)) await adoptFile(this.home, path);
        } catch {
          // Still in a sandbox. The file stays where it is, and is found there.
        }
      }
    }
  }

  /** Each id once: the durable copy, unless a temporary one is a newer version that has yet to be copied. */
  private withoutDuplicates(copies: StoredFile[]): StoredFile[] {
    if (!copies.some(({ temporary }) => temporary)) return copies;
    const byId = new Map<string, StoredFile>();
    for (const file of copies) {
      if (file.temporary && isAdopted(this.home, file.path)) continue;
      const known = byId.get(file.id);
      if (!known || newerVersion(known.path, file.path) === file.path) byId.set(file.id, file);
    }
    return [...byId.values()];
  }

  private *freeNames(folder: string, topic: string, reserved: readonly string[]): Generator<string> {
    const taken = new Set([...reserved, ...this.list(folder).map(({ path }) => basename(path))]);
    for (const name of numberedNames(topic, ".md")) if (!taken.has(name)) yield name;
  }

  private async inFirstWritable<T>(
    folder: string,
    write: (directory: string, root: StoreRoot) => Promise<T>,
  ): Promise<T> {
    const failures: string[] = [];
    for (const root of this.roots.filter(({ foreign }) => !foreign)) {
      try {
        return await write(makePrivateDirectory(root.path, folder), root);
      } catch (error) {
        this.metFullDisk ||= ["ENOSPC", "EDQUOT"].includes(systemCode(error) ?? "");
        failures.push(fileError("write", root.path, error).message);
      }
    }
    const advice = "Set BATON_HOME to a writable directory, or use --out.";
    throw new BatonError("unwritable", `Nothing was saved. ${failures.join(" ")} ${advice}`);
  }
}
