import { describe, expect, test } from "vitest";
import { checkConfiguration } from "../../commands/check/check.ts";
import { OperatorSearch } from "../../search/operations/complete.ts";
import { DEFAULT_BOUNDS, enumerate } from "../../search/operations/exhaustive.ts";
import { countFaults, parseBudget } from "../../settings/budget.ts";
import { completeSettings } from "../../settings/settings.ts";

const USUAL = { replicationFactor: 3, minInsyncReplicas: 2 };

function topic(name, settings, more) {
  return {
    cluster: null,
    client: null,
    topic: name,
    settings: {},
    model: completeSettings({ ...USUAL, ...settings }),
    unknown: [],
    ...more,
  };
}

async function judge(topics, { policy, ...options } = {}) {
  return (await checkConfiguration({ topics, warnings: [] }, { runs: 40, ...options }, policy)).results;
}

test("equal topics share a verdict, and the worst comes first", async () => {
  const results = await judge([
    topic("a"),
    topic("blocked", { minInsyncReplicas: 3 }),
    topic("thin", { minInsyncReplicas: 1 }),
    topic("b"),
    topic("repeating", { idempotence: false }),
    topic("hasty", { acks: "1" }),
  ]);
  expect(results.map(({ topics }) => topics)).toEqual([["hasty"], ["thin"], ["blocked"], ["a", "b"], ["repeating"]]);
});

test("the usual settings pass, and still show their weakness", async () => {
  const [{ status, margin, fix }] = await judge([topic("a", { elr: false })]);
  expect([status, fix]).toEqual(["pass", null]);
  const eachWay = (count, harsh) => ["stop", "lag", "crash", "partition"].map((kind) => ({ [kind]: count, ...harsh }));
  expect(margin).toEqual({
    loss: [...eachWay(2, { "power-loss": 1 }), ...eachWay(2, { "disk-loss": 1 }), ...eachWay(1, { destroy: 2 })],
    stranded: [{ stop: 2, destroy: 1 }],
    brokersDown: 1,
    rackDown: null,
  });
});

test.each([
  [{ acks: "1" }, {}, { acks: "all" }],
  [{ minInsyncReplicas: 3 }, {}, { "min.insync.replicas": "2" }],
  [{ replicationFactor: 1, minInsyncReplicas: 1 }, {}, { "replication.factor": "3", "min.insync.replicas": "2" }],
  [{}, { writableWith: 2 }, { "replication.factor": "4" }],
  [{ racks: ["a", "a", "b"] }, { writableWith: "rack" }, { "replication.factor": "4" }],
  [{ racks: ["a", "a", "a"] }, { writableWith: "rack" }, { racks: "3" }],
  [{ elr: false }, { survive: { stop: "any", "power-loss": 1 } }, { elr: "on" }],
])("%j under %j is fixed by %j, at a stated cost", async (settings, options, changes) => {
  const [{ fix }] = await judge([topic("a", settings)], options);
  expect(fix.changes).toEqual(changes);
  expect(fix.costs).toHaveLength(Object.keys(changes).length);
});

test("a fix that adds a replica names the racks that it was rechecked with", async () => {
  const [{ fix }] = await judge([topic("a", { racks: ["a", "a", "b"] })], { writableWith: "rack", runs: 2 });
  expect(fix.costs[0]).toContain("with replicas in racks a,b,a,b");
});

test.each([
  [null, "inconclusive"],
  [["a", "b", "c"], "pass"],
  [["a", "a", "a"], "fail"],
])("surviving a destroyed rack with racks %j is %s", async (racks, status) => {
  const [{ durability }] = await judge([topic("a", { racks })], { survive: { "destroy-rack": 1 }, runs: 10 });
  expect(durability.status).toBe(status);
});

test("an unknown value makes a verdict inconclusive only where it would decide it", async () => {
  const unknown = ["min.insync.replicas", "unclean.leader.election.enable"];
  const [single, triple] = await judge([
    topic("three", { minInsyncReplicas: 1 }, { unknown }),
    topic("one", { replicationFactor: 1 }, { unknown }),
  ]);
  expect([single.topics, single.durability.status, single.availability.status]).toEqual([["one"], "fail", "fail"]);
  expect([triple.status, triple.margin, triple.fix]).toEqual(["inconclusive", null, null]);
  expect(triple.durability.reason).toContain(
    "--assume min.insync.replicas=VALUE --assume unclean.leader.election.enable=VALUE",
  );
  expect(triple.availability.reason).not.toContain("unclean");
});

test("a verdict names the assumed value that it hangs on", async () => {
  const assumed = (value) => ({ value, origin: { kind: "default" } });
  const [{ durability, availability }] = await judge([
    topic("a", {}, { settings: { acks: assumed("all"), elr: assumed(true) } }),
  ]);
  expect([durability.hangsOn, availability.hangsOn]).toEqual([["acks"], []]);
});

test("brokers that are controllers too cannot outlast their quorum", async () => {
  const [{ availability, margin }] = await judge(
    [topic("a", { replicationFactor: 4 }, { quorum: { voters: Array(3).fill({ rack: null, isBroker: true }) } })],
    { writableWith: 2 },
  );
  expect([availability.status, availability.message, margin.brokersDown]).toEqual([
    "fail",
    expect.stringContaining("2 of 3 down"),
    1,
  ]);
});

test("on ephemeral storage, restarts lose data", async () => {
  const [{ durability }] = await judge([topic("a", {}, { ephemeral: true })]);
  expect(durability.faults["disk-loss"]).toBeGreaterThan(0);
});

test("an exhaustive pass reports its states, and one that runs out of them is inconclusive", async () => {
  const [complete] = await judge([topic("a")], { exhaustive: { faults: 1 } });
  expect(complete.durability).toMatchObject({ status: "pass", method: "exhaustive", bounds: { writes: 1, faults: 1 } });
  expect(complete.durability.states).toBeGreaterThan(100);
  const [cut] = await judge([topic("a")], { exhaustive: { faults: 1, states: 50 } });
  expect(cut.status).toBe("inconclusive");
});

test("enumeration finds the last replica standing at three faults, and proves that two are too few", async () => {
  const search = (faults) =>
    enumerate(
      completeSettings({ ...USUAL, elr: false }),
      { stop: "any", "power-loss": 1 },
      { ...DEFAULT_BOUNDS, faults },
      {},
    );
  expect(await search(2)).toMatchObject({ complete: true, loss: undefined });
  expect(countFaults((await search(3)).loss.operations)).toEqual({ stop: 2, "power-loss": 1 });
});

test.each([
  ["a,a,a", { "destroy-rack": 1 }],
  ["a,a,b", { stop: 1, "destroy-rack": 1 }],
  ["a,b,c", { stop: 1, "destroy-rack": 2 }],
])("with racks %s, the margin has %j", async (racks, faults) => {
  const [{ margin }] = await judge([topic("a", { racks: racks.split(",") })], { runs: 2 });
  expect(margin.loss).toContainEqual(faults);
});

describe("textbook losses fail, whatever the seed", () => {
  test.each([
    [{ replicationFactor: 3, minInsyncReplicas: 1, kafka: "4.2" }, "lag=any,destroy=1", { lag: 2, destroy: 1 }],
    [{ replicationFactor: 3, minInsyncReplicas: 2, kafka: "4.2" }, "lag=any,power-loss=2", { lag: 1, "power-loss": 2 }],
    [{ replicationFactor: 3, minInsyncReplicas: 2, kafka: "3.9" }, "lag=2,disk-loss=1", { lag: 2, "disk-loss": 1 }],
    [
      { replicationFactor: 4, minInsyncReplicas: 1, kafka: "4.4" },
      "partition=3,power-loss=1",
      { partition: 3, "power-loss": 1 },
    ],
    [
      { replicationFactor: 4, minInsyncReplicas: 2, kafka: "4.2", racks: [..."aabb"] },
      "lag=any,destroy-rack=1",
      { lag: 2, "destroy-rack": 1 },
    ],
  ])("%j with %s", (settings, survive, faults) => {
    const { found } = new OperatorSearch(completeSettings(settings)).findLoss(parseBudget("survive", survive));
    expect(countFaults(found.operations)).toEqual(faults);
  });

  test("and a search that runs out of states says so", () => {
    const search = new OperatorSearch(completeSettings({ replicationFactor: 3, minInsyncReplicas: 2 }), {
      maxStates: 20,
    });
    expect(search.findLoss({ transient: "any", destroy: 1 })).toMatchObject({ complete: false, found: undefined });
  });
});
