import { racksAsTyped, withRacksInOrder } from "../../settings/broker-ids.ts";
import { InputError } from "../../settings/input-error.ts";
import { MAX_BROKERS, type Settings } from "../../settings/settings.ts";
import { STATE_SETTINGS } from "../../settings/starting-state.ts";
import type { Quorum } from "../configuration.ts";
import { placeOf, type Values, withoutOrigins } from "../values.ts";
import { voterRisk } from "./modelled-voters.ts";

type Layout = Pick<Settings, "brokers" | "racks" | "otherBrokers">;

const NAMING = ["replicas", "otherBrokers", ...STATE_SETTINGS] as const;

const ONE_RACK = "one-rack";

/** The settings are those of one partition on particular brokers, and not of any that Kafka may place. */
export function namesBrokers(given: Values | Settings): boolean {
  return NAMING.some((field) => given[field] !== undefined);
}

/** The part of the cluster that matters to a partition: its replicas, and the spare brokers that flags ask for. */
export function layoutOf(topic: string | null, values: Values, inOneRack: boolean, quorum?: Quorum): Layout {
  const factor = values.replicationFactor?.value ?? 1;
  const { brokers, racks } = values;
  if (namesBrokers(values)) return givenLayout(values, factor);
  const listed = racks?.value ?? [];
  const count = brokers?.value ?? (racks?.origin.kind === "flag" ? racks.value?.length : undefined);
  if (racks?.value && racks.origin.kind === "flag" && brokers?.origin.kind === "flag" && listed.length !== count) {
    throw new InputError(`${listed.length} racks are given for ${count} brokers; give one each`);
  }
  if (count !== undefined && count < factor) throw tooFewBrokers(topic, values, count);
  const fromFlags = (brokers ?? racks)?.origin.kind === "flag";
  const size = fromFlags && count !== undefined && count <= MAX_BROKERS && !inOneRack ? count : factor;
  if (listed.length === 0) return { brokers: size, racks: inOneRack ? Array(size).fill(ONE_RACK) : null };
  // A list shorter than the cluster names its zones, over which brokers are spread in turn.
  const length = Math.max(listed.length, Math.min(count ?? 0, listed.length * MAX_BROKERS));
  const all = Array.from({ length }, (_, index) => listed[index % listed.length]);
  if (inOneRack) return { brokers: size, racks: Array(size).fill(all[0]) };
  return { brokers: size, racks: all.length < factor ? null : replicasFirst(all, factor, quorum).slice(0, size) };
}

/** Brokers that the settings name stay where they are. */
function givenLayout(values: Values, factor: number): Layout {
  const given = withoutOrigins(values);
  const typed = given.racks && racksAsTyped(given.racks, given.rackedBrokers);
  const { otherBrokers, racks = null } = withRacksInOrder({ ...given, racks: typed });
  const named = factor + (otherBrokers?.length ?? 0);
  const asked = values.brokers?.origin.kind === "flag" ? given.brokers : undefined;
  return { brokers: asked ?? racks?.length ?? named, racks, otherBrokers };
}

/** Kafka gives each rack a replica before any gets another. At worst, the extra ones go to the voters, or the largest racks. */
export function replicasFirst(racks: readonly string[], factor: number, quorum?: Quorum): string[] {
  const sizes = new Map<string, number>();
  const brokers = racks.map((rack, index) => {
    const round = sizes.get(rack) ?? 0;
    sizes.set(rack, round + 1);
    return { rack, index, round, risk: voterRisk(quorum, rack, round) };
  });
  const sizeOf = (rack: string): number => sizes.get(rack) ?? 0;
  brokers.sort((a, b) => a.round - b.round || b.risk - a.risk || sizeOf(b.rack) - sizeOf(a.rack) || a.index - b.index);
  const parts = [brokers.slice(0, factor), brokers.slice(factor)];
  return parts.flatMap((part) => part.sort((a, b) => a.index - b.index).map(({ rack }) => rack));
}

function tooFewBrokers(topic: string | null, { replicationFactor, brokers }: Values, count: number): InputError {
  const subject = `${topic === null ? "a new topic" : `topic ${topic}`} has replication factor ${replicationFactor?.value}`;
  const cluster = `the cluster has ${count} ${count === 1 ? "broker" : "brokers"}`;
  const hint = brokers && brokers.origin.kind !== "flag" ? "; if it has more, give --brokers" : "";
  return new InputError(`${subject} but ${cluster}, so it cannot be created${hint}`, placeOf(replicationFactor));
}
