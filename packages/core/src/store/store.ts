import { createHash } from "node:crypto";
import { type Dirent, existsSync, readFileSync, statSync } from "node:fs";
import { basename, join, sep } from "node:path";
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
} from "../system/index.js";
import { isIdShaped, topicOf } from "./names.js";
import { isOwnDirectory, makePrivateDirectory, type StoreRoot, storeRoots } from "./roots.js";

export interface StoredFile {
  /** `<folder>/<topic>`. */
  id: string;
  path: string;
  temporary: boolean;
}

/** A file that goes beside a handoff, such as its patch. */
export interface Attachment {
  name: string;
  content: Buffer;
}

function visibleIn(directory: string): Dirent[] {
  return entriesOf(directory).filter(({ name }) => !name.startsWith("."));
}

function filesIn(directory: string): string[] {
  return visibleIn(directory)
    .filter((entry) => entry.isFile())
    .map(({ name }) => name);
}

function foldersIn(root: StoreRoot): string[] {
  return visibleIn(root.path).flatMap((entry) => (entry.isDirectory() ? [entry.name] : []));
}

function storedFile(root: StoreRoot, folder: string, name: string): StoredFile {
  return {
    id: `${folder}/${name.slice(0, -3)}`,
    // `join` would take a fifth of a search. The root is resolved, and the names are plain.
    path: root.path + sep + folder + sep + name,
    temporary: root.temporary,
  };
}

function safetySuffix(sessionId: string): string {
  return `-auto-${createHash("sha256").update(sessionId).digest("hex").slice(0, 8)}.md`;
}

/** Handoffs as private files in a few roots. There is no index: the directories are the record. */
export class Store {
  private readonly roots: StoreRoot[];

  constructor(env: Env, sandboxTemps: readonly string[] = []) {
    this.roots = storeRoots(env, sandboxTemps);
  }

  /** The roots that exist and can be trusted. */
  readableRoots(): StoreRoot[] {
    return this.roots.filter((root) => isOwnDirectory(root.path));
  }

  /** Saves under a new name, except that a safety capture replaces its session's last one. */
  async save(handoff: RedactedHandoff, folder: string, attachment?: Attachment): Promise<StoredFile> {
    const content = ceFormat.render(handoff);
    const topic = topicOf(handoff.title);
    const safetyOf = handoff.source?.kind === "safety" ? handoff.source.sessionId : undefined;
    return this.inFirstWritable(folder, async (directory, root) => {
      if (attachment) await replaceFile(join(directory, attachment.name), attachment.content);
      if (safetyOf) {
        const name = basename(this.findSafety(folder, safetyOf)?.path ?? topic + safetySuffix(safetyOf));
        await replaceFile(join(directory, name), content);
        return storedFile(root, folder, name);
      }
      const path = await createFile(directory, this.freeNames(folder, topic), content);
      return storedFile(root, folder, basename(path ?? ""));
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
    return this.readableRoots()
      .map((root) => storedFile(root, inFolder, `${topic}.md`))
      .find((file) => existsSync(file.path));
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
    const copies = this.copies(folder);
    if (!copies.some(({ temporary }) => temporary)) return copies;
    const byId = new Map<string, StoredFile>();
    for (const file of copies) if (!byId.has(file.id)) byId.set(file.id, file);
    return [...byId.values()];
  }

  /** Every file in every root, copies included. */
  copies(folder?: string): StoredFile[] {
    return this.readableRoots().flatMap((root) =>
      (folder === undefined ? foldersIn(root) : [folder]).flatMap((inFolder) =>
        filesIn(join(root.path, inFolder))
          .filter((name) => name.endsWith(".md"))
          .map((name) => storedFile(root, inFolder, name)),
      ),
    );
  }

  /** Copies what a sandbox saved in a temporary root to the durable one, if that can be written. */
  async adopt(): Promise<void> {
    const home = this.roots[0]?.path ?? "";
    try {
      for (const root of this.readableRoots().filter(({ temporary }) => temporary)) {
        for (const folder of foldersIn(root)) {
          for (const name of filesIn(join(root.path, folder))) {
            if (existsSync(join(home, folder, name))) continue;
            const original = join(root.path, folder, name);
            if (!/\.(md|patch)$/.test(name) || statSync(original).size === 0) continue;
            await createFile(makePrivateDirectory(home, folder), [name], readFileSync(original));
          }
        }
      }
    } catch {
      // Still in a sandbox. The files stay where they are, and are found there.
    }
  }

  private *freeNames(folder: string, topic: string): Generator<string> {
    const taken = new Set(this.readableRoots().flatMap((root) => filesIn(join(root.path, folder))));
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
        failures.push(fileError("write", root.path, error).message);
      }
    }
    const advice = "Set BATON_HOME to a writable directory, or use --out.";
    throw new BatonError("unwritable", `Nothing was saved. ${failures.join(" ")} ${advice}`);
  }
}
