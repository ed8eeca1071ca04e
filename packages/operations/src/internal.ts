// Wording that the CLI and the MCP server share. Not a public export: it may change in any release.
export { describeVerification } from "./pass/quote.js";
export { describeSession } from "./sessions/describe.js";
