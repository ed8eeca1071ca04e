import { expect, test } from "vitest";
import { describeTime } from "../src/system/index.js";

test("a time is local, with as much of its date as tells it apart", () => {
  const now = new Date(2026, 11, 26, 12).getTime();
  const at = (day: number) => describeTime(new Date(2026, 11, day, 14, 5).toISOString(), now);
  expect([at(26), at(28), at(2)]).toEqual(["14:05", "Mon 14:05", "2 Dec 14:05"]);
});
