import { propertyRuns } from "@baton-handoff/test-support";
import { type Sample, secretCorpus } from "@baton-handoff/test-support/secret-corpus";
import { createFiller } from "@baton-handoff/test-support/secrets/fill";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findEmails, redactText, removeEmails } from "../src/redaction/index.js";

const { seed } = propertyRuns();
const fill = createFiller(seed);
const token = fill("ghp_{a36}");
const password = fill("{password}");
const isWrong = ({ text, expected }: Sample) => redactText(text).text !== expected;

describe.each(["common", "wider", "pasted"] as const)("the %s corpus", (set) => {
  const { secrets, lookAlikes } = secretCorpus(set, seed);

  test("at least 99% of the secrets go, whole, with nothing around them", () => {
    const missed = secrets.filter(isWrong).map(({ template }) => template);
    expect(missed.length / secrets.length, missed.join("\n")).toBeLessThanOrEqual(0.01);
  });

  test("no kind of secret is always missed", () => {
    const found = new Set(secrets.filter((sample) => !isWrong(sample)).map(({ template }) => template));
    expect(secrets.filter(({ template }) => !found.has(template))).toEqual([]);
  });

  test("no look-alike changes", () => {
    expect(lookAlikes.filter(isWrong)).toEqual([]);
  });
});

describe("redactText", () => {
  test.each([
    ["https://grid.corp.example/wd/hub/session/", "{h32}", "/url"],
    ["https://portal.corp.example/sessions/", "{a40}", "/dashboard"],
    ["https://portal.corp.example/session-token/", "{a32}", ""],
    ["https://shop.example/(S(", "{a24}", "))/cart.aspx"],
  ])("removes the session token after %s", (before, secret, after) => {
    expect(redactText(`Open ${before}${fill(secret)}${after} now`).text).toBe(
      `Open ${before}<REDACTED>${after} now`,
    );
  });

  test("gives a long text the same result as each of its lines", () => {
    const lines = secretCorpus("common", seed)
      .secrets.slice(0, 60)
      .map(({ text }) => text);
    const filler = `\n\n${"An ordinary line.\n".repeat(400)}\n`;
    expect(redactText(lines.join(filler)).text).toBe(lines.map((line) => redactText(line).text).join(filler));
  });

  test("reports sorted kinds, once each", () => {
    const text = `${token} ${token} postgres://app:${password}@db/app GH_TOKEN=${token} ${fill("sk-ant-api03-{a90}")}`;
    expect(redactText(text).kinds).toEqual(["anthropic-key", "github-token", "url-password"]);
  });

  test("keeps a byte order mark, line ends and trailing spaces", () => {
    expect(redactText(`\ufeffDB_PASSWORD=${password}  \r\nA=1\rB=2\n\n`).text).toBe(
      "\ufeffDB_PASSWORD=<REDACTED>  \r\nA=1\rB=2\n\n",
    );
  });

  test.each([
    ["colour codes", "\u001b[32m«ghp_{a36}»\u001b[0m"],
    ["a highlighted name", "\u001b[01;31mDB_PASSWORD\u001b[m=«{password}»"],
    ["a highlighted prefix", ".env:GH=\u001b[01;31m\u001b[K«ghp_\u001b[m\u001b[K{a36}»"],
    ["a name that is half highlighted", "DB_\u001b[01;31mPASS\u001b[mWORD=«{password}»"],
    ["a no-break space", "the password is\u00a0«{password}»"],
    ["typographic quotes", "the password is “«{password}»”"],
    ["a quote that was cut off", 'password: "«{password}»'],
    ["a quote within the value", 'password = "«{a6}\\"{a6}1»"'],
    ["a key that trails off", "API_KEY=«{a40}»..."],
    ["brackets around the sentence", "(the password is «{password}»)."],
    ["an ampersand escaped by Go", "https://a.example/?a=1\\u0026sig=«{h40}»\\u0026b=2"],
    ["a URL within a URL", "?next=%2Fa%3Ftoken%3D«{a32}»%26b%3D2"],
    ["a token after percent-encoding", "q=Bearer%20«ghp_{a36}»"],
    [
      "numbered lines",
      "1\t-----BEGIN {private}-----\n2\t«MIIE{b60}\n3\t{b64}\n4\t{b10}==»\n5\t-----END {private}-----",
    ],
    ["a build log", "#6 0.24 -----BEGIN {private}-----\n#6 0.24 «MIIE{b60}\n#6 0.25 {b64}»\n#6 DONE"],
    ["a key's end on one line", "[cut] «{b64} {b64} {b22}==» -----END {private}-----"],
    ["a key on one line", "-----BEGIN {private}----- «MIIE{b60} {b64} {b10}==» -----END {private}-----"],
    [
      "an encrypted key",
      "-----BEGIN RSA {private}-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES,{h32}\n\n«{pem}»\nNext step",
    ],
    ["a key without its first and last lines", "«MHcCAQEEI{b55}\n{b64}\n{b34}==»"],
    ["a list of arguments", '"args": [\n  "--api-key",\n  "«{h32}»"\n]'],
    ["a password that reads like a variable", "DB_PASSWORD=«superSecretPass»"],
    [
      "one as an option's argument",
      "kubectl create secret generic db --from-literal=password=«blueHorseGate»",
    ],
    ["one among an option's settings", "helm install db --set auth.user=app,auth.password=«blueHorseGate»"],
    ["one in a system property", "java -Ddb.password=«blueHorseGate» -jar app.jar"],
    ["a hex key with no word for its kind", "use the key «{h32}» for the weather API"],
    ["a passphrase with hyphens", "the password is «{word}-{word}-{word}-{word}»."],
    ["a public key beside it", "public key {a32} and private key «{a32}»"],
    ["lone carriage returns", "db:\r  password: «swordfish»\r  port: 5432"],
    ["a JSON Web Key", '{"kty":"EC","x":"{u43}","d":"«{u43}»"}'],
    ["a default in a Compose file", "DB_PASSWORD=$\u007bDB_PASSWORD:-«{password}»}"],
  ])("sees through %s", (_, template) => {
    const marked = fill(template);
    expect(redactText(marked.replace(/[«»]/g, "")).text).toBe(marked.replace(/«[^»]*»/g, "<REDACTED>"));
  });

  test.each([
    "password = base64.b16encode(random_bytes[8:])",
    "private_key = ed25519.Ed25519PrivateKey.generate()",
    "helm install db --set auth.existingSecret=db-credentials --set auth.passwordKey=password",
    "the cache key 5d02c52f804a6278224cdcd3877a3888 is stale",
    "Reset the form. Send the password to user123.",
    "(next(e),e.token=25):e.token=8456258;break",
    "user_pass = '%s:%s' % (user, password)",
    "readonly STENCIL_PASS_DEPTH_PASS: 0x0B96;",
    "e.token=1048576;switch(kinds[e.index]){",
    "files:\n  password: 1a2b3c4d\n  .secret: 5e6f7a8b\n  etc/passwd: 9c0d1e2f",
  ])("leaves %j alone", (text) => {
    expect(redactText(text)).toEqual({ text, kinds: [] });
  });
});

describe("for any text", () => {
  const { secrets, lookAlikes } = secretCorpus("wider", seed);
  const sample = fc.constantFrom(...[...secrets, ...lookAlikes].map(({ text }) => text));
  const cutSample = fc
    .tuple(sample, fc.nat(60), fc.nat(200))
    .map(([text, from, length]) => text.slice(from, from + length));
  const glue = fc.constantFrom(
    " ",
    "\n",
    "\r\n",
    '"',
    "\\",
    "\\n",
    "=",
    ": ",
    "|",
    "@",
    "<REDACTED>",
    "password",
  );
  const anyText = fc
    .array(fc.oneof(sample, cutSample, glue, fc.string({ unit: "binary", maxLength: 8 })), { maxLength: 12 })
    .map((pieces) => pieces.join(""));

  test("a second redaction changes nothing", () => {
    const property = fc.property(anyText, (input) => {
      const { text } = redactText(input);
      expect(redactText(text)).toEqual({ text, kinds: [] });
    });
    fc.assert(property, propertyRuns(300));
  });

  test("what stands between the markers is the input's own text, in order", () => {
    const property = fc.property(anyText, (input) => {
      const { text, kinds } = redactText(input);
      const kept = text.split("<REDACTED>").map((piece) => piece.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
      expect(input).toMatch(new RegExp(`^${kept.join("[^]+?")}$`));
      expect(kinds.length === 0).toBe(text === input);
    });
    fc.assert(property, propertyRuns(300));
  });

  test("a provider's token never survives, whatever surrounds it", () => {
    const property = fc.property(anyText, anyText, (before, after) => {
      expect(redactText(`${before} ${token} ${after}`).text).not.toContain(token.slice(4));
    });
    fc.assert(property, propertyRuns(300));
  });

  test("no address is left after removing them", () => {
    const property = fc.property(anyText, fc.emailAddress(), (text, email) => {
      expect(findEmails(removeEmails(`${text} ${email} ${text}`))).toEqual([]);
    });
    fc.assert(property, propertyRuns());
  });
});

describe("e-mail addresses", () => {
  test("are found once each, also in JSON and in diffs", () => {
    const text =
      'Author: Dev <dev@shop.example>\n+ops+ci@shop.example.\n"a\\nqa@shop.example", dev@shop.example';
    expect(findEmails(text)).toEqual(["dev@shop.example", "ops+ci@shop.example", "qa@shop.example"]);
  });

  test("are removed unless kept, in any case", () => {
    const keep = new Set(["Dev@shop.example"]);
    expect(removeEmails("dev@shop.example, ops@shop.example", keep)).toBe("dev@shop.example, <REDACTED>");
  });

  test.each([
    "git@git.example:team/app.git",
    "ssh -p 2222 deploy@box.example",
    "scp a.txt deploy@box.example:/srv",
    "https://ci@git.example/app",
    "logo@2x.png",
    "react@18.2.0",
    "getty@tty1.service",
  ])("%s is not one", (text) => {
    expect(removeEmails(text)).toBe(text);
  });
});
