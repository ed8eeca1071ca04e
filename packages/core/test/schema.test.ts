import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as z from "zod/mini";
import { handoffSchema } from "../src/index.js";

const path = new URL("../schema/handoff.schema.json", import.meta.url);

test("the published JSON Schema is the model's (BATON_UPDATE=1 rewrites it)", () => {
  const { $schema, ...shape } = z.toJSONSchema(handoffSchema, { io: "input" });
  const current = {
    $schema,
    title: "Baton handoff",
    description: "What `baton convert --to json` prints.",
    ...shape,
  };
  if (process.env.BATON_UPDATE) writeFileSync(path, `${JSON.stringify(current, null, 2)}\n`);
  expect(JSON.parse(readFileSync(path, "utf8"))).toEqual(current);
});
