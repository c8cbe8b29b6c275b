import { describe, expect, test } from "vitest";
import { check, format } from "../../dist/index.js";
import { annotationsOf, render, renderPage } from "../../dist/report/render.js";
import { NO_COLORS } from "../../dist/report/text/terminal.js";
import { folder } from "../config/helpers.ts";
import { unwrap } from "../report/unwrap.ts";

const STYLE = { colors: NO_COLORS, program: "isrcheck" };
const SEARCH = { runs: 3, workers: 1 };
const topic = (name, factor, configs) =>
  `Topic: ${name} PartitionCount: 1 ReplicationFactor: ${factor} Configs: ${configs}\n`;
const changeOf = ({ changes }, wanted) => changes.find(({ what }) => what === wanted);

describe("of two topics, an upgrade changes one", () => {
  const files = {
    "t.txt": topic("risky", 2, "unclean.leader.election.enable=true") + topic("calm", 2, "retention.ms=1"),
  };
  const options = { ...SEARCH, survive: "stop=2", assume: { minInsyncReplicas: 1, uncleanLeaderElection: false } };
  const under = (kafka, root) => check(root, { ...options, settings: { kafka, mode: "kraft" } });

  test("which fails the gate, with each release's results as it gives them alone", async () => {
    const root = folder(files);
    const both = await under(["3.9", "3.8"], root);
    const [older, newer] = [await under("3.8", root), await under("3.9", root)];
    expect([older.status, newer.status, both.status, both.releases]).toEqual(["pass", "fail", "fail", ["3.8", "3.9"]]);
    expect(both.results).toEqual([newer.results[0], ...older.results, ...newer.results.slice(1)]);
    expect(older).not.toHaveProperty("upgrades");
    const [risky, calm] = both.upgrades[0].groups;
    expect(calm).toMatchObject({ topics: ["calm"], settings: [], changes: [], changesVerdict: false });
    expect([risky.topics, changeOf(risky, "durability")]).toEqual([
      ["risky"],
      {
        what: "durability",
        before: "pass",
        after: "fail",
        causes: [{ kind: "rules", rules: ["uncleanSettingHonoured"], since: "3.9" }],
      },
    ]);
  });

  test("and every format says which, and why", async () => {
    const result = await under("3.8,3.9", folder(files));
    const outputs = ["text", "markdown", "junit"].map((name) => unwrap(render(result, name, STYLE)));
    for (const output of [...outputs, renderPage(result, "isrcheck"), JSON.stringify(annotationsOf(result))]) {
      expect(output).toContain("1 of 2 topics fails on Kafka 3.9, 1 passes");
      expect(output).toContain("the upgrade from 3.8 to 3.9 changes the verdict of 1 topic");
      expect(output).toContain("KRaft honours unclean.leader.election.enable");
      expect(output).toContain("calm: no difference was found");
    }
    const names = outputs[2].match(/<testcase [^>]*>/g);
    expect(new Set(names).size).toBe(names.length);
  });
});

test("an upgrade that changes nothing says so", async () => {
  const result = await check([], { ...SEARCH, settings: { replicationFactor: 1, kafka: "4.3,4.4" } });
  expect(format(result)).toContain("the upgrade from 4.3 to 4.4 changes nothing that was checked");
});

test("a cluster on ZooKeeper is judged on 4.0 as if it had moved, with a warning", async () => {
  const root = folder({ "server.properties": "zookeeper.connect=a:1\nlog.dirs=/a\n" });
  const { warnings, upgrades } = await check(root, { ...SEARCH, survive: "none", settings: { kafka: "3.9,4.0" } });
  expect(warnings[0].message).toContain("as if the cluster had moved to KRaft");
  expect(upgrades[0].groups[0].settings).toEqual([{ key: "mode", before: "zookeeper", after: "kraft" }]);
});

test("a topic that only the later release has, and that fails, is a change of verdict", async () => {
  const root = folder({ "server.properties": "log.dirs=/a\nshare.coordinator.state.topic.replication.factor=1\n" });
  const { upgrades } = await check(root, { ...SEARCH, settings: { kafka: "3.9,4.2" } });
  const share = upgrades[0].groups.find(({ topics }) => topics.includes("__share_group_state"));
  expect(share).toMatchObject({ only: "4.2", changesVerdict: true });
});
