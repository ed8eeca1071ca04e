import { expect, test } from "vitest";
import { chores, orders } from "./chores.js";
import { conversations } from "./conversations.js";
import { agent, capture, edit, run, user } from "./session.js";

const talk = Object.values(conversations)[0]
  .trim()
  .split(/\n\s*/)
  .filter((turn) => !/«|LOG/.test(turn));

async function lostOrders(startsWork: (turn: string) => boolean) {
  const turns = chores.flatMap((chore, index) => [chore, talk[index] ?? []].flat());
  for (const [index, order] of orders.entries())
    turns.splice(1 + ((index * 37) % (turns.length - 2)), 0, order);
  const { role, text } = await capture(
    turns.flatMap((turn, index) =>
      startsWork(turn)
        ? [user(turn), edit(`src/part-${index % 25}.ts`), run("npm test", 0, "12 passing"), agent("Done.")]
        : [user(turn), agent("Understood.")],
    ),
  );
  expect(text).toContain("Cut to fit");
  return orders.filter((order) => !role("user").includes(order));
}

test("rules that the agent only acknowledged outlast chores that it carried out", async () => {
  expect(await lostOrders((turn) => !orders.includes(turn))).toEqual([]);
});

test("a rule worded as an order stays though all its words are common", async () => {
  const lost = await lostOrders(() => true);
  expect(lost.filter((order) => orders.indexOf(order) < 12)).toEqual([]);
  expect(lost.length).toBeLessThanOrEqual(3);
});
