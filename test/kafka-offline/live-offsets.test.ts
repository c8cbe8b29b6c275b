import { expect, test } from "vitest";
import { pageOf } from "../../report/html/results.ts";
import { annotationsOf, render } from "../../report/render.ts";
import { unwrap } from "../report/unwrap.ts";
import { failure, replay } from "./recorded-cluster.ts";

const STEADY = { leader: 1, epoch: 0, replicas: [1, 2, 3], isr: [1, 2, 3] };

/** busy-0 has HW 10. `ends` are broker 3's log ends in successive reads, and `views` what the leader says of the partition. */
async function busy(ends, views = [STEADY]) {
  const next = (list) => (list.length > 1 ? list.shift() : list[0]);
  const each = (asked, value) => Object.fromEntries(Object.keys(asked).map((id) => [id, value(id)]));
  const offset = (of, id) => (of === "hw" ? 10 : id === "3" ? next(ends) : 12);
  const edits = {
    offsets: (_, { of, asked }) =>
      each(asked, (id) => {
        const found = offset(of, id);
        return found.failure ? found : { "busy-0": found };
      }),
    views: (_, { asked }) => each(asked, () => ({ "busy-0": next(views) })),
  };
  const { offsets, declaration, reads } = await replay("healthy-4.2", edits, { topic: "busy", withOffsets: true });
  return { ...offsets, unread: declaration.unread.map(({ reason }) => reason), reads };
}

test("a recorded cluster passes in one reading: the HW, the leaders' ends, then the followers'", async () => {
  const { offsets, reads } = await replay("healthy-4.2", {}, { withOffsets: true });
  expect([offsets.status, offsets.partitions.length]).toEqual(["pass", 50]);
  expect(new Set(offsets.partitions.flatMap(({ replicas }) => replicas.map(({ lag }) => lag)))).toEqual(new Set([0]));
  const asked = reads
    .filter(({ asked }) => asked)
    .map(({ of, asked }) => [of, [1, 2, 3].filter((id) => asked[id].busy)]);
  expect(asked).toEqual([
    ["hw", [1]],
    ["log-end", [1]],
    ["log-end", [2, 3]],
  ]);
});

test("a broker that is down is not asked, and its lag is unknown", async () => {
  const { offsets, declaration, reads } = await replay("degraded-4.2", {}, { withOffsets: true });
  expect([offsets.status, declaration.unread, reads.filter(({ asked }) => asked?.[4])]).toEqual(["pass", [], []]);
  const lags = offsets.partitions.flatMap(({ replicas }) =>
    replicas.flatMap((one) => (one.broker === 4 ? one.lag : [])),
  );
  expect(new Set(lags)).toEqual(new Set([null]));
});

const SHRUNK = { ...STEADY, isr: [1, 2] };
const ELECTIONS = Array.from({ length: 20 }, (_, epoch) => ({ ...STEADY, epoch }));

test.each([
  ["a log that ends at the HW", [10], undefined, "pass"],
  ["a replica that has left the ISR since the listing", [7], [SHRUNK], "pass"],
  ["a replica that leaves the ISR during the second look", [7], [STEADY, SHRUNK], "pass"],
  ["a replica that left and came back within one look", [7, 7, 12], undefined, "pass"],
  ["an error that passes", ["NOT_LEADER_OR_FOLLOWER", 12], undefined, "pass"],
  ["a leader epoch that never holds still", [7], ELECTIONS, "inconclusive"],
  ["an error that stays", ["KAFKA_STORAGE_ERROR"], undefined, "inconclusive"],
  ["a broker that does not answer", [failure("TimeoutException")], undefined, "inconclusive"],
])("%s is not accused", async (_, ends, views, status) => {
  const found = await busy([...ends], views && [...views]);
  expect([found.status, found.violations, found.unread.length]).toEqual([status, [], status === "pass" ? 0 : 1]);
});

test("a broker that has not answered is not waited for again", async () => {
  const { reads, unread } = await busy([failure("TimeoutException")]);
  expect(reads.filter(({ asked }) => asked?.[3])).toHaveLength(1);
  expect(unread).toEqual(["the offsets on broker 3 could not be read: no answer came in time"]);
});

test("a member of a steady ISR that stays below the HW fails, in every format", async () => {
  const { reads, unread, ...offsets } = await busy([9]);
  expect(offsets.violations).toEqual([{ topic: "busy", partition: 0, broker: 3, hw: 10, leo: 9 }]);
  const result = { command: "check", status: offsets.status, results: [], warnings: [], unread, offsets };
  const same = (text) => text;
  const style = { colors: { bold: same, red: same }, program: "isrcheck" };
  expect(render(result, "text", style).split("\n")).toEqual([
    expect.stringMatching(/^FAIL {2}the HW is past/),
    "",
    "FAIL  Offsets: the HW is past the log end of 1 in-sync replica, whose election would lose committed records",
    "  Below the HW:  busy-0 has HW 10, but broker 3 is in its ISR and ends at 9",
    "  Lag:           broker 3: behind in 1 partition, most by 3 in busy-0",
  ]);
  expect(unwrap(render(result, "text", { ...style, verbose: true }))).toContain(
    "broker 2 LEO 12, lag 0; broker 3 LEO 9, lag 3",
  );
  expect(render(result, "junit", style)).toContain("<failure");
  const others = [
    render(result, "markdown", style),
    render(result, "junit", style),
    JSON.stringify(pageOf(result, "isrcheck").cards),
  ];
  for (const text of [...others, annotationsOf(result)[0].message]) expect(text).toContain("its ISR and ends at 9");
});
