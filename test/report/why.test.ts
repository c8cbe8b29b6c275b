import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { judgeDelivery } from "../../commands/check/delivery.ts";
import { check, replay } from "../../index.ts";
import { ANY_LOSS } from "../../properties/checker.ts";
import { Execution, SETTLE } from "../../properties/execution.ts";
import { lostRecords } from "../../properties/loss.ts";
import { parseReport } from "../../report/file/parse-report.ts";
import { reportStory } from "../../report/html/story.ts";
import { format, render } from "../../report/render.ts";
import { foldStory, tellReport, tellStory } from "../../report/story/story.ts";
import { stateCells } from "../../report/story/table.ts";
import { NO_COLORS } from "../../report/text/terminal.ts";
import { ENSURES } from "../../report/words/safeguards.ts";
import { parseScenario } from "../../scenario/parse.ts";
import { Simulation } from "../../scenario/simulation.ts";
import { walk } from "../../search/messages/walk.ts";
import { seededRandom } from "../../search/random.ts";
import { completeSettings } from "../../settings/settings.ts";
import { folder } from "../config/helpers.ts";

const reports = Object.fromEntries(
  ["shrink-reports", "shrink-reports/defects"].flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => name.endsWith(".json"))
      .map((name) => [name.slice(0, -5), parseReport(readFileSync(`${folder}/${name}`, "utf8"), name)]),
  ),
);

const UNJUDGED = { properties: [], anyLoss: false };

function orders(ids) {
  return ids.length === 0
    ? [[]]
    : ids.flatMap((id) => orders(ids.filter((other) => other !== id)).map((rest) => [id, ...rest]));
}

/** Written apart from the product's own search: every order of starting the brokers, with a rest after each. */
function canBeKept(settings, events, record) {
  const base = Execution.start(settings, UNJUDGED);
  for (const event of events) if (event.type !== "settle") base.apply(event);
  const out = base.cluster.brokers
    .filter(({ status }) => status === "down" || status === "stopping")
    .map(({ id }) => id);
  return orders(out).some((order) => {
    const execution = base.clone();
    for (const broker of order) {
      if (!execution.allows({ type: "start", broker })) execution.apply(SETTLE);
      if (execution.allows({ type: "start", broker })) execution.apply({ type: "start", broker });
      execution.apply(SETTLE);
    }
    execution.apply(SETTLE);
    return !lostRecords(execution.snapshot, execution.history).includes(record);
  });
}

// The deciding step, the step at which a defect acts, and what the cause must say.
const LOSSES = {
  "acks-1": [2, undefined, /takes m1 although it no longer leads.*acks=1 waits for no follower/],
  "last-replica-standing": [
    9,
    undefined,
    /broker 2, the last candidate with m1, leaves the ISR.*only in memory.*step 8/,
  ],
  "early-reassignment": [10, 8, /last copy of m1 goes.*broker 2 deleted m1 when it was reassigned away \(step 9\)/],
  "forgotten-expansion": [
    14,
    8,
    /broker 2 is elected from the ISR without m1.*outside the ISR when m1 was acknowledged/,
  ],
  "merged-metadata": [22, 20, /broker 3 is elected.*broker 3 truncated m1 from its log \(step 18\)/],
  "min-isr-raised-late": [12, 9, /broker 3 is elected from the ELR without m1/],
  "reassignment-below-min-isr": [28, 24, /each of brokers 4 and 5 took m1 with it for good \(steps 27 and 28\)/],
  "registration-keeps-isr": [11, 11, /broker 1 takes the lead without m1[^;]*; broker 1 had m1 only in memory[^;]*$/],
  "removed-replica-in-elr": [9, 8, /broker 1 is coming back ahead.*was no replica when m1 was acknowledged/],
  "restarted-follower-admitted": [27, 26, /broker 2 is elected.*only in memory.*step 21/],
  "retry-after-deletion": [21, 15, /takes m1 for a duplicate/],
  "stale-fetch-response": [49, 48, /broker 3 truncated m2 from its log \(step 48\)/],
  "unregistered-fetch": [21, 11, /broker 2 is elected.*only in memory.*step 15/],
};

test("the table has every committed loss", () => {
  const losses = Object.keys(reports).filter((name) => reports[name].violation.property === "acked-writes-survive");
  expect(losses.sort()).toEqual(Object.keys(LOSSES).sort());
});

describe.each(Object.entries(LOSSES))("%s", (name, [step, defectStep, cause]) => {
  const { settings, events, violation } = reports[name];

  test("marks the deciding step, and states the cause", () => {
    const { why } = tellReport(reports[name]);
    expect([why.step, why.defect?.step]).toEqual([step, defectStep]);
    expect(why.cause).toMatch(cause);
  });

  test("the record can be kept before that step, and not from then on", () => {
    expect(canBeKept(settings, events.slice(0, step - 1), violation.record)).toBe(true);
    for (let end = step; end <= events.length; end++)
      expect(canBeKept(settings, events.slice(0, end), violation.record), `after step ${end}`).toBe(false);
  });
});

test.each(Object.keys(reports).filter((name) => !reports[name].fixed))(
  "%s has a cause, and folds no marked step",
  (name) => {
    const story = tellReport(reports[name]);
    const { step, defect = { step } } = story.why;
    const alone = foldStory(story, {}).flatMap(({ first, last }) => (first === last ? first : []));
    expect(alone).toEqual(expect.arrayContaining([step, defect.step]));
    if (!reports[name].violation.permitted)
      expect(story.why.cause).toMatch(/known defect [a-z-]+ acts|for lack of [a-z-]+ \(/);
    if (!/complete|within-isr/.test(reports[name].violation.property)) return;
    const { settings, events, violation } = reports[name];
    expect(canBeKept(settings, events.slice(0, step - 1), violation.record)).toBe(true);
  },
);

test("the message that is the bug would otherwise be folded as routine", () => {
  const { steps, why } = tellReport(reports["min-isr-raised-late"]);
  expect(steps[why.defect.step - 1].routine).toBe(true);
});

test("generated losses, long ones too, can be kept before their deciding step", () => {
  let [losses, long] = [0, 0];
  for (let seed = 0; losses < 15; seed++) {
    const run = walk({ pinned: { replicationFactor: 3 }, plan: ANY_LOSS, workload: "writes" }, seededRandom(seed));
    if (!run.violation) continue;
    const { record } = run.violation;
    const { why } = tellStory(run.settings, ANY_LOSS, run.events, { follow: [record] });
    expect(canBeKept(run.settings, run.events.slice(0, why.step - 1), record), `seed ${seed}`).toBe(true);
    expect(why.cause).toMatch(new RegExp(`^At step ${why.step}, .*${record}`));
    losses++;
    if (run.events.length > 128) long++;
  }
  expect(long).toBeGreaterThan(0);
});

function storyOf(text, options) {
  const scenario = parseScenario(text, "a.scenario");
  const simulation = Simulation.begin(scenario, ANY_LOSS);
  for (const { command } of scenario.lines) simulation.execute(command);
  return tellStory(scenario.settings, ANY_LOSS, simulation.execution.events, options);
}

test("the cause has the user's broker ids, and true step numbers when the beginning is left out", () => {
  const writes = Array.from({ length: 40 }, (_, index) => `produce w${index}\n`).join("");
  const text = `config rf=2 min-isr=1 unclean=true replicas=7,5\n${writes}stop 5\nproduce a\nstop 7\nstart 5\n`;
  const whole = storyOf(text, { follow: ["a"] });
  expect(whole.why.cause).toMatch(/broker 5 is elected uncleanly.*on one copy, as min.insync.replicas=1 allows/);
  const end = storyOf(text, { follow: ["a"], skip: 100 });
  expect([end.why.step + 100, end.why.cause]).toEqual([whole.why.step, whole.why.cause]);
});

test("a loss in an old release is put down to the safeguard that it lacks", async () => {
  const { durability } = (
    await check([], {
      settings: { replicationFactor: 3, minInsyncReplicas: 2, kafka: "0.10.2", uncleanLeaderElection: false },
      runs: 1,
    })
  ).results[0];
  expect(tellReport(durability.details).why.cause).toMatch(/truncated m1.*for lack of epoch-truncation/);
});

test("every format marks the step and gives the cause", async () => {
  const result = await replay("shrink-reports/defects/forgotten-expansion.json");
  expect(format(result)).toMatch(
    /> +8\. .*\n.*\n +\^ KAFKA'S DEFECT[^>]*> +14\. .*\n +\^ DECIDING STEP[^>]*Why: At step 14/,
  );
  const markdown = render(result, "markdown", { colors: NO_COLORS, program: "isrcheck" });
  expect(markdown).toMatch(/\| 14 \| ▶ DECIDING STEP[\s\S]*Deciding step#58; 14[\s\S]*\*\*Why:\*\* At step 14/);
  const { deciding, problem } = reportStory("", { details: reports["forgotten-expansion"] }, "isrcheck");
  expect([deciding.defect.frame, deciding.frame, problem.frame]).toEqual([8, 14, 15]);
});

test("a stopped leader is shown as stopped, and as stopping only while it still acts", () => {
  const story = tellReport(reports["acks-1"]);
  expect([1, 2, 3].map((last) => stateCells(story, { last })[0])).toEqual([
    " [] stopping",
    " [m1] stopping",
    " [m1] stopped",
  ]);
});

test.each([
  [
    { replicationFactor: 3, minInsyncReplicas: 3 },
    /probe fails with NOT_ENOUGH_REPLICAS/,
    /broker \d down, only 2 replicas are in sync, and min.insync.replicas asks for 3/,
  ],
  [{ replicationFactor: 3, minInsyncReplicas: 3, acks: "1" }, /probe is ACKNOWLEDGED/, /only 2 replicas are in sync/],
  [{ replicationFactor: 1, minInsyncReplicas: 1 }, /probe fails with LEADER_NOT_AVAILABLE/, /No replica is running/],
])("a blocked-write story shows the write, and why: %j", async (settings, shown, cause) => {
  const { availability } = (await check([], { settings, survive: "elect=1", runs: 1 })).results[0];
  const story = tellReport(availability.details);
  expect(story.steps.map(({ text }) => text).join("\n")).toMatch(shown);
  expect(story.why.cause).toMatch(cause);
  expect(story.steps[story.why.step - 1].fault).toBe("stop");
});

test.each([
  [{ replicationFactor: 1 }, "LEADER_NOT_AVAILABLE", /has no leader/],
  [{ replicationFactor: 1, acks: "0" }, "LEADER_NOT_AVAILABLE", /has no leader/],
  [{ replicationFactor: 3, controllers: "@1" }, "NETWORK_EXCEPTION", /Broker 1 is named as the leader, but is down/],
  [{ replicationFactor: 2, minInsyncReplicas: 2 }, "NOT_ENOUGH_REPLICAS", /is refused/],
])("with %j, every format and the scenario end in a write that gets %s", async (settings, error, message) => {
  const result = await check([], { settings, survive: "none", runs: 1, workers: 1, out: folder({}) });
  const { availability } = result.results[0];
  const { details, scenario, report } = availability;
  expect(details.violation.message).toMatch(message);
  expect(readFileSync(scenario, "utf8")).toContain(`result.m1=${error}`);
  expect(format(result)).toContain(`fails with ${error}.`);
  const markdown = render(result, "markdown", { colors: NO_COLORS, program: "isrcheck" });
  expect(markdown.replaceAll("\\", "")).toContain(`probe fails with ${error}.`);
  const { followed, frames } = reportStory("", availability, "isrcheck");
  expect(followed).toMatchObject([{ name: "probe", refused: { frame: frames.length - 1, error } }]);
  expect(await replay(report)).toMatchObject({ outcome: "reproduced", step: 2 });
});

test.each([
  [{}, "no-duplicates", "first-batch-overtaken", /m2 is written a second time: the producer has started a new epoch/],
  [{}, "in-order", "first-batch-overtaken", /m2 is written ahead of m1.*NOT_LEADER_OR_FOLLOWER \(step 3\)/],
  [{ replicationFactor: 1, minInsyncReplicas: 1 }, "no-duplicates", "one-batch-snapshot", /m1 is written a second/],
  [{ idempotence: false }, "no-duplicates", null, /without idempotence.*first written at step 2.*no acknowledgement/],
  [{ idempotence: false }, "in-order", null, /m2 is written ahead of m1, as max.in.flight/],
])("a delivery with %j that breaks %s comes through %s, and says why", (given, required, defect, cause) => {
  const settings = completeSettings({ replicationFactor: 3, minInsyncReplicas: 2, ...given });
  const { details, knownDefect } = judgeDelivery([settings], [required], undefined);
  const { why, steps } = tellReport(details);
  expect([knownDefect, /known defect (\S+) acts/.exec(why.cause)?.[1] ?? null]).toEqual([defect, defect]);
  expect(why.cause).toMatch(cause);
  expect(why.defect?.label).toBe(defect ? "Kafka's defect" : undefined);
  const { stored } = steps[why.step - 1].effects.find(({ kind }) => kind === "appended");
  expect(stored.offset).toBe(required === "in-order" ? 0 : 2);
});

test("the manual says of each safeguard what a story says", () => {
  const manual = readFileSync("docs/kafka.md", "utf8").toLowerCase();
  for (const [name, words] of Object.entries(ENSURES)) {
    const row = manual.split("\n").find((line) => line.startsWith(`| \`${name}\` |`));
    expect(row).toContain(`| ${words.toLowerCase()} |`);
  }
});
