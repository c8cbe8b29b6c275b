// Who votes in a cluster's controller quorum, and where each voter runs.

import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../../settings/group-by.ts";
import { InputError } from "../../settings/input-error.ts";
import { listFew } from "../../settings/lists.ts";
import { findVoterProblem, MAX_VOTERS, parseVoter } from "../../settings/voters.ts";
import type { ClusterVoter, Quorum } from "../configuration.ts";
import type { BrokerLayer, ServerDeclaration } from "../declaration.ts";
import type { Brokers } from "../placement.ts";
import type { FlagValues } from "../read/flags.ts";
import type { Values } from "../values.ts";
import { namesBrokers } from "./placement.ts";

const PARTLY_LISTED =
  "controller.quorum.bootstrap.servers names one controller, which need not be the only voter; add the other controllers' files, or give the voters with --controllers";
const TOO_MANY = `only ${MAX_VOTERS} of the voters can be modelled; give the ones that count with --controllers`;

/** `broker` is what the cluster's layers add up to. Undefined where nothing shows a quorum. */
export function quorumOf(
  layers: readonly BrokerLayer[],
  broker: Values,
  flags: FlagValues,
  brokers?: Brokers,
  isListed = false,
): Quorum | undefined {
  const shown = shownQuorum(layers, broker);
  const racked = shown && {
    ...shown,
    voters: inGivenRacks(shown.voters, { ...broker, ...flags.overrides }.racks, brokers),
  };
  const isOpen = !racked || racked.doubt !== undefined || !hasRacks(racked);
  const given = flags.overrides.controllers ?? (isOpen ? flags.assumptions.controllers : undefined);
  const isEphemeral = broker.ephemeralControllers?.value;
  const withStorage = (quorum?: Quorum): Quorum | undefined =>
    quorum && isEphemeral ? { ...quorum, ephemeral: true } : quorum;
  if (!given?.value) return withStorage(racked);
  const { value: words, origin } = given;
  const values = { ...broker, ...flags.overrides };
  if (namesBrokers(values)) {
    // The flags describe one partition, so `@2` is the model's own broker 2, and the settings keep the voters.
    if (hostsIn(words).length > 0) return isEphemeral ? withStorage({ voters: [], origin }) : undefined;
  } else if ((isListed || brokers?.areAll) && brokers?.racks.size) assertVotersFit(words, brokers);
  else assertVotersCount(words, flags.overrides.racks?.value?.length ?? values.brokers?.value);
  return withStorage({ voters: placed(racked?.voters ?? [], words, brokers), origin });
}

/** Where only flags describe the cluster, the brokers of --racks count from 1, unless it gives their ids. */
export function flaggedQuorum(flags: FlagValues): Quorum | undefined {
  const { overrides, assumptions } = flags;
  const { racks, rackedBrokers } = overrides.racks ? overrides : assumptions;
  const names = racks?.value ?? [];
  const ids = rackedBrokers?.value ?? names.map((_, index) => index + 1);
  const brokers = { racks: new Map(ids.map((id, index) => [id, names[index]])), areAll: true };
  return quorumOf([], assumptions, flags, brokers);
}

export function hasRacks({ voters }: Quorum): boolean {
  return voters.length > 0 && voters.every(({ rack }) => rack !== null);
}

function shownQuorum(layers: readonly BrokerLayer[], { voters: count, votersOnBrokers }: Values): Quorum | undefined {
  const nodes = [...new Map(layers.flatMap(({ node }) => (node ? [[node.id ?? node, node] as const] : []))).values()];
  const live = layers.find(({ level, voters }) => voters && level !== "pool")?.voters;
  // A running cluster does not tell the racks of dedicated controllers, which their files may.
  const rackOf = (id?: number): string | null => nodes.find((node) => node.id === `${id}`)?.rack?.value ?? null;
  if (live) {
    const voters = live.value.map((voter) => ({ ...voter, rack: voter.rack ?? rackOf(voter.id) }));
    return modelled({ voters, origin: live.origin });
  }
  const lists = nodes.flatMap(({ voters }) => voters ?? []);
  // While a quorum is being enlarged the files disagree, and the smaller one is lost sooner.
  const [listed] = lists.sort((a, b) => a.value.length - b.value.length);
  const reached = nodes.flatMap(({ bootstrap }) => bootstrap ?? []).sort((a, b) => b.value - a.value)[0];
  const { origin } = count ?? listed ?? reached ?? layers.find(({ roles }) => roles)?.values.mode ?? {};
  if (!origin) return undefined;
  const pools = layers.filter(({ voters }) => voters);
  const shown = pools.length > 0 ? pooledVoters(pools) : nodes.flatMap((node) => votersAt(node, listed?.value));
  const stated = Math.min(count?.value ?? Infinity, listed?.value.length ?? Infinity);
  const size = stated < Infinity ? stated : Math.max(shown.length, reached?.value ?? 0);
  const isSample = stated === Infinity && size < 2;
  if (isSample && !reached) return { voters: [], origin };
  const dedicated = shown.filter(({ isBroker }) => !isBroker);
  const combined = shown.filter(({ isBroker }) => isBroker);
  // Voters whose files were not shown are taken to be like those that were.
  const likely = combined.length > 0 ? Math.max(1, size - dedicated.length) : 0;
  const onBrokers = Math.min(size, votersOnBrokers?.value ?? likely);
  const voters = [...fill(combined, onBrokers, true), ...fill(dedicated, size - onBrokers, false)];
  return modelled({ voters: withIds(voters, listed?.value ?? []), origin, ...(isSample && { doubt: PARTLY_LISTED }) });
}

/** A pool that is declared twice, and not alike, says nothing certain. */
function pooledVoters(pools: readonly BrokerLayer[]): ClusterVoter[] {
  return [...groupBy(pools, ({ pool }) => pool).values()].flatMap((copies) => {
    const [first, ...others] = copies.map(({ voters }) => voters?.value ?? []);
    return others.every((other) => isDeepStrictEqual(other, first)) ? first : [];
  });
}

/** A controller that a static quorum does not list only observes it. */
function votersAt(node: ServerDeclaration, listed: readonly number[] | undefined): ClusterVoter[] {
  const { isController, isBroker, rack, copies = 1 } = node;
  const id = /^\d+$/.test(node.id ?? "") ? Number(node.id) : undefined;
  if (!isController || (id !== undefined && listed && !listed.includes(id))) return [];
  return Array(copies).fill({ id, rack: rack?.value ?? null, isBroker });
}

/** Where more are shown than can vote, nothing says which of them do. */
function fill(shown: readonly ClusterVoter[], length: number, isBroker: boolean): ClusterVoter[] {
  const known = shown.length > length ? [] : shown;
  return Array.from({ length }, (_, index) => known[index] ?? { rack: null, isBroker });
}

/** The listed ids that no file has go to the voters that lack one, if those are all alike. */
function withIds(voters: readonly ClusterVoter[], listed: readonly number[]): readonly ClusterVoter[] {
  const free = listed.filter((id) => !voters.some((voter) => voter.id === id));
  const nameless = voters.filter(({ id }) => id === undefined);
  const kinds = new Set(nameless.map(({ rack, isBroker }) => `${isBroker} ${rack}`));
  if (listed.length === 0 || free.length !== nameless.length || kinds.size > 1) return voters;
  return listed.map((id) => voters.find((voter) => voter.id === id) ?? { ...nameless[0], id });
}

function modelled(quorum: Quorum): Quorum {
  if (quorum.voters.length <= MAX_VOTERS) return quorum;
  const voters = quorum.voters.slice(0, MAX_VOTERS).map((voter) => ({ ...voter, rack: null }));
  return { ...quorum, voters, doubt: TOO_MANY };
}

/** --racks moves the brokers, and their voters with them. One without an id is placed only if every broker is a voter. */
function inGivenRacks(
  voters: readonly ClusterVoter[],
  racks: Values["racks"],
  brokers?: Brokers,
): readonly ClusterVoter[] {
  if (racks?.origin.kind !== "flag") return voters;
  const combined = voters.filter(({ isBroker }) => isBroker);
  const byId = combined.map(({ id }) => brokers?.racks.get(id ?? -1) ?? null);
  const found = byId.includes(null) && racks.value?.length === combined.length ? [...racks.value] : byId;
  // Where the flag has other names for the racks than the files, no voter can be told to share one with a broker.
  const names = new Set([...(racks.value ?? []), ...(brokers?.racks.values() ?? [])]);
  const areAlike = voters.some(({ rack }) => rack !== null && names.has(rack));
  return voters.map((voter) => ({
    ...voter,
    rack: voter.isBroker ? (found.shift() ?? null) : areAlike ? voter.rack : null,
  }));
}

function hostsIn(words: readonly string[]): number[] {
  return words.flatMap((word) => parseVoter(word).broker ?? []);
}

/** The inputs may be a sample of the brokers, so any id will do. */
function assertVotersCount(words: readonly string[], brokers = Infinity): void {
  const hosts = hostsIn(words);
  const malformed = words.find((word) => Number.isNaN(parseVoter(word).broker));
  if (malformed) throw new InputError(`"${malformed}" in controllers names no broker; write its id, such as @2`);
  const problem = findVoterProblem(words, hosts);
  if (problem) throw new InputError(problem);
  if (hosts.length > brokers)
    throw new InputError(`controllers names ${hosts.length} brokers, and the cluster has ${brokers}`);
}

/** A misspelt rack, or an id without its `@`, would read as a site of its own, which no outage of brokers touches. */
function assertVotersFit(words: readonly string[], { racks }: Brokers): void {
  const problem = findVoterProblem(words, [...racks.keys()]);
  if (problem) throw new InputError(problem);
  const names = [...new Set(racks.values())].flatMap((rack) => rack ?? []);
  const apart = words.flatMap((word) => parseVoter(word).rack ?? []).filter((rack) => !names.includes(rack));
  for (const rack of apart) {
    const meant = names.find((name) => name.toLowerCase() === rack.toLowerCase());
    if (meant) throw new InputError(`controllers names rack ${rack}, which the brokers spell ${meant}`);
  }
  if (new Set(apart).size === words.length && apart.every((word) => racks.has(Number(word))))
    throw new InputError(
      `controllers takes racks, and no broker is known to be in rack ${listFew(apart, "or")}; for voters on these brokers, write ${words.map((id) => `@${id}`)}`,
    );
}

/** --controllers gives the voters' racks in order, and leaves their roles. A list with `@2` in it gives the roles too. */
function placed(shown: readonly ClusterVoter[], words: readonly string[], brokers?: Brokers): ClusterVoter[] {
  const hasRoles = hostsIn(words).length > 0;
  return words.map(parseVoter).map(({ broker: id, rack = null, down }, index) => {
    if (id !== undefined)
      return { ...shown.find((voter) => voter.id === id), id, rack: brokers?.racks.get(id) ?? null, isBroker: true };
    if (down) return { rack, isBroker: false, alive: false, staysDown: true };
    return { isBroker: false, ...(!hasRoles && (shown[index] as object)), rack };
  });
}
