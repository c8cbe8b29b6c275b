// Where the voters must be for the quorum to outlast an outage.

import type { ClusterVoter, Quorum } from "../../../config/configuration.ts";
import type { Brokers } from "../../../config/placement.ts";
import { UNKNOWN_RACK } from "../../../config/resolve/modelled-voters.ts";
import { formatVoter, MAX_VOTERS } from "../../../settings/voters.ts";

/** `racks`, and made-up ones after them, up to `count` in all. */
export function withNewRacks(racks: readonly string[], count: number): string[] {
  const names = new Set(racks);
  for (let number = names.size + 1; names.size < count; number++) names.add(`rack-${number}`);
  return [...names];
}

/** Enough voters to lose `down` of them. The new ones are combined if the others are. */
export function enlarged(quorum: Quorum, down: number): Quorum {
  const length = Math.max(quorum.voters.length, Math.min(2 * down + 1, MAX_VOTERS));
  const added = { rack: null, isBroker: quorum.voters.some(({ isBroker }) => isBroker) };
  return { ...quorum, voters: Array.from({ length }, (_, index) => quorum.voters[index] ?? added) };
}

/** An odd number of voters, with a minority in each rack. As few move as possible, and those become dedicated. */
export function spread(quorum: Quorum, brokerRacks: readonly string[]): Quorum {
  const length = Math.max(3, quorum.voters.length | 1);
  const racks = withNewRacks([...brokerRacks, ...quorum.voters.flatMap(({ rack }) => rack ?? [])], 3);
  const staying: (ClusterVoter | undefined)[] = [];
  const countIn = (rack: string | null): number => staying.filter((voter) => voter?.rack === rack).length;
  for (const voter of quorum.voters) staying.push(2 * (countIn(voter.rack) + 1) < length ? voter : undefined);
  for (let index = 0; index < length; index++) {
    const [rack] = racks.toSorted((a, b) => countIn(a) - countIn(b));
    staying[index] ??= { rack, isBroker: false };
  }
  return { ...quorum, voters: staying.flatMap((voter) => voter ?? []) };
}

function wordOf({ rack, staysDown }: ClusterVoter): string {
  return formatVoter({ rack: rack ?? UNKNOWN_RACK, down: staysDown });
}

export function racksOfVoters(quorum: Quorum | undefined): string {
  return `${quorum?.voters.map(wordOf) ?? ""}`;
}

/** As --controllers takes them. Racks alone would drop the roles that an earlier `@2` gave. */
export function votersFlag(quorum: Quorum, brokers: Brokers | undefined): string {
  const combined = quorum.voters.filter(({ isBroker }) => isBroker);
  if (combined.some(({ id, rack }) => id === undefined || (brokers && brokers.racks.get(id) !== rack)))
    return racksOfVoters(quorum);
  return `${quorum.voters.map((voter) => (voter.isBroker ? formatVoter({ broker: voter.id }) : wordOf(voter)))}`;
}
