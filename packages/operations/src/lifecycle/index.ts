import { assess } from "./assess.js";

export const lifecycleOperations = { assess };
