// A new partition is led by its preferred replica, but any earlier restart may have left another one leading.

import { brokerIds } from "../../settings/broker-ids.ts";
import { allowsAnother, type Budget, isUnlimited } from "../../settings/budget.ts";
import type { Settings } from "../../settings/settings.ts";
import { hasStartingState } from "../../settings/starting-state.ts";
import { votersOf } from "../../settings/voters.ts";

/** The replicas under whose lead this budget could do something else, one for each way in which they differ. */
export function otherLeaders(settings: Settings, budget: Budget): number[] {
  // Unlimited stops put any replica in the lead by themselves.
  if (isUnlimited(budget, "stop") || hasStartingState(settings)) return [];
  const voters = votersOf(settings);
  const replicas = brokerIds(settings).slice(0, settings.replicationFactor);
  const traits = replicas.map((_, at) =>
    JSON.stringify([
      allowsAnother(budget, {}, "elect") && at,
      allowsAnother(budget, {}, "destroy-rack") && settings.racks?.[at],
      voters.some(({ broker }) => broker === at + 1),
    ]),
  );
  return replicas.filter((_, at) => at > 0 && traits.indexOf(traits[at]) === at);
}
