// Loaded with `--require`, it ends stderr with the process's peak memory in KiB.
process.on("exit", () => require("node:fs").writeSync(2, `\n${process.resourceUsage().maxRSS}`));
