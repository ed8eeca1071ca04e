export { findEmails, removeEmails } from "./emails.js";
export { redactHandoff } from "./redact-handoff.js";
export { redactText } from "./redact-text.js";
