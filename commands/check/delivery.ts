import type { DeliveryGuarantee } from "../../config/policy/policy.ts";
import { KEYS } from "../../config/values.ts";
import type { CheckPlan } from "../../properties/checker.ts";
import { defectShown } from "../../properties/diagnosis.ts";
import { executeLeniently, type Run } from "../../properties/run.ts";
import { createReport } from "../../report/file/report.ts";
import { DELIVERY_SCHEDULES, findBadDelivery } from "../../search/delivery.ts";
import type { DefectId } from "../../settings/known-defects.ts";
import { isSince } from "../../settings/releases.ts";
import type { Settings } from "../../settings/settings.ts";
import { changeSettings } from "../change-settings.ts";
import { type Counterexample, keepCounterexample } from "../counterexample.ts";

/** What the producer's retries can do. The story is of a broken requirement if there is one, else of a duplicate. */
export interface Delivery extends Partial<Counterexample> {
  /** It fails only for a guarantee that was required. */
  readonly status: "pass" | "fail";
  readonly required: readonly DeliveryGuarantee[];
  readonly duplicates: boolean;
  readonly reordering: boolean;
  readonly runs: number;
  /** The known defect that the story comes through, if any. */
  readonly knownDefect?: DefectId | null;
  /** The changes of the producers' settings after which the same search finds neither. */
  readonly fix: string | null;
}

const ONCE: CheckPlan = { properties: ["delivered-once"], anyLoss: false };
const IN_ORDER: CheckPlan = { properties: ["delivered-in-order"], anyLoss: false };
const IDEMPOTENT: CheckPlan = { properties: ["no-duplicates"], anyLoss: false };
const SAFEST = { acks: "all", idempotence: true, maxInFlight: 1 } as const;

const searched = new Map<string, readonly (Run | undefined)[]>();

function search(settings: Settings): readonly (Run | undefined)[] {
  const key = JSON.stringify(settings);
  const runs = searched.get(key) ?? [ONCE, IN_ORDER].map((plan) => findBadDelivery(settings, plan));
  searched.set(key, runs);
  return runs;
}

function findDeliveryFix(settings: Settings, producers: readonly Settings[]): string | null {
  if (!isSince(settings.kafka, "0.11.0") || search(changeSettings(settings, SAFEST)).some(Boolean)) return null;
  return (Object.keys(SAFEST) as (keyof typeof SAFEST)[])
    .filter((field) => producers.some((producer) => producer[field] !== SAFEST[field]))
    .map((field) => `${KEYS[field]}=${SAFEST[field]}`)
    .join(" ");
}

/** Only what Kafka promises an idempotent producer can be broken by a defect. */
function defectIn({ settings, events }: Run): DefectId | null {
  return defectShown(executeLeniently(settings, IDEMPOTENT, events), IDEMPOTENT);
}

export function judgeDelivery(
  producers: readonly Settings[],
  required: readonly DeliveryGuarantee[],
  out: string | undefined,
): Delivery {
  const found = producers.map(search);
  const [duplicate, reordered] = [0, 1].map((plan) => found.map((runs) => runs[plan]).find(Boolean));
  const broken = (required.includes("no-duplicates") && duplicate) || (required.includes("in-order") && reordered);
  const run = broken || duplicate || reordered;
  return {
    status: broken ? "fail" : "pass",
    required,
    duplicates: duplicate !== undefined,
    reordering: reordered !== undefined,
    runs: DELIVERY_SCHEDULES * producers.length,
    fix: run ? findDeliveryFix(run.settings, producers) : null,
    ...(run && { knownDefect: defectIn(run) }),
    ...(run && keepCounterexample(createReport(run, { question: run === duplicate ? ONCE : IN_ORDER }), out)),
  };
}
