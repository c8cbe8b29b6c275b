// The fix for partitions that the inputs place badly: the same brokers, and replicas spread over their racks.

import { settledReplicas } from "../../../config/placement.ts";
import { replicasFirst } from "../../../config/resolve/placement.ts";
import type { Group } from "../groups.ts";
import { dependsOnRacks, type ShapedTopic } from "../placement.ts";
import type { Broken, Change } from "./candidates.ts";
import type { Fix, Step } from "./fix.ts";
import { REASSIGN } from "./steps.ts";

export const REASSIGNMENT = "reassignment";

/** No setting helps a partition that is placed on a broker that does not exist. */
export const CORRECT_IDS: Fix = {
  changes: {},
  costs: [],
  runs: 0,
  keys: {},
  edits: [],
  steps: [{ needed: true, text: "correct the broker's id; if the broker is new, add its file or give it in --racks" }],
};

/** Where the inputs place the group's partitions: the rack of each broker that they could move to. */
export function clusterRacks({ topics }: Group): string[] | undefined {
  const racks = [...(topics.find(({ shape }) => shape)?.brokers?.racks.values() ?? [])].flatMap((rack) => rack ?? []);
  return racks.length > 0 ? racks : undefined;
}

/** The racks of a partition's replicas, at the worst that Kafka would place it, and with the leader in the fullest. */
export function spreadOver({ brokerRacks = [], quorum }: Broken, factor: number): string[] {
  const chosen = replicasFirst(brokerRacks, factor, quorum).slice(0, factor);
  const size = (rack: string): number => chosen.filter((other) => other === rack).length;
  return chosen.toSorted((a, b) => size(b) - size(a) || Number(a > b) - Number(a < b));
}

const pattern = (racks: readonly string[]): string => `${racks.map((rack) => racks.indexOf(rack))}`;

export function reassignmentChange(subject: Broken): Change[] {
  const { settings, requirements, isPlaced, brokerRacks: all = [] } = subject;
  const { replicationFactor, racks: now } = settings;
  if (!now || !isPlaced || all.length < replicationFactor || !dependsOnRacks(requirements)) return [];
  const racks = spreadOver(subject, replicationFactor);
  if (pattern(racks) === pattern(now.slice(0, replicationFactor))) return [];
  const cost = (): string => "each replica that moves is copied to its new broker";
  return [{ key: REASSIGNMENT, value: `${new Set(racks).size}-racks`, settings: { racks }, effort: 0.5, cost }];
}

/** Shows the move on the first partition, which keeps as many of its replicas as it can. */
export function reassignmentStep({ topic, shape, brokers, quorum }: ShapedTopic, racks: readonly string[]): Step {
  const [partition] = shape?.partitions ?? [];
  const from = settledReplicas(partition);
  const ordered = [...new Set([...from, ...(brokers?.racks.keys() ?? [])])];
  const rackOf = (id: number): string => brokers?.racks.get(id) ?? "";
  // Racks are interchangeable, except where they hold voters.
  const isFree = new Set(racks).size === racks.length && !quorum?.voters.some(({ rack }) => rack);
  const wanted = isFree ? [...new Set(ordered.map(rackOf))].filter(Boolean).slice(0, racks.length) : [...racks];
  const to: number[] = [];
  for (const id of ordered) {
    if (!wanted.includes(rackOf(id))) continue;
    wanted.splice(wanted.indexOf(rackOf(id)), 1);
    to.push(id);
  }
  const goal = `spread each partition's replicas over ${new Set(racks).size} racks`;
  const example = `for example ${topic}-${partition.id} on brokers ${to} in place of ${from}`;
  if (shape?.isPlanned) return { needed: true, text: `correct the plan to ${goal}, ${example}` };
  return { needed: true, text: `${goal} with a reassignment, ${example}`, command: REASSIGN };
}
