import { expect, test } from "vitest";
import { parseScenario } from "../../scenario/parse.ts";
import { OperatorSearch } from "../../search/operations/complete.ts";
import { enumerate } from "../../search/operations/exhaustive.ts";
import { parseBudget, totalFaults } from "../../settings/budget.ts";

/** The bounds let the enumeration spend the whole budget, so both searches answer one question. */
async function searchBoth(config, survive, writes = 2) {
  const { settings } = parseScenario(`config ${config}`, "grid");
  const budget = parseBudget("survive", survive);
  const concrete = await enumerate(settings, budget, { writes, faults: totalFaults(budget), states: 100_000 }, {});
  const keyed = new OperatorSearch(settings).findLoss(budget);
  expect([concrete.complete, keyed.complete]).toEqual([true, true]);
  return { concrete, keyed };
}

const TOPICS = ["rf=2 min-isr=1", "rf=2 min-isr=2", "rf=2 min-isr=2 unclean=true", "rf=2 acks=1"];
const BUDGETS = ["stop=1", "crash=1,destroy=1", "lag=1,power-loss=1", "stop=1,elect=1"];

// In 0.10.2 a follower that is cut from the controller leaves and joins the ISR for ever, which is slow to enumerate.
test.each([
  ["kafka=0.10.2 unclean=false", BUDGETS],
  ["kafka=4.4", [...BUDGETS, "partition=1", "disk-loss=1"]],
])("merging states by their key changes no verdict with %s", async (release, budgets) => {
  const verdicts = new Set();
  for (const topic of TOPICS) {
    for (const budget of budgets) {
      const { concrete, keyed } = await searchBoth(`${release} ${topic}`, budget);
      expect(keyed.found !== undefined, `${topic} ${budget}`).toBe(concrete.loss !== undefined);
      verdicts.add(concrete.loss !== undefined);
    }
  }
  expect(verdicts.size).toBe(2);
});

test.each([
  ["kafka=4.4 rf=3 min-isr=2", "stop=1,destroy=1", 1220, 7],
  ["kafka=4.4 rf=3 min-isr=2", "lag=1,power-loss=1", 1059, 9],
  ["kafka=0.10.2 rf=3 min-isr=2 unclean=false", "lag=1,stop=1", 1340, 34],
])("%s survives %s in %i concrete states and %i keys", async (config, budget, states, keys) => {
  const { concrete, keyed } = await searchBoth(config, budget);
  expect([concrete.loss, keyed.found]).toEqual([undefined, undefined]);
  expect([concrete.states, keyed.states]).toEqual([states, keys]);
});

test.each([
  ["rf=2 min-isr=2", "controller-crash=1,destroy=1", false],
  // Killing a combined voter takes its broker out of the ISR, which a dedicated one cannot.
  ["rf=2 min-isr=1 controllers=@2,b,c", "controller-crash=1,destroy=1", true],
  ["rf=2 min-isr=1 controllers=a", "controller-crash=1,destroy=1", false],
  // The next controller elects a follower that missed the write.
  ["rf=2 acks=1 controllers=@1,b,c", "controller-crash=1", true],
  ["rf=2 acks=1 controllers=a,b,c", "controller-crash=1", false],
])("with a quorum that can fail, both searches agree on %s with %s", async (config, budget, loses) => {
  const { concrete, keyed } = await searchBoth(config, budget, 1);
  expect([concrete.loss !== undefined, keyed.found !== undefined]).toEqual([loses, loses]);
});

test.each([
  ["rf=3 min-isr=2 acks=1", "elect=1", 2],
  ["rf=3 min-isr=2 acks=0", "elect=any", 2],
  ["rf=3 min-isr=2 kafka=0.10.2 unclean=true", "elect=2,lag=1,partition=1", 3],
  ["rf=3 min-isr=2 racks=a,b,b", "lag=1,destroy-rack=1", 2],
  ["rf=3 acks=1 controllers=@3,b,c", "controller-crash=1", 3],
  ["replicas=9,1,7 acks=1 controllers=@7,b,c", "controller-crash=1", 7],
])("%s loses a write to %s only if an earlier restart left broker %i leading", (config, survive, leader) => {
  const [budget, { settings }] = [parseBudget("survive", survive), parseScenario(`config ${config}`, "grid")];
  expect(new OperatorSearch(settings).findLoss(budget).found.settings.leader).toBe(leader);
  const preferred = settings.replicas?.[0] ?? 1;
  expect(new OperatorSearch({ ...settings, leader: preferred }).findLoss(budget).found).toBeUndefined();
});

test("no verdict depends on which replica leads at the start", () => {
  const verdicts = new Set();
  for (const topic of ["min-isr=2 racks=a,b,b", "min-isr=1 racks=a,b,c unclean=true", "acks=1 controllers=@2,b,c"])
    for (const survive of ["elect=1,lag=1", "lag=1,destroy-rack=1", "crash=2,lag=1", "controller-crash=1,destroy=1"]) {
      const [budget, { settings }] = [parseBudget("survive", survive), parseScenario(`config rf=3 ${topic}`, "grid")];
      if (!settings.racks && budget["destroy-rack"]) continue;
      const loses = (leader) => new OperatorSearch({ ...settings, leader }).findLoss(budget).found !== undefined;
      expect(loses(undefined), `${topic} ${survive}`).toBe([1, 2, 3].some(loses));
      verdicts.add(loses(undefined));
    }
  expect(verdicts.size).toBe(2);
});
