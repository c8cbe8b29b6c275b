import { expect, test } from "vitest";
import { Execution } from "../../properties/execution.ts";
import { describeLoss, lostRecords } from "../../properties/loss.ts";
import { LossWatch } from "../../properties/loss-watch.ts";
import { Walker, weighMoves } from "../../search/messages/walker.ts";
import { pick, seededRandom } from "../../search/random.ts";
import { completeSettings } from "../../settings/settings.ts";

const start = (settings) =>
  Execution.start(completeSettings({ replicationFactor: 3, ...settings }), { properties: [], anyLoss: false });

test("the watch suspects every record that a scan finds lost, however seldom it is asked", () => {
  const random = seededRandom("loss-watch");
  const budget = { transient: "any", reassign: "any", "power-loss": "any", "disk-loss": "any" };
  const weights = weighMoves(["retries", "deletion"], budget, 1.5);
  let [lost, cleared] = [0, 0];
  for (let run = 0; run < 12; run++) {
    const execution = start({
      acks: pick(random, ["0", "1", "all"]),
      kafka: pick(random, ["0.10", "3.6", "4.2"]),
      uncleanLeaderElection: true,
    });
    const { history } = execution;
    const walker = new Walker(execution, random, budget, weights);
    history.lossWatch = new LossWatch(execution.snapshot);
    for (let step = 0; step < 400; step++) {
      execution.apply(walker.next());
      if (random() > 1 / (1 + (run % 10))) continue;
      const isLost = (index) => describeLoss(execution.snapshot, history, history.acknowledged[index]);
      const scanned = [...history.acknowledged.keys()].filter(isLost);
      const suspects = history.lossWatch.suspects(execution.snapshot, history);
      expect(suspects.filter(isLost).join()).toBe(scanned.join());
      lost += scanned.length;
      cleared += history.acknowledged.length - suspects.length;
    }
  }
  expect(Math.min(lost, cleared)).toBeGreaterThan(300);
});

test("in a long run each acknowledgement is looked at a few times, and a loss of them all is still seen", () => {
  const execution = start({ acks: "1" });
  const { history } = execution;
  let looks = 0;
  history.acknowledged = new Proxy(history.acknowledged, {
    get(all, key) {
      if (/^\d/.test(String(key))) looks++;
      return all[key];
    },
  });
  for (let at = 0; at < 1000; at++) {
    execution.apply({ type: "produce", broker: 1, record: `m${at}` });
    expect(lostRecords(execution.snapshot, history)).toEqual([]);
  }
  expect(looks).toBeLessThan(10_000);
  execution.apply({ type: "power-loss", broker: 1 });
  expect(lostRecords(execution.snapshot, history)).toHaveLength(1000);
});

/** One leader's log, as the watch sees it. Each letter is a record. */
function leading(letters, logStart = 0) {
  const records = [...letters].map(recordOf);
  const broker = { id: 1, leads: true, leaderEpoch: 0, records, leo: records.length, logStart };
  return { metadata: { partition: { leader: 1, leaderEpoch: 0 } }, brokers: [broker] };
}
const recordOf = (letter) => ({ epoch: 0, send: { name: letter } });

test.each([
  ["grows", leading("abcd"), []],
  ["is cut", leading("a"), [1, 2]],
  ["is cut and filled again within one step", leading("axy"), [1, 2]],
  ["is cut and outgrows itself within one step", leading("abxy"), [2]],
  ["starts later, though nobody deleted a record", leading("abc", 2), [0, 1]],
])("when a log that held every acknowledged record %s", (_, next, suspects) => {
  const acknowledged = [..."abc"].map((letter, offset) => ({ stored: { record: recordOf(letter), offset } }));
  const history = { acknowledged, deletions: [] };
  const watch = new LossWatch(leading("abc"));
  expect(watch.suspects(leading("abc"), history)).toEqual([]);
  expect(watch.suspects(next, history)).toEqual(suspects);
});
