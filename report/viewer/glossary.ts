import { type Child, definitions } from "./dom.ts";

/** Each term, the words that call for it, and what it means. */
const TERMS: readonly (readonly [term: string, usedAs: RegExp, meaning: string])[] = [
  ["PASS", /\bPASS\b/, "Nothing was found that breaks what was asked. It says nothing of what was not asked."],
  ["INCONCLUSIVE", /\bINCONCLUSIVE\b/, "Neither shown to be safe nor to fail. It does not count as a pass."],
  ["WAIVED", /\bWAIVED\b/, "A failure that the policy accepts, with its reason."],
  [
    "Policy, gate",
    /\b(policy|gate)\b/i,
    "What a topic must meet: the faults to survive, and how much may be down while writes go on.",
  ],
  ["Acknowledged", /\backnowledged\b/i, "The producer was told that the write is stored."],
  ["Replica", /\breplicas?\b/i, "One broker's copy of a partition."],
  ["rf", /\brf\b|replication\.factor/, "Replication factor: how many brokers hold a copy."],
  ["min ISR", /\bmin[ -]isr\b|min\.insync/i, "With fewer replicas in sync than this, acks=all writes are refused."],
  ["acks", /\backs\b/, "Whom the producer waits for: nobody (0), the leader (1), or every in-sync replica (all)."],
  ["Unclean", /\bunclean\b/i, "An election of a replica that is not in sync. What it lacks is lost."],
  ["Log", /\blog\b/, "A broker's copy of the records. The number under a cell is its position, or offset."],
  [
    "Leader",
    /\blead(s|ers?)\b/i,
    "The one broker that takes writes. The others copy it, and erase what it does not have.",
  ],
  ["Follower", /\bfollowers?\b/, "A replica that copies the leader. A lagging one is alive, but has stopped copying."],
  [
    "Epoch",
    /\bepoch\b/,
    "Goes up with each change of leader. A record has the colour and number of the epoch that wrote it.",
  ],
  [
    "HW",
    /\bHW\b|high watermark/,
    "High watermark. Records before it count as safe, and readers may get them. A story stripes the others.",
  ],
  ["LSO", /\bLSO\b/, "Last stable offset: a reader of committed transactions gets only what lies before it."],
  ["LEO", /\bLEO\b/, "Log end offset: where the broker's next record goes."],
  ["Flushed", /\bflushed\b/, "Records to its left, underlined, are on disk. A power loss can take the others."],
  [
    "ISR",
    /\bISR\b|\bin.sync\b/i,
    "In-sync replicas: the brokers that are trusted to have every safe record, and so may become leader.",
  ],
  ["ELR", /\bELR\b/i, "Eligible leader replicas: brokers that left the ISR, but are still trusted to lead."],
  [
    "Controller",
    /\bcontrollers?\b/i,
    "Decides who leads and who is in sync. Brokers hear of it later; in a story, ≠ marks a belief that differs.",
  ],
  [
    "Quorum",
    /\b(quorum|voters?)\b/i,
    "The controllers, or voters. Without a majority of them, no leader or ISR can change.",
  ],
  ["Fenced", /\bfenced\b/, "The controller does not count this broker as alive."],
  ["Rack", /\bracks?\b/i, "Brokers that can fail together, such as those in one zone."],
  ["Blocked", /\bblocked\b/i, "Writes are refused, or are stored but cannot be read."],
  ["Offline", /\boffline\b/i, "The partition has no leader, so no reads or writes."],
  ["Batch", /\bbatch \d/i, "Brokers that can restart at the same time."],
  ["kill -9", /kill -9|\bkilled\b/, "The broker's process dies without warning. Its log survives."],
  ["Power loss", /\bpower.loss|loses power/, "The machine dies, and can lose what was not yet on disk."],
  ["Wiped disk", /wiped disk|disk-loss/, "The broker comes back with an empty disk."],
  [
    "Race",
    /\braces?\b/,
    "An unlucky order of messages. Races are sampled at random, so a pass does not rule them out.",
  ],
  ["Known defect", /known defect/i, "A bug in Kafka itself, by which it can break its own promises."],
];

/** Explains the terms that `view` uses, and those in `more`. */
export function glossary(view: HTMLElement, more: readonly string[] = []): Child {
  const walker = document.createTreeWalker(view, NodeFilter.SHOW_TEXT);
  const texts = new Set(more);
  while (walker.nextNode()) texts.add(walker.currentNode.textContent ?? "");
  const text = [...texts].join("\n");
  const used = TERMS.filter(([, usedAs]) => usedAs.test(text)).map(([term, , meaning]) => [term, meaning] as const);
  return definitions("glossary", "How to read this", used);
}
