import { propertyRuns } from "@baton-handoff/test-support";
import { secretCorpus } from "@baton-handoff/test-support/secret-corpus";
import { createFiller } from "@baton-handoff/test-support/secrets/fill";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ceFormat, jsonFormat } from "../src/documents/formats/index.js";
import type { Handoff } from "../src/model/index.js";
import { redactHandoff, redactText } from "../src/redaction/index.js";

const { seed } = propertyRuns();
const fill = createFiller(seed);
const token = fill("ghp_{a36}");

const workspace = {
  cwd: "/home/dev/token-service",
  root: "/home/dev/token-service",
  repository: "git@git.example:team/secrets.git",
  rootCommit: fill("{h40}"),
  branch: "fix/password-reset-2",
  head: fill("{h40}"),
  fingerprint: fill("{h16}"),
  files: { password: "1a2b3c4d", "src/token.ts": "5e6f7a8b", "etc/passwd": "12345678", API_KEY: "9c0d1e2f" },
};

function handoffWith(fields: Partial<Handoff>): Handoff {
  return {
    version: 1,
    title: "Fix login",
    summary: "",
    keywords: [],
    createdAt: "",
    sections: [],
    ...fields,
  };
}

test("covers every string, and leaves its input as it was", () => {
  const everywhere = (text: string) =>
    handoffWith({
      title: text,
      summary: text,
      keywords: [text],
      focus: text,
      language: text,
      parent: text,
      source: { host: text, sessionId: text, transcript: text },
      workspace: { repository: `https://${text}@git.example/app`, branch: text },
      extra: { [text]: [{ note: text }] },
      sections: [{ role: "other", heading: text, text }],
    });
  const handoff = everywhere(token);
  expect(redactHandoff(handoff)).toEqual({ handoff: everywhere("<REDACTED>"), kinds: ["github-token"] });
  expect(handoff).toEqual(everywhere(token));
});

test("a key in extra reveals its value", () => {
  const extraWith = (word: string, pin: string | number, key: string) => ({
    db: { password: word, user: "app", port: 5432 },
    passcode: pin,
    apiKeys: [key],
    env: [{ name: "SERVICE_TOKEN", value: key }],
    token: { value: key },
    args: ["--password", word, "--verbose"],
    secret: true,
    max_tokens: 4096,
    password: "see the vault",
  });
  const { handoff, kinds } = redactHandoff(
    handoffWith({ extra: extraWith("swordfish", 481516, fill("{h32}")) }),
  );
  expect(handoff.extra).toEqual(extraWith("<REDACTED>", "<REDACTED>", "<REDACTED>"));
  expect(kinds).toEqual(["api-key", "password", "token"]);
});

test("a heading reveals the text below it", () => {
  const sections = [{ role: "other" as const, heading: "API key:", text: fill("{h32}") }];
  expect(redactHandoff(handoffWith({ sections })).handoff.sections[0]?.text).toBe("<REDACTED>");
});

test("keys that were both secrets keep both their values", () => {
  const { handoff } = redactHandoff(handoffWith({ extra: { [token]: "a", [fill("ghp_{a36}")]: "b" } }));
  expect(Object.values(handoff.extra ?? {})).toEqual(["a", "b"]);
});

test("workspace identity and file hashes are untouched", () => {
  const handoff = handoffWith({ workspace, source: { sessionId: fill("{uuid}") } });
  expect(redactHandoff(handoff)).toEqual({ handoff, kinds: [] });
});

test("a file named after a token is left out of the hashes", () => {
  const files = { [`${token}.txt`]: "1a2b3c4d", "a.ts": "5e6f7a8b" };
  expect(redactHandoff(handoffWith({ workspace: { files } })).handoff.workspace).toEqual({
    files: { "a.ts": "5e6f7a8b" },
  });
});

test("a document rendered from a redacted handoff has nothing left to redact", () => {
  const samples = (["common", "wider", "pasted"] as const).flatMap((set) =>
    Object.values(secretCorpus(set, seed)).flat(),
  );
  const text = fc.constantFrom(...samples.map((sample) => sample.text));
  const line = text.map((value) => value.replace(/\s+/g, " "));
  const name = fc.constantFrom("note", "password", "token", "api_key");
  const handoffs = fc.record({
    title: line,
    summary: line,
    focus: text,
    extra: fc.dictionary(name, text),
    sections: fc.array(fc.record({ role: fc.constant("other" as const), heading: line, text }), {
      maxLength: 4,
    }),
  });
  const property = fc.property(handoffs, (fields) => {
    const { handoff } = redactHandoff(handoffWith({ ...fields, workspace }));
    expect(redactHandoff(handoff)).toEqual({ handoff, kinds: [] });
    for (const format of [ceFormat, jsonFormat]) {
      const document = format.render(handoff);
      expect(redactText(document).text).toBe(document);
    }
  });
  fc.assert(property, propertyRuns());
});
