import { readFileSync } from "node:fs";
import { scratch } from "@baton-handoff/test-support";
import { startTranscript } from "@baton-handoff/test-support/transcripts";
import { expect, test } from "vitest";
import { printed, recalled } from "./operations.js";

/** Three for each of ten sessions. Model-written. */
const rules = `
  Amounts are integer cents from the form to the ledger, and are turned into text only in the view layer.
  Die Rechnungsnummern laufen pro Kalenderjahr lückenlos durch, auch wenn ein Entwurf wieder verworfen wird.
  The vendor folder belongs to the payments team, so a change there starts with a note to them and waits.
  Refunds above 500 euros go through the approval screen, whoever asks for them and whatever the channel.
  Les exports comptables sortent en Windows-1252 avec un point-virgule, car le cabinet ne lit rien d'autre.
  Customer ids keep their leading zeros, which means that they are strings in the API and in every CSV file.
  We ship on Node 18 until March, because the warehouse terminals cannot be upgraded during the busy season.
  Staging shares its database with the sales demo, so anything destructive runs against a local copy instead.
  Los cupones no se acumulan: si hay dos en la cesta, se aplica el que más descuento le haga al cliente final.
  The retry ceiling is seven attempts with jitter, after which the job lands in the dead letter queue for us.
  Swiss invoices round to five rappen on the total alone, while each separate line keeps its exact amount.
  Feature flags are keyed by tenant rather than by user, and one that is fully rolled out is removed that week.
  Вес хранится в граммах, а размеры в миллиметрах; перевод в другие единицы делает только клиентское приложение.
  Commit messages are in the imperative and name the package first, as in the history since last September.
  That flaky websocket spec predates us and has its own ticket, so leave it as it is and do not skip it either.
  Legal wants deleted accounts purged within thirty days, including their rows in the analytics replica.
  The public API stays compatible with v2 clients: fields may be added, but none is renamed or made required.
  As datas nos relatórios seguem o fuso de Lisboa, mesmo quando a loja ou o cliente ficam noutro continente.
  Postgres advisory locks are what we settled on for the checkout, since we do not want to operate Redis too.
  Anything that touches tax needs a second reviewer from finance before it is merged, even a renamed variable.
  Our mobile app still sends snake_case fields, and the gateway is the one place where they get translated.
  The storefront bundle stays under 200 kB compressed, measured by the script that the pipeline already runs.
  Le immagini dei prodotti arrivano dal CDN del fornitore e non vanno mai copiate nel nostro spazio di archivio.
  Deploys happen from Monday to Thursday before three in the afternoon, while somebody from support is around.
  Gift cards are a liability rather than revenue, so they post to account 4191 until the day they are redeemed.
  Search results hide items that are out of stock, unless the shopper typed the exact article number for one.
  Zamówienia do paczkomatów ważą najwyżej dwadzieścia pięć kilogramów, a cięższe zawsze jadą zwykłym kurierem.
  If the fraud service times out, the order goes through and is flagged for review the following morning.
  Error pages show a reference that support can look up, with no stack trace and no name of an internal host.
  Migrations are written so that the previous release still runs against them, in case we have to roll back.`
  .trim()
  .split(/\n\s*/);

test("rules survive ten hops between the hosts word for word, and recall reaches the first session", async () => {
  expect(rules.join("").length).toBeGreaterThanOrEqual(3000);
  const user = scratch();
  let delivery = "";
  let stored = { id: "", path: "" };
  for (let hop = 0; hop < 10; hop++) {
    const [from, to] = hop % 2 === 0 ? (["claude", "codex"] as const) : (["codex", "claude"] as const);
    const session = startTranscript(from, { ...user, number: hop, startedAt: new Date() });
    if (delivery) session.user(delivery).say("I have read the handoff.");
    const turns = [
      `Now build part ${hop} of the checkout.`,
      ...rules.slice(3 * hop, 3 * hop + 3),
      "ok, go on",
    ];
    turns.forEach((turn, index) => {
      const path = `src/part-${hop}/file-${index}.ts`;
      user.write(path, `export const hop = ${hop};\n`);
      session.user(turn).edit(path).say(`That is in ${path} now.`);
    });
    session
      .run(`./probe.sh ${hop}`, `the gateway answered from region-${hop}`)
      .run(
        `npm test -- part-${hop}`,
        `FAIL part-${hop}.spec.ts\nAssertionError: expected ${hop} to be 409`,
        1,
      )
      .usageLimit()
      .save();

    delivery = await printed(user, to, { source: session.id });
    const id = /<baton-handoff id="(.*)">/.exec(delivery)?.[1] ?? "";
    stored = { id, path: `${user.home}/.local/state/baton/${id}.md` };
    for (const text of [delivery, readFileSync(stored.path, "utf8")]) {
      expect(text.length).toBeLessThanOrEqual(8000);
      expect(rules.slice(0, 3 * hop + 3).filter((rule) => text.split(`> ${rule}\n`).length !== 2)).toEqual(
        [],
      );
      expect(text).toContain(`expected ${hop} to be 409`);
      expect(text).toContain(`src/part-${hop}/file-4.ts`);
      expect(text).not.toMatch(/^ *(?:\d+\. )?> *(?:\d+\. )?>/m);
    }
  }
  expect(delivery).not.toContain("region-0");
  expect(await recalled(user, stored.id, "region-0")).toContain("the gateway answered from region-0");
});
