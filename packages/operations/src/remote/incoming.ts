import { BatonError, type Handoff } from "@baton-handoff/core";
import { ceFormat } from "@baton-handoff/core/internal/documents/formats";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import { type Attachment, asPatch, isPatchName } from "@baton-handoff/core/internal/store";
import { maxDocumentBytes, messageOf } from "@baton-handoff/core/internal/system";
import { describeObjects, maxPatchBytes, readObjects } from "@baton-handoff/core/internal/workspace";
import { withoutLocalFields } from "../saving/portable.js";
import { handoffFile, isTransferableId, type Remote, refPrefix } from "./remote.js";

/** What a ref holds. It is untrusted, and not yet redacted. */
export interface Incoming {
  id: string;
  ref: string;
  commit: string;
  handoff: Handoff;
  attachment?: Attachment;
}

async function readFile({ top }: Remote, commit: string, name: string, maxBytes: number): Promise<Buffer> {
  const [object] = (await describeObjects([`${commit}:${name}`], top)).values();
  if (object?.type !== "blob") throw new Error(`it has no ${name}`);
  if (object.size > maxBytes)
    throw new Error(`its ${name} is larger than the limit of ${maxBytes / 2 ** 20} MiB`);
  return (await readObjects([object.id], top)).get(object.id) ?? Buffer.alloc(0);
}

async function readCommit(remote: Remote, commit: string): Promise<Pick<Incoming, "handoff" | "attachment">> {
  const text = String(await readFile(remote, commit, handoffFile, maxDocumentBytes));
  if (!ceFormat.detect(text)) throw new Error(`its ${handoffFile} is another kind of document`);
  const handoff = withoutLocalFields(ceFormat.parse(text));
  const [parent] = (await describeObjects([`${commit}^`], remote.top)).values();
  if (handoff.workspace?.head !== parent?.id)
    throw new Error("it does not follow the commit that it records");

  const name = handoff.extra?.patch;
  if (name === undefined) return { handoff };
  const attachment = isPatchName(name) && asPatch(await readFile(remote, commit, name, maxPatchBytes));
  if (!attachment || attachment.name !== name) throw new Error("its patch is not the one that it records");
  return { handoff, attachment };
}

/** Reads a ref that has been fetched. */
export async function readIncoming(remote: Remote, ref: string, commit: string): Promise<Incoming> {
  const id = ref.slice(refPrefix.length).normalize("NFC");
  try {
    if (!isTransferableId(id)) throw new Error("its name is not a handoff's id");
    return { id, ref, commit, ...(await readCommit(remote, commit)) };
  } catch (cause) {
    if (cause instanceof BatonError && cause.code === "git") throw cause;
    const reason = safeLine(messageOf(cause), 300).replace(/\.$/, "");
    throw new BatonError(
      "invalid-document",
      `${safeLine(ref)} on ${remote.label} is not a handoff, and was not stored: ${reason}.`,
      { cause },
    );
  }
}
