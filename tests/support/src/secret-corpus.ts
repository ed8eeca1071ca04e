import { commonLookAlikes, commonSecrets } from "./secrets/common.js";
import { createFiller } from "./secrets/fill.js";
import { pastedLookAlikes, pastedSecrets } from "./secrets/pasted.js";
import { widerLookAlikes } from "./secrets/wider-look-alikes.js";
import { widerSecrets } from "./secrets/wider-secrets.js";

export interface Sample {
  /** The template that the sample was made from. */
  template: string;
  text: string;
  /** What redaction must return: the same text, with a marker where the secret stood. */
  expected: string;
}

const contexts: ((text: string) => string)[] = [
  (text) => text,
  (text) => `I tried ${text} and it still returns 401.`,
  (text) => `## Next steps\n\n- Retry with \`${text}\`\n- Update the changelog`,
  (text) => `Last command:\r\n\r\n\`\`\`sh\r\n${text.replaceAll("\n", "\r\n")}\r\n\`\`\`\r\n`,
  (text) => JSON.stringify({ type: "tool_result", content: `exit 1\n${text}\n` }),
];

const sets = {
  common: { secrets: commonSecrets, lookAlikes: commonLookAlikes },
  wider: { secrets: widerSecrets, lookAlikes: widerLookAlikes },
  pasted: { secrets: pastedSecrets, lookAlikes: pastedLookAlikes },
};

/** Fake secrets and harmless look-alikes, each in five contexts. The same seed gives the same corpus. */
export function secretCorpus(
  set: keyof typeof sets,
  seed: number,
): { secrets: Sample[]; lookAlikes: Sample[] } {
  const fill = createFiller(seed);
  const samplesOf = (template: string): Sample[] =>
    contexts.map((wrap) => {
      const marked = wrap(fill(template));
      return {
        template,
        text: marked.replace(/[«»]/g, ""),
        expected: marked.replace(/«[^»]*»/g, "<REDACTED>"),
      };
    });
  return {
    secrets: sets[set].secrets.flatMap(samplesOf),
    lookAlikes: sets[set].lookAlikes.flatMap(samplesOf),
  };
}
