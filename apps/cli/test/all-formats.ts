import { claudeAdapter } from "@baton-handoff/adapter-claude";
import { codexAdapter } from "@baton-handoff/adapter-codex";
import { gsdAdapter } from "@baton-handoff/adapter-gsd";
import { octopusAdapter } from "@baton-handoff/adapter-octopus";
import type { Format, Handoff, RedactedHandoff } from "@baton-handoff/core";
import { ceFormat, jsonFormat } from "@baton-handoff/core/internal/documents/formats";

export const formats = {
  ce: ceFormat,
  json: jsonFormat,
  claude: claudeAdapter().format,
  codex: codexAdapter().format,
  octopus: octopusAdapter().format,
  gsd: gsdAdapter().format,
};

export function render(format: Format, handoff: Handoff): string {
  return format.render(handoff as RedactedHandoff);
}

export function detected(text: string): string[] {
  return Object.entries(formats).flatMap(([name, format]) => (format.detect(text) ? [name] : []));
}

export const cart: Handoff = {
  version: 1,
  title: "Fix the cart total, then add coupon codes",
  summary: "Claude Code hit its usage limit in mid-turn.",
  keywords: ["cart", "coupon"],
  createdAt: "2026-01-31T09:30:00Z",
  focus: "Get the coupon test passing",
  status: "in_progress",
  source: { host: "claude", sessionId: "c37f4069", kind: "capture" },
  workspace: {
    cwd: "/home/me/shop",
    root: "/home/me/shop",
    repository: "shop",
    rootCommit: "a912d09c41",
    branch: "main",
    head: "a912d09c41",
    fingerprint: "5d41402abc4b",
    files: { "src/cart.js": "9e107d9d", "src/coupon.js": "e4d909c2" },
  },
  sections: [
    { role: "goal", heading: "Goal", text: "Correct totals and case-insensitive coupons." },
    {
      role: "user",
      heading: "What the user said (later overrides earlier)",
      text: "1. > Fix the cart total.\n2. > Codes ignore case.",
    },
    { role: "next", heading: "Next action", text: "Upper-case the code in `lookup()`, then run `npm test`." },
    { role: "constraints", heading: "Constraints", text: "- Keep prices in cents." },
    { role: "done", heading: "Done", text: "- Rewrote the total." },
    { role: "verified", heading: "Verified", text: "- The total is right; evidence: `npm test -- cart`" },
    { role: "open", heading: "Failing", text: "- `npm test` exits 1: codes ignore case" },
    { role: "files", heading: "Files changed", text: "- src/cart.js (edited), src/coupon.js (new)" },
    { role: "remaining", heading: "Remaining", text: "1. Update the changelog" },
    { role: "skills", heading: "Skills", text: "1. `test-tdd` — finish the failing test" },
  ],
};
