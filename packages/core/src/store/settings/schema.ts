import { isAbsolute } from "node:path";
import * as z from "zod/mini";

export const minBudget = 1000;

/** What a host or a profile may be called. */
export const hostName = /^[a-z][a-z0-9_-]*$/;

const share = z.number().check(z.gt(0), z.lte(1));
const profile = z.object({ host: z.string(), folder: z.string().check(z.refine(isAbsolute)) });
const off = z._default(z.boolean(), false);

export const settingsSchema = z.object({
  thresholds: z.prefault(
    z.object({ checkpoint: z._default(share, 0.7), handoff: z._default(share, 0.85) }),
    {},
  ),
  autopilot: off,
  teamCopy: off,
  budget: z._default(z.int().check(z.gte(minBudget)), 8000),
  freshThread: off,
  archiveSource: off,
  /** The absolute paths of the user's own adapter modules. */
  adapters: z._default(z.array(z.string()), []),
  /** The hosts or profiles that `baton run` uses when it is given none, in order of preference. */
  run: z._default(z.array(z.string()), []),
  /** The absolute paths of the projects in which hooks neither save nor offer anything. */
  ignore: z._default(z.array(z.string()), []),
  /** Other accounts by name: each is a host with a config folder of its own. */
  profiles: z._default(z.record(z.string().check(z.regex(hostName)), profile), {}),
  args: z._default(z.record(z.string(), z.array(z.string())), {}),
});

export type Settings = z.infer<typeof settingsSchema>;
