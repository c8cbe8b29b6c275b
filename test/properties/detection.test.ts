import { describe, expect, test } from "vitest";
import { NOBODY, only, setOf } from "../../model/broker-set.ts";
import { controllerView } from "../../model/index.ts";
import { PROMISED_PROPERTIES } from "../../properties/property.ts";
import { start } from "../model/driver.ts";

/** Properties are checked after a step, so a corrupted state needs one that changes nothing else. */
const look = (run) => run.do("list-offsets", run.partition.leader);

function corruptMetadata(run, partition, image = {}) {
  const old = controllerView(run.cluster);
  const metadata = { ...old, ...image, offset: old.offset + 1, partition: { ...old.partition, ...partition } };
  Object.assign(run.cluster.controller, { metadata }).log.push(metadata);
  return run.do("lag", 3);
}

/** The controller admits broker 3, while the leader commits `b` with broker 2 alone if it does not wait. */
function commitDuringExpansion(run) {
  run.do("lag", 3).write("a").shrink(3).flow().do("heal", 3).pull(3).advance(3).do("grace-end", 1, { follower: 3 });
  return run.do("alter-partition", 1).produce("b").pull(2).advance(2);
}

const outliveIsr = (run) => run.fail(3).write("a").fail(2).fail(1).restart(3);
const writeAlone = (run) => run.fail(3).fail(2).write("a");

describe("without a safeguard", () => {
  const CASES = [
    ["acked-writes-survive", "clean-election", outliveIsr, { record: "a", broker: 3 }],
    ["leader-complete", "clean-election", outliveIsr, { record: "a", broker: 3 }],
    ["min-isr-enforced", "min-isr-check", writeAlone, { record: "a", broker: 1 }],
    ["hw-within-isr", "maximal-isr", commitDuringExpansion, { record: "b", broker: 3 }],
    ["candidates-complete", "maximal-isr", commitDuringExpansion, { record: "b", broker: 3 }],
    [
      "candidates-complete",
      "strict-min-isr",
      (run) => run.fail(3).fail(2).produce("a", { acks: "1" }),
      { message: "Broker 2 is in the ELR, but lacks a, committed at offset 0." },
    ],
    [
      "offsets-monotonic",
      "offset-not-available",
      (run) => look(look(run.produce("a").pull(2).pull(3).advance(2).advance(3)).do("stop", 1).do("metadata", 2)),
      { message: "Broker 2 gave 0 as the latest offset, after clients were told 1." },
    ],
    [
      "no-duplicates",
      "deduplication",
      (run) => run.produce("a", { producer: "idempotent" }).do("produce-timeout", 1).do("retry", 1, { record: "a" }),
      { message: "Broker 1 appended a at offset 1 again, after offset 0." },
    ],
    [
      "isr-well-formed",
      "isr-eligibility",
      (run) => run.do("cut", 3, { peer: 0 }).do("fence", 3).flow(),
      { message: "Broker 3 is in the ISR while fenced or shutting down." },
    ],
  ];

  test.each(CASES)("%s fails without %s, and holds with it", (property, safeguard, story, evidence) => {
    const { violation } = story(start({ without: [safeguard] }, [property]));
    expect(violation).toMatchObject({ property, permitted: false, ...evidence });
    expect(story(start({}, PROMISED_PROPERTIES)).violation).toBeUndefined();
  });

  test("acked-copies fails when the leader alone acknowledges", () => {
    const { violation } = writeAlone(start({ kafka: "3.6", without: ["min-isr-check"] }, ["acked-copies"]));
    expect(violation.message).toBe("a was acknowledged with acks=all when only {1} had it; min ISR is 2.");
  });

  test("logs-agree and reads-stable fail once a wrong leader reuses an offset", () => {
    const story = (property) => {
      const run = start({ without: ["clean-election"], minInsyncReplicas: 1 }, [property])
        .fail(3)
        .write("a");
      run.read(1);
      run.fail(2).fail(1).restart(3).write("b").read(3);
      return run.violation;
    };
    expect(story("logs-agree").message).toBe("At offset 0, broker 1 has a and broker 3 has b.");
    expect(story("reads-stable").message).toBe("A consumer read b at offset 0, where a was read before.");
  });
});

describe("in a corrupted state", () => {
  test("reads-stable sees a follower hand out an uncommitted record", () => {
    const run = start({}, ["reads-stable"]).produce("a").pull(2);
    run.log(2).hw = 1;
    run.read(2);
    expect(run.violation.message).toBe("A consumer read a at offset 0, which is not committed.");
  });

  test.each([
    [{ hw: 2 }, "Broker 2 has log start 0, LSO 2, HW 2 and LEO 1."],
    [{ logStart: 1, hw: 0 }, "Broker 2 has log start 1, LSO 0, HW 0 and LEO 1."],
  ])("offsets-ordered sees %j", (offsets, message) => {
    const run = start({}, ["offsets-ordered"]).write("a");
    Object.assign(run.log(2), offsets);
    expect(look(run).violation).toMatchObject({ property: "offsets-ordered", message });
  });

  test.each([
    ["is still open", (run) => run],
    ["was aborted", (run) => run.do("end-txn", 1, { outcome: "abort" })],
  ])("txn-isolation sees a record whose transaction %s", (state, end) => {
    const run = end(start({}, ["txn-isolation"]).produce("t", { producer: "transactional" })).flow();
    run.log(1).transactions.length = 0;
    run.log(1).firstUnstable = Infinity;
    run.read(1, "read_committed");
    expect(run.violation.message).toBe(`A read_committed consumer read t, whose transaction ${state}.`);
  });

  test("min-isr-enforced sees a refusal that was not called for", () => {
    const run = start({ replicationFactor: 1 }, ["min-isr-enforced"]);
    run.broker(1).rules = { ...run.cluster.rules, minIsrCapped: false };
    expect(run.produce("a").violation.message).toBe("Broker 1 refused a (acks=all) with ISR {1} and min ISR 1.");
  });

  test.each([
    [{ leader: 2 }, /two leaders/],
    [{ isr: setOf([2, 3]) }, /Leader 1 is not in the ISR/],
    [{ assigned: setOf([1, 2]) }, /not a replica/],
    [{ elr: only(2) }, /both the ISR and the ELR/],
    [{ isr: setOf([1, 2]) }, /within one partition epoch/],
  ])("isr-well-formed sees the controller write %j", (partition, message) => {
    expect(corruptMetadata(start({}, ["isr-well-formed"]), partition).violation.message).toMatch(message);
  });

  test("isr-well-formed sees a leader outside its own ISR", () => {
    const run = start({}, ["isr-well-formed"]);
    run.broker(1).leadership.isr = NOBODY;
    expect(look(run).violation).toMatchObject({ property: "isr-well-formed", broker: 1 });
  });

  test("converges sees a follower that never fetches again", () => {
    const run = start({}, ["converges"]).produce("a");
    run.broker(3).fetcher = undefined;
    expect(run.do("settle").violation.message).toBe("Broker 3 stays at log end 0, while leader 1 is at 1.");
  });

  test("converges sees an ISR change that stays pending", () => {
    const run = start({}, ["converges"])
      .do("lag", 3)
      .produce("a")
      .do("shrink-isr", 1, { followers: [3] });
    run.cluster.links[0].alterPartition = undefined;
    expect(run.do("settle").violation.message).toBe("Leader 1 never settles on the controller's ISR {1,2,3}.");
  });

  test("converges sees a partition left leaderless for no reason", () => {
    const run = corruptMetadata(start({}, ["converges"]), { leader: -1, leaderEpoch: 1, partitionEpoch: 1 });
    expect(run.do("settle").violation.message).toBe("Nobody leads, though {1,2,3} could.");
  });
});

describe("with too many brokers down", () => {
  test.each([
    ["all", [3, 2], /refused with NOT_ENOUGH_REPLICAS/],
    ["1", [3, 2], /consumers cannot read it/],
    ["all", [3, 2, 1], /no leader/],
  ])("acks=%s without brokers %j is not writable, which breaks no promise", (acks, down, message) => {
    const settle = (properties) =>
      down.reduce((run, id) => run.do("crash", id), start({ acks }, properties)).do("settle");
    expect(settle(["writable"]).violation).toMatchObject({ permitted: true, message: expect.stringMatching(message) });
    expect(settle(PROMISED_PROPERTIES).violation).toBeUndefined();
  });

  test("one of three is not too many", () => {
    expect(start({}, ["writable"]).do("crash", 1).do("settle").violation).toBeUndefined();
  });
});

describe("a leader whose log restarted above a deletion", () => {
  const send = (run, record) => run.produce(record, { producer: "idempotent" }).flow();

  /** Broker 2 takes over knowing nothing of `a` and `b`, and a copy of `a` may still arrive. */
  function takeOver() {
    const run = start({ replicationFactor: 2, minInsyncReplicas: 1 }, PROMISED_PROPERTIES);
    run
      .produce("a", { producer: "idempotent" })
      .do("produce-timeout", 1)
      .fail(2)
      .do("retry", 1, { record: "a" })
      .flow();
    return send(run, "b").do("retention", 1, { offset: 2 }).restart(2).fail(1);
  }

  test("may refuse the newest send after taking an old copy", () => {
    const run = send(takeOver().do("retry", 2, { record: "a" }).flow(), "c");
    expect(run.results("c")).toEqual(["OUT_OF_ORDER_SEQUENCE_NUMBER"]);
    expect(run.violation).toBeUndefined();
  });

  test("may not refuse it otherwise", () => {
    const run = send(takeOver(), "c");
    expect(run.seen("log-restarted")).toHaveLength(1);
    run.cluster.clients.nextSequence++;
    expect(run.produce("d", { producer: "idempotent" }).violation).toMatchObject({
      property: "no-duplicates",
      record: "d",
    });
  });
});
