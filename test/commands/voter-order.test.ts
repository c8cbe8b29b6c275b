// One cluster gets one verdict, in whichever order its brokers, voters and partitions are given.

import { expect, test } from "vitest";
import { scratch } from "../cli/isrcheck.ts";
import { applyFixes, optionsOf } from "../config/apply-fix.ts";
import { built, gate } from "../config/gate.ts";
import { folder } from "../config/helpers.ts";
import { writeListing } from "./listing.ts";

const { matrix } = built("commands/matrix");

const flagsOf = (words) =>
  Object.fromEntries(
    words.flatMap((word, at) =>
      at % 2 ? [] : [[word.slice(2).replace(/-./, ([, c]) => c.toUpperCase()), words[at + 1]]],
    ),
  );
const parse = (text) => flagsOf(`--survive none ${text}`.split(" "));
const check = (flags, paths = []) => gate("check", paths, optionsOf(flags));
const listing = (...partitions) =>
  writeListing(scratch(), [{ name: "t", configs: "min.insync.replicas=1", partitions }]);

/** The same cluster, with each broker's id raised by `by`, and the last ones coming first. */
function renumbered(flags, by) {
  const racks = flags.racks.split(",");
  const controllers = flags.controllers?.replace(/\d+/g, (id) => ((id - 1 + by) % racks.length) + 1);
  return { ...flags, racks: `${[...racks.slice(-by), ...racks.slice(0, -by)]}`, ...(controllers && { controllers }) };
}

test.each([
  ["--rf 3 --min-isr 2 --racks a,a,b,b,c,c --controllers @1,@2,@3 --writable-with rack", "fail", true],
  ["--rf 3 --min-isr 2 --racks a,a,b,b,c,c --controllers @1,@3,@5 --writable-with rack", "pass"],
  ["--rf 3 --min-isr 2 --racks a,a,b,b,c,c --writable-with rack", "pass"],
  ["--rf 3 --racks a,b,c,a --controllers @1,@4,@2 --writable-with rack", "fail", true],
  ["--rf 3 --racks a,b,c,d,e --controllers @3,@4,@5 --writable-with 2", "fail"],
  ["--rf 2 --racks a,b,c --controllers a,a,b --writable-with rack", "fail", true],
  ["--rf 2 --racks a,b,c --controllers a,b,z:down,a,c --writable-with rack", "fail"],
  ["--rf 2 --racks a,b,c --controllers a,b,z:down,y,c --writable-with rack", "pass"],
  ["--rf 3 --min-isr 2 --racks a,a,b,b --controllers @4,@1,z --writable-with rack", "fail", true],
  ["--rf 2 --racks a,a,a --controllers @3,y,z --writable-with rack", "fail", true],
])("%s: %s, however the brokers are numbered", async (text, status, hasEdits = false) => {
  const given = parse(text);
  for (let by = 1; by <= given.racks.split(",").length; by++) {
    const flags = renumbered(given, by);
    const [{ availability, fix }] = (await check(flags)).result.results;
    expect(availability.status, flags.racks).toBe(status);
    if (status === "pass") continue;
    const { settings, found } = availability.details;
    const [again] = (await check(flagsOf(found.command.slice(1)))).result.results;
    expect(again.availability.details.settings).toEqual(settings);
    if (!hasEdits) continue;
    expect((await check(applyFixes([fix], flags))).exit, JSON.stringify(fix.edits)).toBe(0);
  }
});

test.each([
  ["--rf 2 --racks b,c,a --controllers a,a,b --writable-with rack", "fail"],
  ["--rf 2 --brokers 4 --controllers @4 --writable-with 1", "fail"],
  ["--rf 2 --racks a,a,b,b --writable-with rack", "pass"],
])("matrix places %s as check does: %s", async (text, status) => {
  const { cells } = await matrix({}, { ...optionsOf(parse(text)), runs: 1 });
  const { results } = (await check(parse(text))).result;
  expect([cells[0].availability.status, results[0].availability.status]).toEqual([status, status]);
});

test.each([
  ["--controllers @4,@5,@6", 1],
  ["--controllers @4,x,y", 0],
  ["--controllers @4,@4,@5", 2],
  ["--controllers @x,@4,@5", 2],
  ["--controllers @1,@2,@3,@4,@5,@6,@7", 2],
])("of six brokers, any may hold a replica: %s exits %i", async (text, exit) => {
  expect((await check(parse(`--rf 3 --brokers 6 --writable-with 2 ${text}`))).exit).toBe(exit);
});

test("beside one broker's file, voters are in the racks that flags give their brokers", async () => {
  const text = "node.id=1\nprocess.roles=broker,controller\ndefault.replication.factor=3\nmin.insync.replicas=2\n";
  const paths = [folder({ "server.properties": text })];
  const exit = async (controllers) =>
    (await check(parse(`--racks 1=a,2=a,3=b,4=b,5=c,6=c --writable-with rack --controllers ${controllers}`), paths))
      .exit;
  expect([await exit("@1,@2,@3"), await exit("@1,@3,@5"), await exit("@1,@3,@9")]).toEqual([1, 0, 3]);
});

test("right now, the partition at risk is the one on a voter that is left, in any order of rows", async () => {
  const rows = [{ replicas: [4, 5, 3], isr: [4, 5] }, { replicas: [4, 5, 1] }];
  const flags = parse("--racks 1=a,2=b,3=a,4=b,5=c --controllers @1,@2,@3 --kafka 3.9 --unclean false");
  for (const order of [rows, rows.toReversed()]) {
    const { findings } = (await check(flags, [listing(...order)])).result.now;
    const open = findings.filter(({ status }) => status === "inconclusive").flatMap(({ topics }) => topics);
    expect(open).toMatchObject([{ partitions: `${order.indexOf(rows[1])}` }]);
  }
});

test("a reassignment is a fix only if it passes on the racks with the voters too", async () => {
  const flags = parse("--racks a,a,b,b,c,c --controllers c,c,a --kafka 3.9 --unclean false --writable-with rack");
  const [{ fix }] = (await check(flags, [listing({ replicas: [1, 2] })])).result.results;
  expect(fix.changes.reassignment).toBe("2-racks");
  const spread = listing({ replicas: [1, 3] }, { replicas: [3, 5] }, { replicas: [5, 1] });
  expect((await check(applyFixes([fix], flags), [spread])).exit).toBe(0);
});
