export { numberAt, valueAt } from "./json.js";
