import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { unwrap } from "../report/unwrap.ts";
import { invoke, printed } from "./isrcheck.ts";

const sample = (name) => resolve("test/fixtures/config", name);

test("the usual settings pass, and the verdict names its budget and effort", async () => {
  const { status, stdout } = await invoke("check --rf 3 --min-isr 2 --acks all");
  expect(status).toBe(0);
  expect(unwrap(stdout)).toMatch(
    /a broker lost for good plus any number of .* kill -9s, except through 3 known defects of Kafka .* every order of these faults \(\d+ states\); races between messages only by sample \([\d,]+ runs/,
  );
  expect(stdout).toContain("each case tried, 3 runs");
  expect(unwrap(stdout)).toMatch(/Assumed: .*kafka=4\.4/);
});

test("the acks=1 loss reads in ten lines, and both printed commands reproduce it", async () => {
  const first = await invoke("check --rf 3 --min-isr 2 --acks 1");
  expect(first.status).toBe(1);
  const lines = first.stdout.split("\n");
  const story = lines.slice(
    lines.findIndex((line) => line.includes("broker 1 ")),
    lines.findIndex((line) => line.includes("LOST")) + 1,
  );
  expect(story.length).toBeGreaterThan(3);
  expect(story.length).toBeLessThanOrEqual(10);

  expect((await invoke(`${printed(first.stdout, "Replay")} --format json`, first)).json().outcome).toBe("reproduced");
  const again = await invoke(printed(first.stdout, "By seed"));
  const file = printed(first.stdout, "Replay").split(" ")[1];
  expect(readFileSync(join(again.cwd, file), "utf8")).toBe(readFileSync(join(first.cwd, file), "utf8"));
});

test("JSON keeps loss and blocked writes apart", async () => {
  const run = await invoke("check --rf 3 --min-isr 3 --runs 100 --format json");
  expect(run.status).toBe(1);
  expect(run.json()).toMatchObject({
    schema: 1,
    status: "fail",
    results: [
      {
        cluster: null,
        settings: { "min.insync.replicas": { value: 3, origin: { kind: "flag" } } },
        durability: { status: "pass", method: "sampled", runs: 100 },
        availability: {
          status: "fail",
          method: "exhaustive",
          faults: { stop: 1 },
          report: expect.stringMatching(/\.json$/),
        },
      },
    ],
  });
});

test.each([
  ["broker-syntax.properties", 1, /FAIL/],
  ["producer-min-isr.properties", 3, /server\.properties, or --assume replication\.factor/],
  ["bad-trailing-comment.properties", 2, /bad-trailing-comment\.properties:4: .*min\.insync\.replicas.*comment/],
])("%s exits %i", async (name, code, output) => {
  const { status, stdout, stderr } = await invoke(["check", sample(name)]);
  expect(unwrap(stdout) + stderr).toMatch(output);
  expect(status).toBe(code);
});
