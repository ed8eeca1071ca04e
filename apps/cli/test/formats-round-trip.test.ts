import { type Handoff, roles } from "@baton-handoff/core";
import { usualHeadings } from "@baton-handoff/core/internal/model";
import { propertyRuns } from "@baton-handoff/test-support";
import { randomHandoff } from "@baton-handoff/test-support/random-handoff";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { cart, detected, formats, render } from "./all-formats.js";

const handoffs = randomHandoff(roles) as fc.Arbitrary<Handoff>;
const all = Object.entries(formats);

/** A host's own name for a role says no more than the usual one. */
const hostNames = new Set(["goal:task", "done:completed", "other:context"]);

function essence({ sections, ...metadata }: Handoff) {
  const inRoleOrder = roles.flatMap((role) => sections.filter((section) => section.role === role));
  const plain = inRoleOrder.map(({ role, heading, text }) => {
    const lower = heading.toLowerCase();
    const isUsual =
      ["", usualHeadings[role].toLowerCase()].includes(lower) || hostNames.has(`${role}:${lower}`);
    return { role, heading: isUsual ? "" : heading, text };
  });
  return { ...metadata, sections: plain };
}

describe.each(all)("%s", (name, format) => {
  test("gives back any handoff, in a document that is valid and only its own", () => {
    fc.assert(
      fc.property(handoffs, (handoff) => {
        const text = render(format, handoff);
        if (name === "ce" || name === "json") expect(format.parse(text)).toStrictEqual(handoff);
        else expect(essence(format.parse(text))).toStrictEqual(essence(handoff));
        expect(format.validate(text).errors).toEqual([]);
        expect(detected(text)).toEqual([name]);
      }),
      propertyRuns(200),
    );
  });

  test("reads the same after an editor adds a BOM, CRLF and blank lines", () => {
    fc.assert(
      fc.property(handoffs, (handoff) => {
        const text = render(format, handoff);
        const saved = `\uFEFF\n\n${text}\n\n`.replaceAll("\n", "\r\n");
        expect(format.parse(saved)).toEqual(format.parse(text));
        expect(format.validate(saved)).toEqual(format.validate(text));
        expect(detected(saved)).toEqual([name]);
      }),
      propertyRuns(30),
    );
  });

  test("never throws from detect or validate, and parse throws only its own errors", () => {
    const text = render(format, cart);
    const cut = fc.nat(text.length);
    fc.assert(
      fc.property(cut, cut, fc.string(), (from, to, inserted) => {
        const damaged = text.slice(0, from) + inserted + text.slice(to);
        const { errors } = format.validate(damaged);
        detected(damaged);
        try {
          format.parse(damaged);
        } catch (error) {
          expect(error).toMatchObject({ name: "BatonError" });
          expect(errors).not.toEqual([]);
        }
      }),
      propertyRuns(50),
    );
  });
});

test("every ordered pair of formats loses nothing", () => {
  fc.assert(
    fc.property(handoffs, (handoff) => {
      for (const [, first] of all) {
        const between = first.parse(render(first, handoff));
        for (const [, second] of all)
          expect(essence(second.parse(render(second, between)))).toEqual(essence(handoff));
      }
    }),
    propertyRuns(20),
  );
});

test("twenty conversions do not grow a document", () => {
  const route = fc.array(fc.constantFrom(...Object.values(formats)), { minLength: 20, maxLength: 20 });
  fc.assert(
    fc.property(handoffs, route, (handoff, stops) => {
      const converted = stops.reduce((current, format) => format.parse(render(format, current)), handoff);
      expect(JSON.stringify(essence(converted)).length).toBe(JSON.stringify(essence(handoff)).length);
    }),
    propertyRuns(20),
  );
});
