import type { Validation } from "../../adapter/format.js";
import { BatonError } from "../../system/index.js";

/** Runs a format's checks. An error from reading the text becomes a finding, with the same code. */
export function collectFindings(check: (found: Validation) => void): Validation {
  const found: Validation = { errors: [], warnings: [] };
  try {
    check(found);
  } catch (error) {
    if (!(error instanceof BatonError)) throw error;
    found.errors.push({ code: error.code, message: error.message });
  }
  return found;
}
