// A cluster of many partitions on many brokers.

import seedrandom from "seedrandom";
import { times } from "../inputs.ts";
import type { Case, Cases } from "./case.ts";

const [BROKERS, RACKS, PER_TOPIC] = [200, 4, 20];
/** It is down, so it is in no ISR. */
const ABSENT = 17;

/** Three replicas in three racks, on brokers drawn at random, so that hardly two partitions share their brokers. */
function describeCluster(partitions: number): string {
  const random = seedrandom("cluster");
  const below = (bound: number): number => Math.floor(random() * bound);
  return times(partitions, (index) => {
    const [number, partition, first] = [Math.floor(index / PER_TOPIC), index % PER_TOPIC, below(RACKS)];
    const topic = `Topic: service-${number}.events`;
    const configs = `min.insync.replicas=${number % 10 === 0 ? 1 : 2}`;
    const header = `${topic}\tTopicId: id${number}\tPartitionCount: ${PER_TOPIC}\tReplicationFactor: 3\tConfigs: ${configs}\n`;
    const replicas = [0, 1, 2].map((step) => below(BROKERS / RACKS) * RACKS + ((first + step) % RACKS));
    // Only some topics have a replica there, which leaves some brokers safe to restart and some not.
    const placed = replicas.map((id) => (id === ABSENT && number % 200 !== 1 ? id + RACKS : id));
    const isr = placed.filter((id) => id !== ABSENT);
    const row = `\t${topic}\tPartition: ${partition}\tLeader: ${isr[0]}\tReplicas: ${placed}\tIsr: ${isr}\tElr: \tLastKnownElr: \n`;
    return partition === 0 ? header + row : row;
  }).join("");
}

const racks = ["--racks", times(BROKERS, (id) => `${id}=rack-${id % RACKS}`).join()];

function onCluster(...args: string[]): Case {
  const job: Case["job"] = (size) => ({
    args: [...args, "topics.txt"],
    files: { "topics.txt": describeCluster(size) },
    exits: [0, 1],
  });
  return { sizes: [20_000, 200_000], unit: "partitions", job };
}

export const CLUSTER_CASES: Cases = {
  "cluster-check": onCluster("check", ...racks),
  "cluster-roll": onCluster("impact", "--roll", ...racks),
  "cluster-roll-no-racks": onCluster("impact", "--roll"),
};
