// What the user gives is never dropped in silence.

import { expect, test } from "vitest";
import { withEphemeralStorage } from "../../commands/check/groups.ts";
import { parseBudget } from "../../settings/budget.ts";
import { invoke } from "../cli/isrcheck.ts";

test.each([
  ["none", undefined],
  ["lag=any,destroy=1", undefined],
  ["transient=any,stop=0,crash=0", undefined],
  ["crash=2", 2],
  ["crash=2,stop=0", 2],
  ["crash=2,disk-loss=0", 2],
  ["stop=1,crash=1,power-loss=1,disk-loss=1", 4],
  ["transient=2,stop=1", 3],
  ["transient=any,stop=0", "any"],
  ["power-loss=any", "any"],
])("on ephemeral storage, %s allows %s disk losses", (text, count) => {
  const budget = parseBudget("survive", text);
  expect(withEphemeralStorage(budget)).toEqual({ ...budget, "disk-loss": count });
});

test.each([
  ["--acks all --set acks=1", "acks", "all", "1 and as all"],
  ["--set acks=1 --acks all", "acks", "all", "1 and as all"],
  ["--set acks=all --set acks=1", "acks", "1", "all and as 1"],
  ["--assume acks=all --assume acks=1", "acks", "1", "all and as 1"],
  ["--min-isr 2 --set min.insync.replicas=1", "min.insync.replicas", 2, "1 and as 2"],
  ["--acks all --set acks=-1", "acks", "all", undefined],
  ["--acks all --assume acks=1", "acks", "all", undefined],
])("%s gives %s=%s", async (flags, key, value, both) => {
  const { json, stderr } = await invoke(`explain --rf 3 ${flags} --format json`);
  expect(json().topics[0].settings[key].value).toBe(value);
  expect(stderr).toBe(both ? `warning: ${key} is given as ${both}, and only the latter counts\n` : "");
});

test("a matrix's list beats --set, with a warning", async () => {
  const { json } = await invoke("matrix --rf 1 --acks 0,1 --set acks=all --runs 1 --format json");
  expect(json().cells.map(({ settings }) => settings.acks)).toEqual(["0", "1"]);
  expect(json().warnings).toEqual([{ message: "acks is given as all and as 0,1, and only the latter counts" }]);
});
