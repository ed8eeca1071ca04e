import type { Rule } from "../rule.js";

export const rules: Rule[] = [
  {
    kind: "private-key",
    pattern:
      /(?<=-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\r?\n|\\n))[A-Za-z0-9+/][A-Za-z0-9+/=\r\n\\]{40,9000}/g,
  },
  {
    kind: "api-key",
    pattern: /(?<=^|\W|\\n)(?:sk-(?=[\w-]{0,60}\d)|[sr]k_live_|whsec_|sbp_|AIza|xox[a-z]-)[\w-]{24,400}/g,
  },
  { kind: "github-token", pattern: /(?:gh[pousr]|github_pat)_\w{30,255}/g },
  { kind: "aws-key", pattern: /A[KS]IA[A-Z0-9]{16}/g },
  { kind: "jwt", pattern: /eyJ[\w-]{8,900}\.eyJ[\w-]{8,4000}\.[\w-]{8,900}/g },
  { kind: "url-password", pattern: /(?<=:\/\/[\w.-]{0,64}:)[^\s@/<$]{3,200}(?=@)/g },
  { kind: "password", pattern: /(?<=(?:PASSWORD|SECRET|TOKEN|_KEY)=["']?)[\w+/!#-]{8,400}/g },
];
