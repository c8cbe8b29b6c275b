// Why an answer differs between two releases, in words.

import type { Cause } from "../../commands/upgrade/path.ts";
import { listFew } from "../../settings/lists.ts";
import type { Rules } from "../../settings/rules.ts";
import { ENSURES } from "./safeguards.ts";

/** The rules that change with a release and have no safeguard, each as it is afterwards. */
const RULE_WORDS: Partial<Record<keyof Rules, string>> = {
  minIsrCapped: "min.insync.replicas counts only up to the number of replicas",
  uncleanSettingHonoured: "KRaft honours unclean.leader.election.enable",
  truncation: "followers learn from every fetch where to truncate",
  staleFetchRefused: "a leader refuses fetches from a broker's earlier process",
  shutdownStopsFetcher: "a broker that is shutting down stops fetching",
  shrinkBumpsEpoch: "a shrinking ISR does not raise the leader epoch",
  gracePeriod: "a write waits for other followers outside the ISR",
  caughtUpBy: "another test keeps a follower in the ISR",
  equalLeoIsCaughtUp: "a follower with the whole log stays in the ISR",
  lagByMessages: "lag is measured in time, not in messages",
  transactionsAndDeletion: "there are transactions and DeleteRecords",
  truncationRefreshesLso: "not every truncation works out the last stable offset again",
  followerReads: "consumers can read from followers",
  resendInNewEpoch: "a batch that is refused as out of order is sent again in a new producer epoch",
  rebuildKeepsProducers: "a deletion has other effects on producer state",
  reassignmentKeepsMinIsr: "a reassignment can end below min ISR",
  reassignmentAwaits: "a reassignment waits for other replicas",
};

const SETTING_WORDS: Record<string, string> = {
  "elr=true": "eligible leader replicas are on (elr=true)",
  "elr=false": "eligible leader replicas are off (elr=false)",
  "mode=kraft": "KRaft takes the place of ZooKeeper",
  "mode=zookeeper": "ZooKeeper takes the place of KRaft",
};

export function describeCause(cause: Cause): string {
  if (cause.kind === "setting")
    return SETTING_WORDS[`${cause.key}=${cause.after}`] ?? `${cause.key} is ${cause.after}, not ${cause.before}`;
  if (cause.kind === "safeguard") return `from ${cause.since} on, ${ENSURES[cause.safeguard]} (${cause.safeguard})`;
  const rules = cause.rules.map((rule) => RULE_WORDS[rule] ?? rule);
  if (rules.length === 0) return `it came with ${cause.since}`;
  return `from ${cause.since} on, ${rules.length > 1 ? "one or more of: " : ""}${listFew(rules)}`;
}
