import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { invoke, printed, scratch } from "../cli/isrcheck.ts";

const REPORTS = readdirSync("shrink-reports", { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".json") && !file.startsWith("new"))
  .map((file) => join("shrink-reports", file));

async function withPage(args, cwd) {
  const file = join(scratch(), "page.html");
  const run = await invoke([...args.split(" "), "--html", file], { cwd });
  const page = JSON.parse(/<script type="application\/json"[^>]*>(.*?)<\/script>/s.exec(readFileSync(file, "utf8"))[1]);
  return { ...run, story: page.stories[0] };
}

test.each(REPORTS)("every command on the page of %s tells that page's story", async (report) => {
  const { status, story } = await withPage(`replay ${report}`, process.cwd());
  expect(story.commands).not.toEqual([]);
  for (const [, command] of story.commands) {
    const again = await withPage(command.replace(/^isrcheck /, ""), process.cwd());
    expect([again.status, again.story?.outcome, again.story?.frames]).toEqual([status, story.outcome, story.frames]);
  }
});

test("a stored seed is not offered, though its version is this one", async () => {
  const cwd = scratch();
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  const report = JSON.parse(readFileSync("shrink-reports/acks-1.json", "utf8"));
  writeFileSync(
    join(cwd, "r.json"),
    JSON.stringify({ ...report, found: { version, command: ["fuzz", "--run", "0"] } }),
  );
  for (const command of ["replay", "shrink"])
    expect((await withPage(`${command} r.json`, cwd)).story.commands.map(([label]) => label)).toEqual(["Replay"]);
  for (const format of ["text", "markdown", "junit"]) {
    const { stdout } = await invoke(`shrink r.json --format ${format}`, { cwd });
    expect([stdout.includes("Replay"), stdout.includes("By seed")]).toEqual([true, false]);
  }
});

test("a saved scenario says that it shows a loss, and still exits 0", async () => {
  const found = await invoke("check --rf 3 --min-isr 2 --acks 1 --runs 1");
  const command = printed(found.stdout, "Scenario");
  const { status, story } = await withPage(command, found.cwd);
  expect([status, story.outcome.tone]).toEqual([0, "waived"]);
  for (const format of ["text", "markdown", "junit"])
    expect((await invoke(`${command} --format ${format}`, found)).stdout).toContain("loss of acknowledged data: m1.");
  expect((await invoke(`${command} --format json`, found)).json().results).toMatchObject([
    { status: "pass", lost: ["m1"] },
  ]);
});

test.each([
  ["that no line expects", "produce m1 unreplicated\nstop 1", ["m1"], "waived"],
  [
    "of which nothing is left to see",
    "produce m1 unreplicated\nstop 1\nexpect lost=m1\nstop 2\nstop 3",
    ["m1"],
    "waived",
  ],
  [
    "that no line sees, and a later leader undoes",
    "stop 2\nstop 3\nproduce m1\nisolate 1\nwait\nstart 2\nelect unclean\nstop 2\nheal\nelect unclean\nexpect log.1=m1 lost=none",
    ["m1"],
    "waived",
  ],
  ["that does not happen", "produce m1\nstop 1\nexpect lost=none", undefined, "pass"],
])("a loss %s", async (_, lines, lost, tone) => {
  const cwd = scratch();
  writeFileSync(join(cwd, "a.scenario"), `config rf=3 min-isr=2 acks=1\n${lines}\n`);
  const run = await withPage("run a.scenario --format json", cwd);
  expect([run.status, run.json().results[0].lost, run.story.outcome.tone]).toEqual([0, lost, tone]);
});

test.each([
  "check --rf 3 --min-isr 2 --acks 1 --runs 1",
  "check --rf 3 --min-isr 3 --acks all --runs 1",
  "check --rf 3 --min-isr 2 --acks all --elr off --survive transient=any,power-loss=1 --runs 1",
  "fuzz --without epoch-truncation --seed a --runs 500 --workers 1",
])("the seed that %s prints finds the same story", async (args) => {
  const { story, cwd } = await withPage(args, scratch());
  const command = Object.fromEntries(story.commands)["By seed"];
  const again = await withPage(command.replace(/^isrcheck /, ""), cwd);
  expect([again.status, again.story?.frames]).toEqual([1, story.frames]);
});
