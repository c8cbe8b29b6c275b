import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createCluster, snapshot, snapshotAfter, step } from "../../model/index.ts";
import { Checker } from "../../properties/checker.ts";
import { createHistory } from "../../properties/observe.ts";
import { PROMISED_PROPERTIES } from "../../properties/property.ts";
import { parseReport } from "../../report/file/parse-report.ts";
import { spellOut } from "../../search/messages/schedules.ts";
import { walk } from "../../search/messages/walk.ts";
import { seededRandom } from "../../search/random.ts";

/** No two values of a recorded trace are the same object. */
const recorded = (value) => JSON.parse(JSON.stringify(value));

function judgeRecording(settings, plan, events) {
  const cluster = createCluster(settings);
  const checker = new Checker(plan, createHistory(settings, recorded(snapshot(cluster))));
  for (const [at, event] of events.entries()) {
    const before = snapshot(cluster);
    const effects = step(cluster, event);
    expect(snapshotAfter(cluster, event, before)).toEqual(snapshot(cluster));
    const finding = checker.judge(recorded({ event, effects, after: snapshot(cluster) }));
    if (finding) return { ...finding, step: at + 1 };
  }
  return undefined;
}

const reports = readdirSync("shrink-reports")
  .filter((name) => name.endsWith(".json"))
  .map((name) => [name, parseReport(readFileSync(`shrink-reports/${name}`, "utf8"), name)])
  .filter(([, { events }]) => events.every(({ type }) => type !== "settle"));

test.each(reports)(
  "%s gets the same verdict from a JSON copy of its trace",
  (_, { settings, question, events, violation }) => {
    expect(judgeRecording(settings, question, events)).toEqual(violation);
  },
);

test("a JSON copy of a sound run breaks nothing", () => {
  const random = seededRandom("trace");
  const plan = { properties: PROMISED_PROPERTIES, anyLoss: false };
  const space = { pinned: { replicationFactor: 3, minInsyncReplicas: 2 }, plan, workload: "everything" };
  const sound = Array.from({ length: 12 }, () => walk(space, random)).filter(({ violation }) => !violation);
  const schedules = sound.map(spellOut);
  for (const [at, { settings }] of sound.entries())
    expect(judgeRecording(settings, plan, schedules[at])).toBeUndefined();
  expect(new Set(schedules.flat().map(({ type }) => type)).size).toBeGreaterThan(25);
});
