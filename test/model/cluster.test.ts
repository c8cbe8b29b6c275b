import { describe, expect, test } from "vitest";
import { readMetrics } from "../../model/world/metrics.ts";
import { PROMISED_PROPERTIES } from "../../properties/property.ts";
import { start } from "./driver.ts";

const metrics = (run) => readMetrics(run.cluster);

describe("metrics", () => {
  test("are all zero on a healthy partition", () => {
    expect(Object.values(metrics(start().write("a")))).toEqual([0, 0, 0, 0, 0, 0]);
  });

  test("follow the ISR down, and count a leaderless partition only as offline", () => {
    const run = start();
    expect(metrics(run.fail(3))).toMatchObject({ underReplicated: 1, underMinIsr: 0 });
    expect(metrics(run.fail(2))).toMatchObject({ underReplicated: 1, underMinIsr: 1 });
    expect(metrics(run.do("crash", 1)).offline).toBe(0);
    expect(metrics(run.do("fence", 1))).toMatchObject({ underReplicated: 0, underMinIsr: 0, offline: 1 });
  });

  test("count a deposed leader too", () => {
    expect(metrics(start().fail(3).fail(1, "isolate")).underReplicated).toBe(2);
  });

  test("do not miss a replica that is still being added", () => {
    expect(metrics(start({ brokers: 4 }).do("lag", 4).reassign(1, 2, 3, 4).flow()).underReplicated).toBe(0);
  });

  test("count one shrink for each proposal, and none for fencing", () => {
    const lagged = start().do("lag", 2).do("lag", 3).produce("a").shrink(2, 3).do("heal").flow();
    expect(metrics(lagged)).toMatchObject({ isrShrinks: 1, isrExpands: 2 });
    expect(metrics(start().fail(3).restart(3))).toMatchObject({ isrShrinks: 0, isrExpands: 1 });
  });

  test("show no lag until the follower gets an answer", () => {
    const run = start().do("lag", 3).write("a", "b", "c").shrink(3);
    expect(metrics(run).maxLag).toBe(0);
    expect(metrics(run.do("heal", 3).pull(3, { limit: 1 })).maxLag).toBe(2);
  });
});

describe("sizes", () => {
  test("a single replica keeps its log through a crash", () => {
    const run = start({ replicationFactor: 1 }, PROMISED_PROPERTIES).write("a").fail(1).restart(1).write("b");
    expect(run.read(1)).toEqual(["a", "b"]);
    expect(run.do("settle").violation).toBeUndefined();
  });

  test("nine replicas take writes down to min ISR, and all come back", () => {
    const run = start({ replicationFactor: 9, minInsyncReplicas: 5 }, PROMISED_PROPERTIES);
    for (const id of [1, 2, 3, 4]) run.fail(id);
    run.write("a").fail(5).write("b");
    expect([run.results("a"), run.results("b")]).toEqual([["ok"], ["NOT_ENOUGH_REPLICAS"]]);
    for (const id of [1, 2, 3, 4, 5]) run.restart(id);
    expect(run.partition).toMatchObject({ leader: 6, isr: [1, 2, 3, 4, 5, 6, 7, 8, 9] });
    expect(run.hws).toEqual(new Array(9).fill(1));
    expect(run.do("settle").violation).toBeUndefined();
  });
});

describe("a clone", () => {
  const state = ({ execution: { cluster, history, events } }) => ({ ...cluster, nodes: null, history, events });

  function busy() {
    const run = start({}, PROMISED_PROPERTIES).write("a").produce("t", { producer: "transactional" });
    return run
      .produce("i", { producer: "idempotent" })
      .pull(2)
      .do("lag", 3)
      .do("shrink-isr", 1, { followers: [3] });
  }

  function carryOn(run) {
    run.do("produce-timeout", 1).do("end-txn", 1, { outcome: "abort" }).flow().read(1);
    run.do("delete-records", 1, { offset: 1 }).do("lag", 2).do("heal").flow();
    return run.fail(1, "power-loss").write("b").restart(1).do("settle");
  }

  test("leaves the original untouched", () => {
    const original = busy();
    const before = structuredClone(state(original));
    carryOn(original.clone());
    expect(state(original)).toEqual(before);
  });

  test("goes on exactly as the original would", () => {
    expect(state(carryOn(busy().clone()))).toEqual(state(carryOn(busy())));
  });
});
