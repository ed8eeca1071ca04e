export const threadOperations = {};
