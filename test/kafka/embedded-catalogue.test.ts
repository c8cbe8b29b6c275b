import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { chooseVersion } from "../../kafka/distribution.ts";
import { compareSchedule } from "../../kafka/embedded/compare.ts";
import { Driver } from "../../kafka/embedded/driver.ts";
import { asShipped, EMBEDDED_RELEASES, embeddedNodes } from "../../kafka/embedded/nodes.ts";
import { MODEL_NODES, type Nodes } from "../../model/index.ts";
import { executeLeniently } from "../../properties/run.ts";
import { parseReport } from "../../report/file/parse-report.ts";
import { proposeSchedule, spellOut } from "../../search/messages/schedules.ts";
import { seededRandom } from "../../search/random.ts";
import { DEFECT_IDS, defectsOf, KNOWN_DEFECTS } from "../../settings/known-defects.ts";
import { isShipped, SAFEGUARDS } from "../../settings/safeguards.ts";

function storyOf(id) {
  const file = `shrink-reports/defects/${id}.json`;
  return parseReport(readFileSync(file, "utf8"), file);
}

/** Kafka's time goes to the first generated schedule in which the safeguard plays a part. */
function firstThatNeeds(safeguard, kafka) {
  const space = { pinned: { kafka, without: [safeguard] }, plan: {}, workload: "everything" };
  for (let run = 0; run < 500; run++) {
    const schedule = proposeSchedule(space, seededRandom(`safeguards#${run}`), 1);
    const comparison = compareSchedule(schedule.settings, spellOut(schedule), MODEL_NODES);
    if (comparison.differences.length > 0) return comparison;
  }
}

const seenOn = new Map(DEFECT_IDS.map((id) => [id, []]));

describe.each(EMBEDDED_RELEASES)("on the classes of Kafka %s", (kafka) => {
  let driver: Driver;
  let nodes: Nodes;
  beforeAll(async () => {
    driver = await Driver.start(chooseVersion(kafka), {});
    nodes = embeddedNodes(driver);
  }, 300_000);
  afterAll(() => driver.close());

  test.each(DEFECT_IDS)("the story of %s ends as it does on the model of that release", (id) => {
    const { settings: stored, question, events } = storyOf(id);
    const settings = asShipped({ ...stored, kafka, mode: "kraft" });
    const { violation } = executeLeniently(settings, question, events, nodes);
    expect(violation).toEqual(executeLeniently(settings, question, events).violation);
    if (!defectsOf(settings).includes(id)) expect(violation).toBeUndefined();
    if (violation?.message === storyOf(id).violation.message) seenOn.get(id).push(kafka);
  });

  test.runIf(kafka === "4.2").each(SAFEGUARDS.filter((id) => isShipped(id, { kafka, mode: "kraft" })))(
    "a model without %s is caught",
    (safeguard) => {
      const { settings, events } = firstThatNeeds(safeguard, kafka);
      expect(compareSchedule(settings, events, nodes).differences).not.toEqual([]);
      expect(compareSchedule(asShipped(settings), events, nodes).differences).toEqual([]);
    },
  );
});

test.each(DEFECT_IDS)("the evidence that the catalogue gives for %s is what the classes showed", (id) => {
  const { evidence } = KNOWN_DEFECTS[id];
  if (evidence === "live-brokers") expect(seenOn.get(id)).not.toEqual([]);
  else expect(seenOn.get(id)).toEqual(evidence === "model" ? [] : EMBEDDED_RELEASES);
});
