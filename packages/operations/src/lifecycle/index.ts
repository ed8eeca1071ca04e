export const lifecycleOperations = {};
