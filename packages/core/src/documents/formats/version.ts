import { BatonError } from "../../system/index.js";

export function newerVersion(key: string, version: number): BatonError {
  return new BatonError(
    "unsupported-version",
    `This handoff has ${key} ${version}, and this Baton reads only up to 1. Update Baton to read it.`,
  );
}
