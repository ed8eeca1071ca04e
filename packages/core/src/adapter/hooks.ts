export type Hooks = object;
