import { describe, expect, test } from "vitest";
import { append, emptyLog, lastStableOffset } from "../../model/log/log.ts";
import { checkSequence } from "../../model/log/producer-state.ts";
import { plainSend } from "../../model/log/records.ts";
import { start } from "./driver.ts";

const IDEMPOTENT = { producer: "idempotent" };
const TRANSACTIONAL = { producer: "transactional" };

describe("idempotence", () => {
  test("a retry appends nothing, and still waits for the first copy to commit", () => {
    const run = start().produce("a", IDEMPOTENT).do("produce-timeout", 1).do("retry", 1, { record: "a" });
    expect([run.names(1), run.can("produce-response", 1)]).toEqual([["a"], false]);
    expect(run.flow().results("a")).toEqual(["REQUEST_TIMED_OUT", "ok"]);
  });

  test("a new leader recognises a batch that it replicated", () => {
    const run = start().produce("a", IDEMPOTENT).pull(2).fail(1).do("retry", 2, { record: "a" }).flow();
    expect([run.names(2), run.results("a")]).toEqual([["a"], ["NETWORK_EXCEPTION", "ok"]]);
    expect(run.seen("deduplicated")).toHaveLength(1);
  });

  test("a truncated batch is forgotten, and its retry is appended afresh", () => {
    const run = start().produce("a", IDEMPOTENT).fail(1).restart(1).do("elect").flow();
    expect(run.names(1)).toEqual([]);
    expect(run.do("retry", 1, { record: "a" }).flow().read(1)).toEqual(["a"]);
  });

  test("the producer has one request in flight", () => {
    const run = start().produce("a", IDEMPOTENT);
    const next = { record: "b", ...IDEMPOTENT };
    expect([run.can("produce", 1, next), run.flow().can("produce", 1, next)]).toEqual([false, true]);
  });

  const send = (producerEpoch, sequence) => ({ ...plainSend("", "all"), producerEpoch, sequence });
  const OUT_OF_ORDER = { kind: "refuse", error: "OUT_OF_ORDER_SEQUENCE_NUMBER" };

  test.each([
    ["the next sequence is appended", 1, 6, { kind: "append" }],
    ["the fifth batch back is a duplicate", 1, 1, { kind: "duplicate", offset: 1 }],
    ["the sixth batch back is out of order", 1, 0, OUT_OF_ORDER],
    ["a gap is out of order", 1, 7, OUT_OF_ORDER],
    ["an older epoch is fenced", 0, 5, { kind: "refuse", error: "INVALID_PRODUCER_EPOCH" }],
    ["a newer epoch starts at 0", 2, 0, { kind: "append" }],
    ["a newer epoch cannot carry on counting", 2, 6, OUT_OF_ORDER],
  ])("%s", (_, epoch, sequence, expected) => {
    const log = emptyLog();
    for (let id = 0; id < 6; id++) append(log, { id, epoch: 0, send: send(1, id) }, null);
    expect(checkSequence(log, send(epoch, sequence), start().cluster.rules)).toEqual(expected);
  });

  test("a batch of several records is appended whole, and its retry is recognised whole", () => {
    const run = start().do("send", 1, { record: "a", size: 3 }).do("produce-request", 1).flow();
    run.do("request-timeout", 1).do("resend", 1).do("produce-request", 1).flow().do("produce-answer", 1);
    expect([run.read(1), run.names(2)]).toEqual(Array(2).fill(["a", "a.2", "a.3"]));
    expect([run.seen("deduplicated").length > 0, run.seen("batch").at(-1).state]).toEqual([true, "acknowledged"]);
  });

  test("the retry of a record that has been deleted is still a duplicate", () => {
    const run = start().do("send", 1, { record: "a" }).do("produce-request", 1).flow().do("request-timeout", 1);
    run.do("delete-records", 1, { offset: 1 }).flow().do("resend", 1).do("produce-request", 1).flow();
    expect([run.names(1), run.seen("deduplicated").length]).toEqual([[], 1]);
    expect(run.do("produce-answer", 1).seen("batch").at(-1).state).toBe("acknowledged");
  });

  test("an unknown producer may start anywhere", () => {
    expect(checkSequence(emptyLog(), send(3, 9), start().cluster.rules)).toEqual({ kind: "append" });
  });
});

describe("transactions", () => {
  const open = () => start().write("a").produce("t", TRANSACTIONAL).write("b");

  test("an open one holds back read_committed, later plain records included", () => {
    const run = open();
    expect([lastStableOffset(run.log(1), run.cluster.rules), run.read(1, "read_committed")]).toEqual([1, ["a"]]);
    expect(run.read(1)).toEqual(["a", "t", "b"]);
  });

  test.each([
    ["commit", ["a", "t", "b"]],
    ["abort", ["a", "b"]],
  ])("a %s marker takes an offset, and counts once it is below the high watermark", (outcome, visible) => {
    const run = open().do("end-txn", 1, { outcome });
    expect(run.read(1, "read_committed")).toEqual(["a"]);
    expect([run.flow().log(1).hw, run.read(1, "read_committed")]).toEqual([4, visible]);
    expect([run.read(3, "read_committed"), run.read(1)]).toEqual([visible, ["a", "t", "b"]]);
  });

  test("a marker is refused below min ISR", () => {
    const run = open().fail(3).fail(2).do("end-txn", 1, { outcome: "commit" });
    expect(run.results("<commit>")).toEqual(["NOT_ENOUGH_REPLICAS"]);
    expect(run.can("end-txn", 1, { outcome: "abort" })).toBe(false);
  });

  test("truncating the marker opens the transaction again", () => {
    const run = open().do("end-txn", 1, { outcome: "commit" }).fail(1).write("c", "d").restart(1);
    expect([run.log(1).hw, run.read(1, "read_committed")]).toEqual([5, ["a"]]);
  });

  test("the last stable offset is never below the log start", () => {
    const run = open().do("delete-records", 1, { offset: 2 });
    expect(lastStableOffset(run.log(1), run.cluster.rules)).toBe(2);
  });
});
