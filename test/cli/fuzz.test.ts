import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { invoke, isrcheck, printed } from "./isrcheck.ts";

test("a counterexample comes back byte for byte by seed, replays, and is gone with the safeguard restored", async () => {
  const first = await invoke("fuzz --without maximal-isr --seed cli --runs 20000");
  expect(first.status).toBe(1);
  const file = printed(first.stdout, "Replay").split(" ")[1];
  // In another process, so that nothing left in this one can help.
  const again = isrcheck(`${printed(first.stdout, "By seed")} --format json`);
  expect(again.json()).toMatchObject({ status: "fail", runs: 1, violation: { report: file } });
  expect(readFileSync(join(again.cwd, file), "utf8")).toBe(readFileSync(join(first.cwd, file), "utf8"));
  expect((await invoke(["replay", file], first)).status).toBe(1);
  expect([0, 3]).toContain((await invoke(["replay", file, "--without", "none"], first)).status);
});

test("a pass prints the command that repeats it", async () => {
  const first = await invoke("fuzz --time 100ms");
  expect(first.status).toBe(0);
  const { steps } = (await invoke(`${printed(first.stdout, "Repeat")} --format json`)).json();
  expect(first.stdout).toContain(`${steps.toLocaleString("en-US")} steps`);
});

test("a search in which nothing is acknowledged is inconclusive", async () => {
  const run = await invoke("fuzz --kafka 3.6 --rf 1 --min-isr 2 --acks all --faults none --runs 20 --format json");
  expect([run.status, run.json().status]).toEqual([3, "inconclusive"]);
});

test("shrink removes what someone added to a report, and replay reports an impossible event", async () => {
  const found = await invoke("fuzz --without min-isr-check --seed cli --format json");
  const { report: file, events } = found.json().violation;
  const report = JSON.parse(readFileSync(join(found.cwd, file), "utf8"));
  const write = (extra) =>
    writeFileSync(join(found.cwd, "edited.json"), JSON.stringify({ ...report, events: [extra, ...report.events] }));

  write({ type: "list-offsets", broker: 1 });
  expect((await invoke("shrink edited.json --format json", found)).json()).toMatchObject({
    eventsBefore: events + 1,
    violation: { events },
  });
  write({ type: "start", broker: 1 });
  const diverged = await invoke("replay edited.json --format json", found);
  expect([diverged.status, diverged.json().outcome, diverged.json().step]).toEqual([3, "diverged", 1]);
});
