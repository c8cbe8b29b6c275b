import { describe, expect, test } from "vitest";
import { lowWatermark } from "../../model/broker/deletion.ts";
import { start } from "./driver.ts";

/** Starts a broker as far as opening its logs, before it has fetched anything. */
const reopen = (run, id) => run.do("start", id).do("fence", id).do("register", id);

describe("what survives", () => {
  /** `a` is flushed, `b` is in the HW checkpoint too, and `c` is only committed. */
  const written = () => start().write("a").do("flush", 3).write("b").do("checkpoint-hw", 3).write("c");

  test.each([
    ["stop", {}, ["a", "b", "c"], 3, true],
    ["crash", {}, ["a", "b", "c"], 2, false],
    ["power-loss", {}, ["a"], 1, false],
    ["power-loss", { keep: 1 }, ["a", "b"], 2, false],
    ["disk-loss", {}, [], 0, false],
  ])("%s %j leaves %j with high watermark %i", (fault, fields, names, hw, cleanShutdown) => {
    const run = written().do(fault, 3, fields);
    run
      .do(fault === "stop" ? "exit" : "fence", 3)
      .do("start", 3)
      .do("register", 3);
    expect([run.names(3), run.log(3).hw]).toEqual([names, hw]);
    expect(run.seen("registered")).toMatchObject([{ cleanShutdown }]);
  });

  test("an acknowledged record is on no disk yet", () => {
    const run = start().write("a").do("power-loss", 1).do("power-loss", 2).do("power-loss", 3);
    expect([run.results("a"), ...[1, 2, 3].map((id) => run.names(id))]).toEqual([["ok"], [], [], []]);
  });

  test.each([1, 2])("flush.messages syncs broker %i each time enough have gathered", (id) => {
    expect(start({ flushMessages: 2 }).write("a", "b", "c").do("power-loss", id).names(id)).toEqual(["a", "b"]);
  });

  test("epochs beyond the recovered log are dropped", () => {
    const run = start().write("a").do("flush", 3).fail(1).write("b").do("power-loss", 3);
    expect(reopen(run, 3).log(3).epochs).toEqual([{ epoch: 0, startOffset: 0 }]);
  });

  test.each([
    ["a power loss while it is down", true, (run) => run.do("power-loss", 3)],
    ["a new disk", false, (run) => run.do("disk-loss", 3)],
    ["a crash before it has opened its logs", true, (run) => run.do("start", 3).do("crash", 3)],
    ["a crash while it starts", false, (run) => run.do("start", 3).do("load-metadata", 3).do("crash", 3)],
  ])("after %s, a stopped broker counts as clean: %s", (_, cleanShutdown, fault) => {
    expect(fault(start().do("stop", 3).flow()).restart(3).seen("registered")).toMatchObject([{ cleanShutdown }]);
  });

  test("a destroyed rack takes its brokers for good", () => {
    const run = start({ racks: ["x", "y", "x"] }).do("destroy-rack", 1);
    expect(run.cluster.brokers.map((broker) => broker.status)).toEqual(["destroyed", "running", "destroyed"]);
    expect(run.can("start", 3)).toBe(false);
  });
});

describe("deletion", () => {
  const starts = (run) => run.cluster.brokers.map(({ log }) => log.logStart);
  const low = (run, id = 1) => lowWatermark(run.broker(id));
  const written = () => start().write("a", "b").produce("c");

  test("reaches followers through their fetches", () => {
    const run = written().do("delete-records", 1, { offset: 1 });
    expect([starts(run), low(run)]).toEqual([[1, 0, 0], 0]);
    expect([starts(run.flow()), low(run), run.read(1)]).toEqual([[1, 1, 1], 1, ["b", "c"]]);
  });

  test("up to -1 means up to the high watermark", () => {
    expect(written().do("delete-records", 1, { offset: -1 }).names(1)).toEqual(["c"]);
  });

  test.each([
    [1, 3, "OFFSET_OUT_OF_RANGE"],
    [1, -2, "OFFSET_OUT_OF_RANGE"],
    [2, 1, "NOT_LEADER_OR_FOLLOWER"],
  ])("at broker %i up to %i is refused with %s", (id, offset, error) => {
    const run = written().do("delete-records", id, { offset });
    expect([run.seen("delete-refused")[0].error, starts(run)]).toEqual([error, [0, 0, 0]]);
  });

  test("is undone by a crash before the checkpoint", () => {
    const run = written().do("delete-records", 1, { offset: 2 });
    expect(reopen(run.clone().do("crash", 1), 1).names(1)).toEqual(["a", "b", "c"]);
    expect(reopen(run.do("checkpoint-log-start", 1).do("crash", 1), 1).names(1)).toEqual(["c"]);
  });

  test("by retention is each replica's own, is for good, and stops at the high watermark", () => {
    const run = written();
    expect(run.can("retention", 1, { offset: 3 })).toBe(false);
    expect(starts(run.do("retention", 2, { offset: 2 }).flow())).toEqual([0, 2, 0]);
    expect(reopen(run.do("crash", 2), 2).names(2)).toEqual(["c"]);
  });

  test("the low watermark waits for a replica outside the ISR, but not for a fenced one", () => {
    const run = start().do("lag", 3).write("a").shrink(3).do("delete-records", 1, { offset: 1 }).flow();
    expect(low(run)).toBe(0);
    expect(low(run.fail(3))).toBe(1);
  });

  test("the low watermark is unknown until all have fetched from a new leader", () => {
    const run = start().do("crash", 1).do("fence", 1).do("metadata", 2);
    expect(low(run, 2)).toBe(-1);
    expect(low(run.flow(), 2)).toBe(0);
  });
});
