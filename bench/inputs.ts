// Large inputs that several benchmarks share.

import { readFileSync } from "node:fs";

export function times<T>(count: number, item: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => item(index));
}

export type TopicKind = readonly [replicationFactor: number, configs: string];

/** What `kafka-topics.sh --describe` prints. The topics take the kinds in turn. */
export function listing(
  topics: number,
  partitions = 1,
  kinds: readonly TopicKind[] = [[3, "min.insync.replicas=2"]],
): Record<string, string> {
  const describe = (index: number): string[] => {
    const [factor, configs] = kinds[index % kinds.length];
    const [topic, replicas] = [`Topic: s-${index}.events`, [1, 2, 3].slice(0, factor)];
    return [
      `${topic}\tTopicId: id${index}\tPartitionCount: ${partitions}\tReplicationFactor: ${factor}\tConfigs: ${configs}\n`,
      ...times(
        partitions,
        (id) => `\t${topic}\tPartition: ${id}\tLeader: 1\tReplicas: ${replicas}\tIsr: ${replicas}\n`,
      ),
    ];
  };
  return { "topics.txt": times(topics, describe).flat().join("") };
}

/** A committed loss, after as many other writes as make up this many events. */
export function longReport(size: number, acks?: "all"): Record<string, string> {
  const short = JSON.parse(readFileSync("shrink-reports/acks-1.json", "utf8"));
  const writes = times(size - short.events.length, (at) => ({ type: "produce", broker: 1, record: `w${at}`, acks }));
  const long = { ...short, events: [...writes, ...short.events], violation: { ...short.violation, step: size } };
  return { "long.json": JSON.stringify(long) };
}
