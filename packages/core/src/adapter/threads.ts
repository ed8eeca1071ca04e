export type Threads = object;
