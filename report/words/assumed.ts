// What every format says of the values that no input gave.

import type { Assumption } from "../../commands/check/assumptions.ts";
import type { GroupResult } from "../../commands/check/result.ts";
import { groupBy } from "../../settings/group-by.ts";
import { listNote, type Note } from "./note.ts";
import { describeTopics } from "./topics.ts";

/** The keys that are ours, and so in no manual of Kafka's. */
const MEANINGS: Record<string, string> = {
  "elr=true": "elr=true (eligible leader replicas are on)",
  "elr=false": "elr=false (eligible leader replicas are off)",
  "controller.settings=like-brokers": "the controllers are configured like the brokers",
  "controllers=single": "the controllers stay up",
};

/** A result that an earlier version stored has only the keys. */
function assumptionsOf({ assumptions, assumed, settings, durability, availability }: GroupResult): Assumption[] {
  const deciding = [...(durability.hangsOn ?? []), ...(availability.hangsOn ?? [])];
  const all =
    assumptions ?? assumed.map((key) => ({ key, value: settings[key]?.value, decides: deciding.includes(key) }));
  // Durability and availability do not depend on it.
  return all.filter(({ key }) => key !== "enable.idempotence");
}

/** For groups that are told as one. What holds for only some of their topics names those. */
export function describeAssumed(groups: readonly GroupResult[]): Note[] {
  const { size: count } = new Set(groups.flatMap(({ topics }) => topics));
  const all = groups.flatMap((group) =>
    assumptionsOf(group).map(({ key, value, decides, topics = group.topics }) => ({
      pair: `${key}=${value}`,
      decides,
      topics,
    })),
  );
  const values = [...groupBy(all, ({ pair, decides }) => `${pair} ${decides}`).values()].map((same) => {
    const topics = [...new Set(same.flatMap((one) => one.topics))];
    return { ...same[0], topics: topics.length < count ? topics : undefined };
  });
  values.sort((a, b) => Number(b.decides) - Number(a.decides));
  const items = [...groupBy(values, ({ decides, topics }) => JSON.stringify([decides, topics])).values()].map(
    (alike) => {
      const [{ decides, topics }] = alike;
      const which = topics ? `for ${describeTopics({ cluster: null, topics })}: ` : "";
      const weight = decides ? ` (the verdict depends on ${alike.length > 1 ? "each" : "this"})` : "";
      return `${which}${alike.map(({ pair }) => MEANINGS[pair] ?? pair).join(", ")}${weight}`;
    },
  );
  return items.length > 0 ? [listNote("Assumed", "", items)] : [];
}
