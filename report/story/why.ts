// Why a story ends as it does: the steps to mark, and the cause in words.

import { isBuiltIn } from "../../properties/all.ts";
import type { CheckPlan } from "../../properties/checker.ts";
import type { RunEvent } from "../../properties/execution.ts";
import type { Settings } from "../../settings/settings.ts";
import { ENSURES } from "../words/safeguards.ts";
import { describeBlockageCause } from "./blockage-cause.ts";
import { holdersIn, whyWithout } from "./copies.ts";
import { decideBlockage, decideLoss } from "./deciding-step.ts";
import { type DefectStep, findDefectStep } from "./defect-step.ts";
import { explainDuplicate, explainReordering } from "./delivery-cause.ts";
import { describeLossCause } from "./loss-cause.ts";
import { type StepOptions, type Steps, viewAt } from "./steps.ts";

export interface Why {
  /** The deciding step; 0 if the state in which the story begins decides. */
  readonly step: number;
  readonly cause: string;
  /** Where a known defect, or the lack of a safeguard, changes the run. */
  readonly defect?: { readonly step: number; readonly label: string };
}

export interface WhyOptions extends StepOptions {
  /** For a story that goes on past a broken promise: what its events would be stopped by. */
  readonly promises?: CheckPlan;
}

const DELIVERY_CAUSES = new Map([
  ["delivered-once", explainDuplicate],
  ["delivered-in-order", explainReordering],
]);

/** For a story in which writes are blocked, or a record is lost, stored twice or stored out of order. */
function decide(settings: Settings, events: readonly RunEvent[], story: Steps): Why | undefined {
  const { skipped, steps, executed, violation } = story;
  if (violation?.property === "writable") {
    const step = Math.max(0, decideBlockage(settings, events.slice(0, executed - 1)) - skipped);
    return { step, cause: describeBlockageCause(viewAt(story, steps.length)) };
  }
  const explainDelivery = violation && DELIVERY_CAUSES.get(violation.property);
  if (explainDelivery && violation.record) return explainDelivery(settings, story, violation.record);
  // A loss that the settings permit may be on the way to another violation, and is not its cause.
  if (violation && violation.property !== "acked-writes-survive") return undefined;
  const [record] = story.followed;
  const lostAt = steps.findIndex(({ lost }) => lost.includes(record)) + 1;
  if (lostAt === 0) return undefined;
  const upToLoss = [...events.slice(0, skipped), ...steps.slice(0, lostAt).map(({ event }) => event)];
  const deciding = Math.max(0, decideLoss(settings, upToLoss, record) - skipped);
  return { step: deciding, cause: describeLossCause(story, { record, deciding, lostAt }) };
}

/** These break when a broker is trusted with a record that it lacks, which is a step short of losing it. */
const NEAR_LOSSES = ["leader-complete", "candidates-complete", "hw-within-isr"];

function describeNearLoss(story: Steps): string | undefined {
  const { property, record, broker } = story.violation ?? {};
  if (!property || !NEAR_LOSSES.includes(property) || !record || !broker || !story.followed.includes(record))
    return undefined;
  const end = viewAt(story, story.steps.length);
  const { id } = end.brokers[broker - 1];
  if (holdersIn(end, record).includes(id)) return undefined;
  return `B${whyWithout(story, [id], record, story.steps.length)[0].slice(1)}.`;
}

function describeDefectStep({ step, ...flaw }: DefectStep, { skipped }: Steps): string {
  const at = `Step ${skipped + step}`;
  if ("defect" in flaw)
    return `${at} is where Kafka's known defect ${flaw.defect} acts: with it repaired, the same events do not end this way.`;
  const safeguards = flaw.without.map((name) => (ENSURES[name] ? `${name} (${ENSURES[name]})` : name));
  return `${at} goes this way for lack of ${safeguards.join(" and ")}.`;
}

/** Kafka promises nothing of delivery as such, so a defect shows in what it promises an idempotent producer. */
function promisesBehind({ violation }: Steps, question: CheckPlan): CheckPlan | undefined {
  if (!violation || !isBuiltIn(violation.property)) return undefined;
  return DELIVERY_CAUSES.has(violation.property) ? { properties: ["no-duplicates"], anyLoss: false } : question;
}

export function findWhy(
  settings: Settings,
  question: CheckPlan,
  events: readonly RunEvent[],
  story: Steps,
  options: WhyOptions,
): Why | undefined {
  const decision = decide(settings, events, story);
  const promises = promisesBehind(story, question) ?? options.promises;
  const found = promises && findDefectStep(settings, promises, events, story);
  if (!found) return decision;
  return {
    step: decision?.step ?? found.step,
    cause: [decision?.cause ?? describeNearLoss(story) ?? [], describeDefectStep(found, story)].flat().join(" "),
    defect: { step: found.step, label: "defect" in found ? "Kafka's defect" : "Missing safeguard" },
  };
}
