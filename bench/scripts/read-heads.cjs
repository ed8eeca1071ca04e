// A baseline: reads the first 4 kB of every file in a store.
const { closeSync, openSync, readdirSync, readSync } = require("node:fs");
const { join } = require("node:path");

const store = process.argv[2];
const head = Buffer.alloc(4096);
for (const folder of readdirSync(store).filter((name) => !name.startsWith("."))) {
  for (const name of readdirSync(join(store, folder))) {
    const file = openSync(join(store, folder, name), "r");
    readSync(file, head, 0, head.length, 0);
    closeSync(file);
  }
}
