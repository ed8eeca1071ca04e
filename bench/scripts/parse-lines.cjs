// A baseline: streams a file and parses every line.
const { createReadStream } = require("node:fs");

let rest = "";
createReadStream(process.argv[2], { encoding: "utf8" }).on("data", (chunk) => {
  const lines = (rest + chunk).split("\n");
  rest = lines.pop();
  for (const line of lines) JSON.parse(line);
});
