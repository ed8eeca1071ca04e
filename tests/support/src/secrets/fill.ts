// Templates hold no whole token, so scanners find nothing in this repository.
// `«…»` marks a secret, `{a32}` is 32 characters of an alphabet below, and `{word}` is a named value.

const lower = "abcdefghijklmnopqrstuvwxyz";
const upper = lower.toUpperCase();
const digits = "0123456789";
const alphanumeric = lower + upper + digits;
const alphabets: Record<string, string> = {
  a: alphanumeric,
  b: `${alphanumeric}+/`,
  d: digits,
  h: `${digits}abcdef`,
  l: lower + digits,
  m: lower + upper,
  u: `${alphanumeric}-_`,
  U: `${upper}234567`,
};
const words = ["maple", "otter", "quartz", "violet", "harbor", "cinder", "tundra", "walnut"];

function createRandom(seed: number): () => number {
  let state = seed >>> 0;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x45d9f3b);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
}

/** Returns a function that fills a template with seeded random values. */
export function createFiller(seed: number): (template: string) => string {
  const random = createRandom(seed);
  const pick = (items: string | string[]): string => items[Math.floor(random() * items.length)] ?? "";
  const encode = (text: string, encoding: BufferEncoding): string =>
    Buffer.from(fill(text)).toString(encoding);
  const named: Record<string, () => string> = {
    word: () => pick(words),
    name: () => pick(["API_KEY", "GITHUB_TOKEN", "DB_PASSWORD", "CLIENT_SECRET"]),
    uuid: () => fill("{h8}-{h4}-4{h3}-a{h3}-{h12}"),
    password: () => pick(upper) + fill("{a11}{d2}"),
    human: () => fill("{word}{d2}") + pick(["", "!", "#x"]),
    symbols: () => fill("{a4}!{a3}@{d1}%{a3}*{a2}"),
    basic: () => encode("deploy:{password}", "base64"),
    jwt: () =>
      `${encode('{"alg":"HS256"}', "base64url")}.${encode('{"sub":"{uuid}"}', "base64url")}.${fill("{u42}{a1}")}`,
    pem: () => fill(`MIIE{b60}${"\n{b64}".repeat(11)}`),
    private: () => "PRIVATE KEY",
  };

  function fill(template: string): string {
    return template.replace(/\{([a-zA-Z]+)(\d*)\}/g, (field, name: string, length: string) => {
      const alphabet = alphabets[name];
      if (!alphabet || !length) return named[name]?.() ?? field;
      return Array.from({ length: Number(length) }, () => pick(alphabet)).join("");
    });
  }
  return fill;
}

/** The non-empty lines of a raw template literal. `⏎` stands for a line end, `´` for a backtick and `＄` for `$`. */
export function templates(source: TemplateStringsArray): string[] {
  const lines = source.raw.join("").split("\n").filter(Boolean);
  return lines.map((line) => line.replaceAll("⏎", "\n").replaceAll("´", "`").replaceAll("＄", "$"));
}
