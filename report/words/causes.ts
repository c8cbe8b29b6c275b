// Why an answer differs between two releases, in words.

import type { Cause } from "../../commands/upgrade/path.ts";
import { listFew } from "../../settings/lists.ts";
import type { Rules } from "../../settings/rules.ts";
import type { SAFEGUARD_SINCE, Safeguard } from "../../settings/safeguards.ts";

type Shipped = { [Id in Safeguard]: (typeof SAFEGUARD_SINCE)[Id] extends null ? never : Id }[Safeguard];

const SAFEGUARD_WORDS: Record<Shipped, string> = {
  "epoch-truncation": "followers truncate by leader epoch, not to their high watermark",
  "epoch-in-reply": "follower and leader truncate to an epoch that both have",
  "fetch-fencing": "a fetch from another leader epoch is refused",
  "join-at-epoch-start": "a follower joins the ISR only with all that the leader had when elected",
  "maximal-isr": "a write waits for a replica that is about to join the ISR",
  "isr-eligibility": "fenced and stopping brokers stay out of the ISR",
  "broker-epochs": "a late request cannot put a restarted broker in the ISR",
  "unclean-restart-detection": "with ELR, a broker that shut down uncleanly stops being a candidate",
  "strict-min-isr": "nothing commits below min ISR",
  "offset-not-available": "clients never see the latest offset fall",
  "clean-election": "unclean election can be turned off",
  "min-isr-check": "acks=all is refused below min ISR",
  deduplication: "an idempotent producer's retry is not appended twice",
  "reassignment-awaits-target": "a reassignment waits for every target replica",
  "registration-leaves-isr": "a broker that registers again leaves every ISR",
  "fetch-response-epoch": "a follower drops the answer to a fetch of another leader epoch",
  "last-leader-active": "the last known leader is elected only once it is up",
  "reassignment-ignores-bystanders": "a reassignment waits for the replicas that stay only if it lowers their number",
  "transaction-verification": "a leader asks the coordinator before a write opens a transaction",
  "transaction-epochs": "each transaction has its own producer epoch",
};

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
  if (cause.kind === "safeguard")
    return `from ${cause.since} on, ${SAFEGUARD_WORDS[cause.safeguard as Shipped]} (${cause.safeguard})`;
  const rules = cause.rules.map((rule) => RULE_WORDS[rule] ?? rule);
  if (rules.length === 0) return `it came with ${cause.since}`;
  return `from ${cause.since} on, ${rules.length > 1 ? "one or more of: " : ""}${listFew(rules)}`;
}
