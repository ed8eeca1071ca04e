export function draft(title = "Coupon codes", extra = "") {
  return `# ${title}

## Goal
Add coupon codes to the cart, because the shop has a sale next week.

## Constraints
Do not change the price table.

## Next action
Run \`npm test\`, then upper-case the code in lookup().
${extra}`;
}

export const fakeToken = ["ghp", "_", "aB3dE6gH9".repeat(4)].join("");
