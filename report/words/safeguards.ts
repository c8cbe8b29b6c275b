import type { SAFEGUARD_SINCE, Safeguard } from "../../settings/safeguards.ts";

type Shipped = { [Id in Safeguard]: (typeof SAFEGUARD_SINCE)[Id] extends null ? never : Id }[Safeguard];

/** What each of Kafka's own safeguards ensures. Our repairs are told by the defects that they repair. */
export const ENSURES: Readonly<Partial<Record<Safeguard, string>>> = {
  "epoch-truncation": "followers truncate by leader epoch, not to their high watermark",
  "epoch-in-reply": "follower and leader find an epoch that both have",
  "fetch-fencing": "a fetch from another leader epoch is refused",
  "join-at-epoch-start": "a follower joins only with all that the leader had when elected",
  "maximal-isr": "the high watermark waits for a replica whose admission is pending",
  "isr-eligibility": "fenced and stopping brokers stay out of the ISR",
  "broker-epochs": "a late request cannot admit a broker that has restarted since",
  "unclean-restart-detection": "with ELR, a broker that shut down uncleanly stops being a candidate",
  "strict-min-isr": "nothing commits below min ISR",
  "offset-not-available": "clients never see the latest offset fall",
  "clean-election": "a replica that may lack records is elected only if that is allowed",
  "min-isr-check": "acks=all is refused below min ISR",
  deduplication: "an idempotent producer's retry is not appended twice",
  "reassignment-awaits-target": "a reassignment waits for every target replica",
  "registration-leaves-isr": "a broker that registers again leaves every ISR",
  "transaction-verification": "a leader asks the coordinator before a write opens a transaction",
  "transaction-epochs": "each transaction has its own producer epoch",
  "fetch-response-epoch": "a follower drops the answer to a fetch of another leader epoch",
  "last-leader-active": "the last known leader is elected only once it is unfenced",
  "reassignment-ignores-bystanders": "a reassignment waits for the replicas that stay only if it lowers their number",
} satisfies Record<Shipped, string>;
