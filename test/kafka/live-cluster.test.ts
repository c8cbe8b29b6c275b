// The tests share one cluster and run in order: the last ones stop its brokers.
// With ISRCHECK_RECORD=1 they write test/fixtures/live-cluster again. ISRCHECK_KAFKA chooses the brokers' release.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { withConnection } from "../../kafka/inspect/connection.ts";
import { Gaps } from "../../kafka/inspect/gaps.ts";
import { inspectWith } from "../../kafka/inspect/inspect.ts";
import { checkOffsets } from "../../kafka/inspect/offsets.ts";
import { survey } from "../../kafka/inspect/survey.ts";
import { waitFor } from "../../kafka/poll.ts";
import { MAIN, scratch } from "../cli/isrcheck.ts";
import { childrenOf } from "./children.ts";
import { BROKERS, SECRETS, startSecuredCluster } from "./secured-cluster.ts";

const RELEASE = process.env.ISRCHECK_KAFKA ?? "4.2";
const PATIENT = ["--timeout", "5m"];
const BUSY = { topic: "busy", partitionIndex: 0, leaderId: 1 };

let live: Awaited<ReturnType<typeof startSecuredCluster>>;

/** Every order of `factor` distinct brokers, in turn. */
function placement(count, factor) {
  const orders = (left) =>
    left === 0
      ? [[]]
      : orders(left - 1).flatMap((ids) => BROKERS.filter((id) => !ids.includes(id)).map((id) => [...ids, id]));
  return Array.from({ length: count }, (_, index) => orders(factor)[index % orders(factor).length]);
}

beforeAll(async () => {
  live = await startSecuredCluster(RELEASE);
  await live.createTopic("busy", [[1, 2, 3]]);
  await live.createTopic("orders", placement(24, 3));
  await live.createTopic("metrics", placement(12, 2), { "min.insync.replicas": 1 });
  await live.createTopic("ledger", placement(9, 3), { "min.insync.replicas": 3 });
  await live.createTopic("scratch", placement(4, 1), { "min.insync.replicas": 1 });
  await waitFor("50 partitions", async () => (await live.partitions()).size === 50);
  for (const partition of (await live.partitions()).values())
    await waitFor("a write", async () => (await live.produce(partition)) === "NONE");
});
afterAll(() => live?.close());

function commandLine(pid) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, "utf8");
  } catch {
    return "";
  }
}

/** The cluster's proxy runs in this process, so the command cannot be waited for synchronously. */
function launch(args) {
  const [cwd, temporary] = [scratch(), scratch()];
  const child = spawn(process.execPath, [MAIN, ...args], { cwd, env: { ...process.env, TMPDIR: temporary } });
  const started = new Map();
  const watch = setInterval(() => {
    for (const pid of childrenOf(child.pid)) started.set(pid, commandLine(pid) || started.get(pid));
  }, 50);
  const finish = async () => {
    const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
    clearInterval(watch);
    const files = readdirSync(cwd, { recursive: true }).map((name) => join(cwd, name));
    const written = files.flatMap((file) => (statSync(file).isFile() ? readFileSync(file, "utf8") : []));
    // Every password in these tests has this word in it.
    expect([stdout, stderr, ...written, ...started.values()].join()).not.toContain("s3cret");
    expect([...started.keys()].filter((pid) => existsSync(`/proc/${pid}`))).toEqual([]);
    expect(readdirSync(temporary)).toEqual([]);
    return { status, stdout, stderr, written, json: () => JSON.parse(stdout) };
  };
  return { child, hasJvm: () => [...started.values()].some((line) => line?.includes("Inspector")), done: finish() };
}

const isrcheck = (...args) => launch(args.flat()).done;
const as = (user, edit) => ["--bootstrap-server", live.secured, "--command-config", live.commandConfig(user, edit)];

async function record(name, user) {
  // Of another release, only what it tells of a broker that is down is kept.
  if (!process.env.ISRCHECK_RECORD || (RELEASE !== "4.2" && name !== "degraded")) return;
  const calls = [];
  const connection = { bootstrapServer: live.secured, commandConfig: live.commandConfig(user), timeoutMs: 300_000 };
  await withConnection(connection, (read) => {
    const recording = async (op, fields) => {
      const answer = await read(op, fields);
      calls.push(JSON.stringify({ op, fields, answer }));
      return answer;
    };
    return inspectWith(recording, "kafka:9092", { withOffsets: true }, async () => {});
  });
  writeFileSync(`test/fixtures/live-cluster/${name}-${RELEASE}.jsonl`, `${calls.join("\n")}\n`);
}

test("over SASL and TLS, the documented ACLs read everything, and no password reaches an output", async () => {
  const run = await isrcheck("check", as("auditor"), PATIENT, "--runs", "1", "--format", "json", "--html", "page.html");
  const { unread, offsets, results } = run.json();
  expect([run.status, unread, offsets.status, offsets.partitions.length]).toEqual([1, [], "pass", 50]);
  expect(results.find(({ topics }) => topics.includes("ledger")).settings).toMatchObject({
    "min.insync.replicas": { value: 3, origin: { file: live.secured } },
    kafka: { value: RELEASE },
    elr: { value: RELEASE !== "3.9" },
  });
  // The page and the reports of the failing topics were searched for passwords too.
  expect(run.written.length).toBeGreaterThan(1);
  await record("healthy", "auditor");
});

test.each([
  ["a wrong password", [SECRETS.auditor, "wrong-s3cret"], /SASL authentication failed/],
  [
    "a password without its quotes",
    [`"${SECRETS.auditor}"`, "my s3cret word"],
    /SASL settings are missing or malformed/,
  ],
  ["a password run into another value", ["=SASL_SSL\n", "=SASL_SSL s3cret\n"], /the value of security.protocol$/m],
  ["a mechanism that is not offered", [/=PLAIN(.*)plain.Plain/s, "=SCRAM-SHA-256$1scram.Scram"], /sasl.mechanism/],
  ["an untrusted certificate", [/^ssl.*/gm, ""], /certificate is not trusted/],
  ["a wrong store password", [SECRETS.store, "wrong-s3cret"], /password of a key store.* is wrong/],
  ["a missing store", ["trust.p12", "absent.p12"], /cannot be opened/],
])("%s is named, and not repeated", async (_, [from, to], message) => {
  const run = await isrcheck(
    "explain",
    as("auditor", (config) => config.replace(from, to)),
    PATIENT,
  );
  expect([run.status, run.stdout, run.stderr]).toEqual([2, "", expect.stringMatching(message)]);
});

test("a client without TLS is told to check its protocol", async () => {
  const run = await isrcheck("explain", "--bootstrap-server", live.secured, "--timeout", "3s");
  expect([run.status, run.stderr]).toEqual([2, expect.stringContaining("check security.protocol")]);
});

test("topics that the user may not describe are missed, unless they are not asked about", async () => {
  const check = ["check", ...as("intern"), ...PATIENT, "--runs", "1", "--format", "json"];
  const all = await isrcheck(check);
  expect(all.json().unread.map(({ reason }) => reason)).toEqual([
    "this user may not describe topics ledger, metrics, orders, scratch",
  ]);
  expect(all.status).not.toBe(0);
  const one = await isrcheck(check, "--topic", "busy");
  expect([one.status, one.json().unread]).toEqual([0, []]);
  await record("hidden", "intern");
});

test.runIf(existsSync("/proc/self")).each(["check", "explain"])("Ctrl-C during %s ends the JVM", async (command) => {
  // Without TLS it waits for the whole timeout.
  const { child, hasJvm, done } = launch([command, "--bootstrap-server", live.secured, ...PATIENT]);
  await waitFor("the client's JVM", hasJvm);
  child.kill("SIGINT");
  expect((await done).status).toBe(130);
});

test("a busy partition gives no false alarm, although the reads in the other order would", async () => {
  let isBusy = true;
  const writers = Array.from({ length: 4 }, async () => {
    while (isBusy) await live.produce(BUSY, 1);
  });
  onTestFinished(async () => {
    isBusy = false;
    await Promise.all(writers);
  });
  await withConnection({ bootstrapServer: live.plain(), timeoutMs: 300_000 }, async (read) => {
    const gaps = new Gaps("");
    const found = await survey(read, (name) => name === "busy", gaps);
    const hws = new Set();
    while (hws.size < 100) {
      const looksAgain = () => expect.unreachable("the first reading was suspect");
      const { status, partitions } = await checkOffsets(read, found, gaps, looksAgain);
      expect(status).toBe("pass");
      hws.add(partitions[0].hw);
    }
    expect(gaps.unread).toEqual([]);
    const offset = async (of, id) => (await read("offsets", { of, asked: { [id]: { busy: [0] } } }))[id]["busy-0"];
    await waitFor("a HW past an earlier log end", async () => (await offset("log-end", 2)) < (await offset("hw", 1)));
  });
});

test("a stalled follower's lag is counted", async () => {
  expect(await live.produce(BUSY)).toBe("NONE");
  const release = live.cluster.proxy.hold(({ from, to }) => from === 3 && to === 1);
  onTestFinished(release);
  for (let count = 0; count < 5; count++) await live.produce(BUSY, 1);
  const run = await isrcheck("check", as("auditor"), PATIENT, "--topic", "busy", "--runs", "1");
  expect(run.stdout).toMatch(/PASS {2}Offsets: .*\n +Lag: +broker 3: behind in 1 partition, most by 5 in busy-0\n/);
});

test("a broker that the cluster counts as up, and that does not answer, is unread", async () => {
  onTestFinished(live.cluster.proxy.hold(({ from, to }) => from === 0 && to === 3));
  const run = await isrcheck("check", "--bootstrap-server", live.plain(), "--timeout", "30s", "--topic", "busy");
  expect(run.status).toBe(3);
  for (const what of ["settings of", "offsets on"])
    expect(run.stdout).toContain(`the ${what} broker 3 could not be read: no answer came in time`);
});

async function stop(id) {
  await live.cluster.end(id, "SIGTERM");
  for (const from of BROKERS.filter((other) => live.cluster.running(other)))
    await waitFor(`broker ${id} to leave`, async () =>
      [...(await live.partitions(from)).values()].every(
        ({ leaderId, isrNodes }) => leaderId === -1 || !isrNodes.includes(id),
      ),
    );
}

/** What a producer with acks=all finds. */
async function refusals() {
  const found = {};
  for (const [name, partition] of await live.partitions()) {
    const error = partition.leaderId === -1 ? "offline" : await live.produce(partition);
    if (error !== "NONE") found[name] = error === "NOT_ENOUGH_REPLICAS" ? "blocked" : error;
  }
  return found;
}

test("with one broker down, impact predicts exactly what stopping another blocks or takes offline", async () => {
  await waitFor("every replica in sync", async () =>
    [...(await live.partitions()).values()].every((one) => one.isrNodes.length === one.replicaNodes.length),
  );
  await stop(4);
  const before = await refusals();
  await record("degraded", "auditor");
  const run = await isrcheck("impact", as("auditor"), PATIENT, "--stop", "2", "--format", "json");
  const { partitions, already, unread, scope } = run.json();
  expect([run.status, unread, scope.partitions]).toEqual([1, [], 50]);
  const byName = (list, field) => Object.fromEntries(list.map((one) => [`${one.topic}-${one.partition}`, one[field]]));
  expect(byName(already, "state")).toEqual(before);

  await stop(2);
  const changed = Object.entries(await refusals()).filter(([name, state]) => before[name] !== state);
  const harmed = partitions.filter(({ after }) => after === "blocked" || after === "offline");
  expect(byName(harmed, "after")).toEqual(Object.fromEntries(changed));
  const count = (state) => changed.filter(([, found]) => found === state).length;
  expect([count("blocked"), count("offline")]).toEqual([expect.toSatisfy((n) => n >= 12), 3]);
});
