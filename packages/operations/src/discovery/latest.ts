import { BatonError } from "@baton-handoff/core";
import { isOfThisProject } from "@baton-handoff/core/internal/store/discovery";
import type { Context } from "../context.js";
import { joinPieces, newestOf } from "./pieces.js";
import { survey } from "./survey.js";

/** The id, or else the path, of this project's newest handoff. */
export async function findLatest(context: Context): Promise<string> {
  const near = (await survey(context, [])).filter(isOfThisProject).sort((a, b) => b.time - a.time);
  joinPieces(near);
  if (near[0]) return newestOf(near[0]).id;
  throw new BatonError(
    "nothing-found",
    "This project has no handoff. To see other projects': baton list --all",
  );
}
