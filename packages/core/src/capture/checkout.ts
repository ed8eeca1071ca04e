import type { Workspace } from "../model/index.js";
import type { CaptureContext } from "./context.js";
import { liveStart } from "./parts/ending.js";

/** The branch and commit that the session ended on, as far as they are known. */
export function checkoutOf({ digest, tree }: CaptureContext): Pick<Workspace, "branch" | "head"> {
  const { session, checkout } = digest;
  const seen = checkout.branch;
  // A host that records a commit does so only where the session began, and the branch with it.
  const isNewer = seen && (session.commit !== undefined || !session.branch || seen.at > liveStart(digest));
  if (isNewer && seen.name !== session.branch) return { branch: tree?.identity.branch ?? seen.name };
  return {
    branch: session.branch ?? tree?.identity.branch,
    head: checkout.hasMoved ? undefined : session.commit,
  };
}
