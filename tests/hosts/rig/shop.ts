/** A small project. `npm test` fails at "total counts quantity" until `shopFix` is made. */
export const shopFiles: Record<string, string> = {
  // Not `node --test`: in Codex's sandbox it loses the output of the test files.
  "package.json": `${JSON.stringify({ name: "shop", type: "module", scripts: { test: "node test/cart.test.js" } })}\n`,
  ".gitignore": ".env\n",
  "src/cart.js": `export function total(items) {
  return items.reduce((sum, item) => sum + item.price, 0);
}
`,
  "test/cart.test.js": `import assert from "node:assert";
import test from "node:test";
import { total } from "../src/cart.js";

test("total counts quantity", () => assert.equal(total([{ price: 250, quantity: 2 }]), 500));
`,
};

export const shopFix = {
  path: "src/cart.js",
  from: "sum + item.price",
  to: "sum + item.price * item.quantity",
};
