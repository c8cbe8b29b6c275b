import { namesBrokers, replicasFirst } from "../../../config/resolve/placement.ts";
import { hasRacks } from "../../../config/resolve/quorum.ts";
import { isSince, NEWEST_RELEASE } from "../../../settings/releases.ts";
import type { Settings } from "../../../settings/settings.ts";
import { MAX_REPLICAS } from "../../../settings/table.ts";
import type { Group } from "../groups.ts";
import type { Subject } from "../judge.ts";
import { dependsOnRacks } from "../placement.ts";
import { reassignmentChange, spreadOver } from "./reassignment.ts";
import { enlarged, racksOfVoters, spread, withNewRacks } from "./voters.ts";

const MOST_EXTRA_REPLICAS = 3;

export interface Broken extends Subject, Pick<Group, "persistentBudget"> {
  /** The brokers' racks, of which the replicas may use only some. */
  readonly brokerRacks?: readonly string[];
  /** The inputs place the replicas, and `brokerRacks` has an entry for each broker that they could move to. */
  readonly isPlaced?: boolean;
}

/** Those of the replicas first. Empty if they are unknown. */
export function rackNames({ settings: { racks }, brokerRacks = [] }: Broken): string[] {
  return racks ? [...new Set([...racks, ...brokerRacks])] : [];
}

export interface Change {
  readonly key: string;
  readonly value: string | ((after: Subject) => string);
  readonly settings: Partial<Settings>;
  /** What it changes of the deployment. */
  readonly apply?: (subject: Subject) => Subject;
  /** Orders changes by how much they ask of an operator. */
  readonly effort: number;
  readonly cost: (after: Settings, subject: Subject) => string;
}

function replicaChanges(subject: Broken): Change[] {
  const { replicationFactor: now, racks } = subject.settings;
  const { isPlaced, brokerRacks = [] } = subject;
  const counts = Array.from(
    { length: Math.min(MOST_EXTRA_REPLICAS, MAX_REPLICAS - now) },
    (_, index) => now + index + 1,
  );
  const names = rackNames(subject);
  return counts.map((count) => ({
    key: "replication.factor",
    value: `${count}`,
    settings: {
      replicationFactor: count,
      ...(racks && !namesBrokers(subject.settings) && { racks: replicasFirst(racks, count, subject.quorum) }),
      ...(racks &&
        racks.length < count && { racks: Array.from({ length: count }, (_, index) => names[index % names.length]) }),
      ...(racks && isPlaced && brokerRacks.length >= count && { racks: spreadOver(subject, count) }),
    },
    effort: 3 * (count - now),
    // The recheck holds only for this spread.
    cost: (after) =>
      `${count} copies in place of ${now}, in disk and network, on at least ${count} brokers` +
      (after.racks ? `, with replicas in racks ${after.racks.slice(0, count)}` : ""),
  }));
}

function minIsrChanges({ minInsyncReplicas: now, replicationFactor }: Settings): Change[] {
  const values = Array.from(
    { length: Math.min(replicationFactor + MOST_EXTRA_REPLICAS, MAX_REPLICAS) },
    (_, index) => index + 1,
  );
  return values
    .filter((value) => value !== now)
    .map((value) => ({
      key: "min.insync.replicas",
      value: `${value}`,
      settings: { minInsyncReplicas: value },
      effort: 1 + Math.abs(value - now) / 100,
      cost: (after) =>
        value < now
          ? `an acknowledged write is sure of only ${value} ${value === 1 ? "copy" : "copies"}`
          : `acks=all writes are refused with ${after.replicationFactor > value ? `${after.replicationFactor - value + 1} replicas` : "1 replica"} down`,
    }));
}

function switches({ acks, uncleanLeaderElection, elr, kafka, flushMessages }: Settings): Change[] {
  const change = (key: string, value: string, settings: Partial<Settings>, effort: number, cost: string): Change => ({
    key,
    value,
    settings,
    effort,
    cost: () => cost,
  });
  const upgrade = { kafka: NEWEST_RELEASE, mode: "kraft", elr: true } as const;
  return [
    acks !== "all" && change("acks", "all", { acks: "all" }, 1, "every write waits for the followers"),
    uncleanLeaderElection &&
      change(
        "unclean.leader.election.enable",
        "false",
        { uncleanLeaderElection: false },
        1,
        "the partition stays offline until a replica with all its data returns",
      ),
    !elr &&
      isSince(kafka, "4.0") &&
      change(
        "elr",
        "on",
        { elr: true },
        2,
        "the feature eligible.leader.replicas.version must be raised, cluster-wide",
      ),
    flushMessages !== 1 &&
      change("flush.messages", "1", { flushMessages: 1 }, 5, "an fsync on every replica for every write"),
    !isSince(kafka, "4.1") && change("kafka", NEWEST_RELEASE, upgrade, 12, "an upgrade, in KRaft mode and with ELR"),
  ].filter((entry) => entry !== false);
}

/** The racks that there are keep their names, since voters may be in them. */
function rackChanges(subject: Broken): Change[] {
  const { settings, requirements } = subject;
  if (!dependsOnRacks(requirements, subject.isPlaced ? undefined : "availability")) return [];
  const { replicationFactor } = settings;
  const now = rackNames(subject);
  return [...new Set([3, Math.max(replicationFactor, 3)])].map((count) => {
    const names = withNewRacks(now, count).slice(0, count);
    const racks = Array.from({ length: Math.max(replicationFactor, count) }, (_, index) => names[index % count]);
    const spreading = (after: Settings): string =>
      after.replicationFactor > count ? `with replicas in racks ${racks}` : "and one replica in each";
    return {
      key: "racks",
      value: `${count}`,
      settings: { racks },
      effort: 4 + (count - 3) / 10,
      cost: (after) => `brokers in ${count} racks, ${spreading(after)}`,
    };
  });
}

/** No setting of a topic makes up for a quorum that an outage takes. */
function quorumChange(subject: Subject): Change[] {
  const { quorum, requirements } = subject;
  const down = requirements.writableWith;
  if (!quorum?.voters.length) return [];
  const change = { key: "controllers", settings: {}, effort: 3 };
  if (down !== "rack") {
    const larger = enlarged(quorum, down);
    const [before, after] = [quorum.voters.length, larger.voters.length];
    if (after === before || !quorum.voters.some(({ isBroker }) => isBroker)) return [];
    const apply = (one: Subject): Subject => ({ ...one, quorum: enlarged(one.quorum ?? quorum, down) });
    return [{ ...change, value: `${after}`, apply, cost: () => `${after} controllers in place of ${before}` }];
  }
  if (!hasRacks(quorum)) return [];
  const apply = (one: Subject): Subject => ({ ...one, quorum: spread(one.quorum ?? quorum, one.settings.racks ?? []) });
  const cost = ({ racks }: Settings, after: Subject): string => {
    const isApart = after.quorum?.voters.some(({ rack }) => !racks?.includes(`${rack}`));
    const moved = `voters in ${racksOfVoters(after.quorum)} in place of ${racksOfVoters(quorum)}`;
    return isApart && new Set(racks).size === 2 ? `a voter at a third site, which needs no broker: ${moved}` : moved;
  };
  return [{ ...change, value: (after) => racksOfVoters(after.quorum), apply, cost }];
}

function storageChanges({ quorum, persistentBudget: survive }: Broken): Change[] {
  const change = (key: string, apply: Change["apply"]): Change => {
    return { key, value: "false", settings: {}, apply, effort: 1, cost: () => "a persistent volume for each node" };
  };
  const brokers = change("ephemeral.storage", (one) => ({
    ...one,
    requirements: { ...one.requirements, survive: survive ?? one.requirements.survive },
  }));
  const controllers = change("ephemeral.controllers", (one) => ({
    ...one,
    quorum: one.quorum && { ...one.quorum, ephemeral: false },
  }));
  return [...(survive ? [brokers] : []), ...(quorum?.ephemeral ? [controllers] : [])];
}

/** Every way of taking at most one change from each group, least effort first. */
function combinations(groups: readonly (readonly Change[])[]): Change[][] {
  const effort = (changes: readonly Change[]): number => changes.reduce((sum, change) => sum + change.effort, 0);
  const all = groups.reduce<Change[][]>(
    (sets, group) => sets.flatMap((set) => [set, ...group.map((change) => [...set, change])]),
    [[]],
  );
  return all.slice(1).sort((a, b) => effort(a) - effort(b));
}

/** The sets of changes that might make a subject pass, least effort first. */
export function candidatesFor(subject: Broken): Change[][] {
  const { settings } = subject;
  return combinations([
    [...replicaChanges(subject), ...reassignmentChange(subject)],
    minIsrChanges(settings),
    ...switches(settings).map((change) => [change]),
    rackChanges(subject),
    quorumChange(subject),
    ...storageChanges(subject).map((change) => [change]),
  ]);
}
