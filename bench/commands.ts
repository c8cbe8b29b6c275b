import { listing, type TopicKind } from "./inputs.ts";
import { type Job, measure } from "./process.ts";
import { printHeader, printRow } from "./table.ts";

const GROUPS: readonly TopicKind[] = [
  [3, "min.insync.replicas=2"],
  [3, "min.insync.replicas=1"],
  [2, "min.insync.replicas=2"],
  [1, "min.insync.replicas=2"],
  [3, "min.insync.replicas=2,unclean.leader.election.enable=true"],
];

function timeCommand(label: string, ...command: Parameters<typeof measure>): void {
  const { ms, peakMb } = measure(...command);
  printRow(label, ms, peakMb);
}

printHeader("Commands (medians)", "Command", "ms", "Peak MB");
const listed = (topics: number): Job => ({
  args: ["check", "topics.txt"],
  files: listing(topics, 6, GROUPS),
  exits: [1],
});
timeCommand("Node alone", { args: [] }, 9);
timeCommand("--help", { args: ["--help"] }, 9);
timeCommand("check, a pass", { args: "check --rf 3 --min-isr 2".split(" ") }, 5);
timeCommand("check, a loss and its fix", { args: "check --rf 3 --min-isr 2 --acks 1".split(" "), exits: [1] }, 5);
timeCommand("check, 1,000 topics in 5 groups", listed(1000), 3);
timeCommand("check, 10,000 topics in 5 groups", listed(10_000), 3);
timeCommand(
  "matrix, 54 cells",
  { args: "matrix --rf 1,2,3 --min-isr 1,2,3 --acks 0,1,all --unclean true,false".split(" ") },
  1,
);
