import type { Rule } from "../rule.js";
import { assignmentRules } from "./assignments.js";
import { commandRules } from "./commands.js";
import { headerRules } from "./headers.js";
import { loginRules } from "./logins.js";
import { privateKeyRules } from "./private-keys.js";
import { proseRules } from "./prose.js";
import { tokenRules } from "./tokens.js";
import { urlRules } from "./urls.js";

/** The most specific come first: where two rules find one secret, the earlier names its kind. */
export const rules: readonly Rule[] = [
  ...privateKeyRules,
  ...tokenRules,
  ...urlRules,
  ...headerRules,
  ...assignmentRules,
  ...commandRules,
  ...loginRules,
  ...proseRules,
];
