// Judges a trace, step by step. It knows nothing of where the trace comes from.

import type { Snapshot } from "../model/index.ts";
import { PROPERTIES } from "./all.ts";
import { findAnyLoss, findPromisedLoss } from "./client/writes.ts";
import type { History } from "./history.ts";
import { observe } from "./observe.ts";
import { judgeOwn, type OwnProperty } from "./own-property.ts";
import {
  type EffectCheck,
  type Evidence,
  isQuestion,
  PROPERTY_IDS,
  type Probe,
  type Property,
  type PropertyId,
  type Violation,
} from "./property.ts";
import type { Recording } from "./recording.ts";
import type { TraceStep } from "./trace.ts";

/** What a run is judged by. */
export interface CheckPlan {
  readonly properties: readonly PropertyId[];
  /** Counts loss that the settings permit as well, as `check` does. */
  readonly anyLoss: boolean;
  /** Judged after ours. These hold functions, so such a plan cannot be sent to a worker. */
  readonly own?: readonly OwnProperty[];
  /** What must be seen after each event. It holds for one schedule alone. */
  readonly recording?: Recording;
}

/** What `check` asks: can an acknowledged write be lost at all? */
export const ANY_LOSS: CheckPlan = { properties: ["acked-writes-survive"], anyLoss: true };

export type Finding = Omit<Violation, "step">;

interface StepCheck {
  readonly id: string;
  readonly afterStep: Property["afterStep"];
  readonly onEffects: readonly { readonly kind: string; readonly check: EffectCheck }[];
}

function listChecks({ properties, anyLoss, own = [] }: CheckPlan): StepCheck[] {
  const ours = PROPERTY_IDS.filter((id) => properties.includes(id)).map((id): StepCheck => {
    const { afterStep, onClientEffect = {} } = PROPERTIES[id];
    const onEffects = Object.entries(onClientEffect).map(([kind, check]) => ({ kind, check: check as EffectCheck }));
    return { id, afterStep: anyLoss && id === "acked-writes-survive" ? findAnyLoss : afterStep, onEffects };
  });
  const users = own.map(
    (property): StepCheck => ({
      id: property.id,
      afterStep: (now, history) => judgeOwn(property, now, history),
      onEffects: [],
    }),
  );
  return [...ours, ...users].filter(({ afterStep, onEffects }) => afterStep || onEffects.length > 0);
}

const listed = new WeakMap<CheckPlan, readonly StepCheck[]>();

export class Checker {
  readonly plan: CheckPlan;
  readonly history: History;
  private readonly checks: readonly StepCheck[];

  constructor(plan: CheckPlan, history: History) {
    this.plan = plan;
    this.history = history;
    this.checks = listed.get(plan) ?? listChecks(plan);
    listed.set(plan, this.checks);
  }

  /** Judges a cluster in which nothing more will happen, by every property that speaks of one. */
  judgeAtRest(now: Snapshot, probe?: Probe): Finding | undefined {
    for (const property of PROPERTY_IDS) {
      const evidence =
        this.plan.properties.includes(property) && PROPERTIES[property].atRest?.(now, this.history, probe);
      if (evidence) return { property, permitted: property === "writable", ...evidence };
    }
    return undefined;
  }

  /** Takes in the next step, and returns the first property that it breaks. */
  judge(step: TraceStep): Finding | undefined {
    const { history } = this;
    observe(history, step);
    if (!history.changed && !this.plan.own) return undefined;
    const { effects } = step;
    // Effects come in many shapes, which makes `kind` slow to read, so it is read once for all the checks.
    const kinds: string[] = [];
    if (history.clientInvolved) for (const { kind } of effects) kinds.push(kind);
    for (const { id, afterStep, onEffects } of this.checks) {
      let evidence: Evidence | undefined;
      for (let at = 0; at < kinds.length && onEffects.length > 0; at++) {
        for (const { kind, check } of onEffects) if (kind === kinds[at]) evidence ??= check(effects[at], step, history);
      }
      evidence ??= afterStep?.(step.after, history);
      if (!evidence) continue;
      const permitted = isQuestion(id) || (id === "acked-writes-survive" && !findPromisedLoss(step.after, history));
      return { property: id, permitted, ...evidence };
    }
    return undefined;
  }
}
