import type { Place } from "../system/index.js";
import { readGit } from "./git.js";

const seconds = 60;

export interface ObjectInfo {
  id: string;
  type: string;
  size: number;
}

/** What each name, such as an id or `COMMIT:PATH`, stands for. Those that the repository lacks are left out. */
export async function describeObjects(
  names: readonly string[],
  place: Place,
): Promise<Map<string, ObjectInfo>> {
  const asked = names.filter((name) => !/[\r\n]/.test(name));
  const input = asked.map((name) => `${name}\n`).join("");
  const lines = String(await readGit(["cat-file", "--batch-check"], place, { input, seconds })).split("\n");
  return new Map(
    asked.flatMap((name, at) => {
      const [, id, type = "", size] = /^([0-9a-f]{40,64}) ([a-z]+) (\d+)$/.exec(lines[at] ?? "") ?? [];
      return id ? [[name, { id, type, size: Number(size) }]] : [];
    }),
  );
}

/** The contents of objects that exist, by id, in one call. */
export async function readObjects(ids: readonly string[], place: Place): Promise<Map<string, Buffer>> {
  const input = [...new Set(ids)].map((id) => `${id}\n`).join("");
  const output = await readGit(["cat-file", "--batch"], place, { input, seconds });
  const contents = new Map<string, Buffer>();
  for (let at = 0; at < output.length; ) {
    const start = output.indexOf("\n", at) + 1;
    const [id = "", , size] = output.toString("utf8", at, start - 1).split(" ");
    if (size !== undefined) contents.set(id, output.subarray(start, start + Number(size)));
    at = size === undefined ? start : start + Number(size) + 1;
  }
  return contents;
}
