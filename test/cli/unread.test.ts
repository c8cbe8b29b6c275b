import { expect, test } from "vitest";
import { strictly } from "../../commands/check/verdict.ts";
import { explain, format } from "../../index.ts";
import { pageOf } from "../../report/html/results.ts";
import { render } from "../../report/render.ts";
import { NO_COLORS } from "../../report/text/terminal.ts";
import { fitAnnotations } from "../../report/workflow-commands.ts";
import { assertSafe } from "../../vitest.ts";
import { gate } from "../config/gate.ts";
import { folder } from "../config/helpers.ts";
import { unwrap } from "../report/unwrap.ts";
import { invoke } from "./isrcheck.ts";

const SERVER = "node.id=1\ndefault.replication.factor=3\nmin.insync.replicas=2\n";
const INVENTORY = { "hosts.yml": "kafka_broker:\n  hosts:\n    b1:\n" };
const STYLE = { colors: NO_COLORS, program: "isrcheck" };

test("what is unread leads every format of a check that would pass, as text", async () => {
  const { exit, result } = await gate("check", [folder({ "server.properties": SERVER, ...INVENTORY })]);
  expect([exit, result.results[0].status]).toEqual([3, "pass"]);
  const marked = { ...result, unread: [{ file: "<b>|\n::a", line: 4, reason: "why", advice: "do *this*" }] };
  const [text, json, markdown, junit] = ["text", "json", "markdown", "junit"].map((one) => render(marked, one, STYLE));
  expect(text).toMatch(
    /^INCONCLUSIVE {2}1 input .*\n\nINCONCLUSIVE {2}1 input .*\n +Unread: +<b>\|\\u000a::a:4: why\n +What to do: +do \*this\*\n\nPASS/,
  );
  expect(JSON.parse(json).unread).toEqual(marked.unread);
  expect(markdown).toMatch(/^## isrcheck: INCONCLUSIVE/);
  expect(markdown).toContain("| &lt;b&gt;\\|\\\\u000a::a:4: why | do \\*this\\* |");
  expect(junit).toMatch(/errors="1".*classname="isrcheck.unread" name="&#60;b&#62;[^"]*"><error message="why; do/s);
  expect(JSON.stringify(pageOf(marked, "isrcheck").cards[0])).toMatch(/inconclusive.*a:4: why.*What to do.*do \*this/);
});

test("a failure comes before what is unread", async () => {
  const { result } = await gate("check", [folder({ "server.properties": "node.id=1\n", ...INVENTORY })]);
  expect(render(result, "text", STYLE)).toMatch(/^FAIL.*\nINCONCLUSIVE.*hosts\.yml/s);
});

test.each(["check", "explain"])("%s exits 3 when all is unread, and says what to do", async (command) => {
  const cwd = folder(INVENTORY);
  const { status, stdout, stderr } = await invoke(`${command} .`, { cwd, env: { GITHUB_ACTIONS: "true" } });
  expect(status).toBe(3);
  expect(stdout).toMatch(/hosts\.yml: an Ansible inventory is not read\n.*check the server\.properties/);
  expect(stderr).toContain("::warning file=hosts.yml,title=Unread::an Ansible");
  for (const other of ["markdown", "junit"])
    expect((await invoke(`${command} . --format ${other}`, { cwd })).stdout).toContain("Ansible inventory");
});

test("assertSafe rejects what is unread, and its command has the same flags", async () => {
  const root = folder({ ...INVENTORY, "old/a": "" });
  await expect(assertSafe(root, { exclude: ["old"], strict: true })).rejects.toThrow(
    /Ansible.*--exclude old --strict/s,
  );
});

test("a long list is cut in text, and says so", async () => {
  const files = Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`${at}.yml`, INVENTORY["hosts.yml"]]));
  const text = format(await explain(folder(files)));
  expect(text.match(/Unread:/g)).toHaveLength(20);
  expect(text).toContain("10 more are not shown");
});

test("each level has its own ten annotations", () => {
  const many = (level, length) => Array.from({ length }, () => ({ level, message: "m" }));
  const fitted = fitAnnotations([...many("warning", 12), ...many("error", 10)]);
  expect(fitted.slice(0, 19)).toEqual([...many("error", 10), ...many("warning", 9)]);
  expect(fitted.slice(19)).toMatchObject([
    { level: "warning", message: expect.stringMatching(/^m \(2 more warnings/) },
  ]);
});

test("--strict leaves no verdict on an assumed value, until something gives it", async () => {
  const root = folder({ "server.properties": SERVER });
  const { exit, result } = await gate("check", [root], { strict: true });
  expect([exit, result.results[0].availability.status]).toEqual([3, "pass"]);
  expect(result.results[0].durability.reason).toMatch(/^it would pass.*--assume acks=VALUE/);
  const assume = { acks: "all", "unclean.leader.election.enable": false };
  expect((await gate("check", [root], { strict: true, assume })).exit).toBe(0);
  expect((await gate("check", [root], { strict: true, assume: { ...assume, acks: "1" } })).exit).toBe(1);
});

test("--strict takes a failure from an incomplete search, and no pass", () => {
  const verdict = { method: "sampled", runs: 1, operatorLevel: { complete: false, states: 9 } };
  expect(["pass", "fail"].map((status) => strictly({ ...verdict, status }).status)).toEqual(["inconclusive", "fail"]);
});

test("strict is a flag and a key of the policy", async () => {
  const check = "check --rf 2 --survive crash=1 --writable-with 0 --runs 5 --workers 1";
  const cwd = folder({ "isrcheck.yaml": "schema: 1\nstrict: true\n" });
  for (const { status, stdout } of [await invoke(`${check} --strict`), await invoke(check, { cwd })])
    expect([status, unwrap(stdout).includes("which --strict does not accept")]).toEqual([3, true]);
});
