export { findAdvice } from "./advice.js";
export { type LooseBody, readLooseBody } from "./body.js";
export { readLoose } from "./document.js";
export { roleOfHeading } from "./meaning.js";
export { subjectOfTitle, surfaceRoles } from "./surface.js";
