// Long scenarios and reports, up to their limit.

import { longReport, times } from "../inputs.ts";
import type { Case, Cases } from "./case.ts";

const SIZES = [1000, 10_000, 100_000];
const CONFIG = "config kafka=4.2 rf=3 min-isr=2 acks=all";

function scenario(round: (index: number) => string[], first: string[] = [], last: string[] = []): Case {
  const job: Case["job"] = (size) => {
    const rounds = times(Math.floor((size - 1 - first.length - last.length) / round(0).length), round);
    return { args: ["run", "."], files: { "long.scenario": [CONFIG, ...first, ...rounds.flat(), ...last].join("\n") } };
  };
  return { sizes: SIZES, unit: "lines", job };
}

function report(flags: readonly string[], acks?: "all"): Case {
  const args = ["replay", "long.json", ...flags];
  return { sizes: SIZES, unit: "events", job: (size) => ({ args, files: longReport(size, acks), exits: [1] }) };
}

export const RUN_CASES: Cases = {
  "scenario-expect": scenario((at) => [
    `produce m${at}`,
    `expect hw=${at + 1} leo.2=${at + 1} lso=${at + 1} result.m${at}=ok lost=none`,
  ]),
  // Without the deletion, the scenario's own text would grow with the square of its lines.
  "scenario-lists": scenario((at) => [
    `produce m${at}`,
    `expect visible=m${at} committed=m${at} log.2=m${at}`,
    "delete-records -1",
  ]),
  "scenario-transactions": scenario((at) => [
    `produce m${at} txn`,
    at % 2 ? "commit" : "abort",
    `expect lso=${2 * at + 2}`,
  ]),
  "scenario-pending": scenario(
    (at) => [`produce m${at}`, `expect result.m${at}=pending visible=none`],
    ["lag 2"],
    ["heal"],
  ),
  "scenario-losses": scenario((at) => [
    `produce m${at} acks=1 unreplicated`,
    "stop 1",
    "start 1",
    "elect preferred",
    `expect result.m${at}=ok leader=1`,
  ]),
  "scenario-folder": {
    sizes: [500, 5000],
    unit: "files",
    job: (size) => ({
      args: ["run", "."],
      files: Object.fromEntries(times(size, (at) => [`${at}.scenario`, `${CONFIG}\nproduce a\nexpect hw=1\n`])),
    }),
  },
  "replay-text": report([]),
  "replay-json": report(["--format", "json"]),
  "replay-html": report(["--html", "page.html"]),
  "replay-waiting": report([], "all"),
};
