// The controller is one of several voters, which replicate the metadata log with Raft. While a majority is up, one of
// them is active. Raft's election is not modelled: the first voter that is up wins, at once.
//
// No broker sees a decision, and no request is answered, until a majority has it. So the model's metadata log is the
// committed one. A decision that a failover loses is a request that never arrived, and one that survives uncommitted
// is a request whose answer was lost. Kafka: QuorumController.handleCommit, claim and renounce.

import type { Settings } from "../../settings/settings.ts";
import { type Voter, votersOf } from "../../settings/voters.ts";
import { isAlive } from "../broker/broker.ts";
import { brokerOf, type Cluster } from "./cluster.ts";
import { isCutFromController } from "./network.ts";

/** A voter's place in the `controllers` setting, from 1. */
export type VoterId = number;

const NO_CONTROLLER: VoterId = 0;

export interface Quorum {
  readonly voters: readonly Voter[];
  /** NO_CONTROLLER while there is no majority. */
  readonly active: VoterId;
  /** Those that can start again, in the order in which they went down. */
  readonly down: readonly VoterId[];
  readonly destroyed: readonly VoterId[];
}

function idsOf(voters: readonly Voter[]): VoterId[] {
  return voters.map((_, index) => index + 1);
}

function chooseActive(voters: readonly Voter[], voting: readonly VoterId[], incumbent: VoterId): VoterId {
  if (voting.length * 2 <= voters.length) return NO_CONTROLLER;
  return voting.includes(incumbent) ? incumbent : voting[0];
}

export function newQuorum(settings: Settings): Quorum {
  const voters = votersOf(settings);
  const down = idsOf(voters).filter((id) => voters[id - 1].down);
  const up = idsOf(voters).filter((id) => !down.includes(id));
  return { voters, active: chooseActive(voters, up, NO_CONTROLLER), down, destroyed: [] };
}

export function hasQuorum({ quorum }: Cluster): boolean {
  return quorum.active !== NO_CONTROLLER;
}

export function isVoterUp({ voters, down, destroyed }: Quorum, id: VoterId): boolean {
  return id >= 1 && id <= voters.length && !down.includes(id) && !destroyed.includes(id);
}

/** The voter that `controller-crash` kills unless it names one: the active one, or with no majority the first that is up. */
export function nextToCrash({ quorum }: Cluster): VoterId {
  return quorum.active || (idsOf(quorum.voters).find((id) => isVoterUp(quorum, id)) ?? NO_CONTROLLER);
}

/** A broker that is cut off from the controller takes its own voter with it, unless there is no other. */
function canVote(cluster: Cluster, id: VoterId): boolean {
  const { voters } = cluster.quorum;
  const { broker } = voters[id - 1];
  const cutOff = broker !== undefined && voters.length > 1 && isCutFromController(cluster, broker);
  return isVoterUp(cluster.quorum, id) && !cutOff;
}

/** A leader that hears no answer sends its request again, to the next controller. Kafka: AlterPartitionManager. */
function dropConnections({ links }: Cluster): void {
  for (const link of links) {
    const request = link.alterPartition?.request;
    if (request) link.alterPartition = { request, response: undefined };
    link.strayAlterPartition = undefined;
  }
}

function elect(cluster: Cluster): void {
  const { voters, active: old, down, destroyed } = cluster.quorum;
  const voting = idsOf(voters).filter((id) => canVote(cluster, id));
  const active = chooseActive(voters, voting, old);
  if (active === old) return;
  if (old !== NO_CONTROLLER) dropConnections(cluster);
  cluster.quorum = { voters, active, down, destroyed };
  if (active !== NO_CONTROLLER) cluster.nodes.failOver(cluster.controller);
  cluster.outbox.effects.push(
    active === NO_CONTROLLER ? { kind: "quorum-lost" } : { kind: "controller-elected", voter: active },
  );
}

type VoterStatus = "up" | "down" | "destroyed";

function record(cluster: Cluster, id: VoterId, status: VoterStatus): void {
  const { voters, active, down, destroyed } = cluster.quorum;
  if (destroyed.includes(id) || status === (down.includes(id) ? "down" : "up")) return;
  const others = down.filter((other) => other !== id);
  cluster.quorum = {
    voters,
    active,
    down: status === "down" ? [...others, id] : others,
    destroyed: status === "destroyed" ? [...destroyed, id] : destroyed,
  };
}

/** For voters that are not combined. All change at once, so none of them is elected in between. */
export function setVoters(cluster: Cluster, ids: readonly VoterId[], status: VoterStatus): void {
  for (const id of ids) record(cluster, id, status);
  reviewQuorum(cluster);
}

/** Brings combined voters into line with their brokers, and then sees who is active. */
export function reviewQuorum(cluster: Cluster): void {
  for (const [index, voter] of cluster.quorum.voters.entries()) {
    if (voter.broker === undefined) continue;
    const broker = brokerOf(cluster, voter.broker);
    record(cluster, index + 1, isAlive(broker) ? "up" : broker.status === "destroyed" ? "destroyed" : "down");
  }
  elect(cluster);
}

export function votersInRack({ voters }: Quorum, rack: string): VoterId[] {
  return idsOf(voters).filter((id) => voters[id - 1].rack === rack);
}
