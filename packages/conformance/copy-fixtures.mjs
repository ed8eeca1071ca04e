import { cpSync, rmSync } from "node:fs";

const target = new URL("dist/fixtures/data", import.meta.url);
rmSync(target, { recursive: true, force: true });
cpSync(new URL("../../fixtures", import.meta.url), target, { recursive: true });
