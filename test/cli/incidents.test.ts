import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { unwrap } from "../report/unwrap.ts";
import { invoke, scratch } from "./isrcheck.ts";

const [PAGE] = readFileSync("docs/questions.md", "utf8").split("## What tutorials get wrong");
const ANSWERS = [...PAGE.matchAll(/^\$ isrcheck (.*)\n([^`]+)```\n\nExit code (\d)/gm)].map((match) => match.slice(1));

const squeeze = (text) => text.replace(/[ \t]+/g, " ");

async function run(command) {
  return await invoke([...command.split(" "), "--out", scratch()], { cwd: process.cwd() });
}

test("every section has a command", () => {
  expect(ANSWERS).toHaveLength(PAGE.match(/^### /gm).length);
});

test.each(ANSWERS)("isrcheck %s", async (command, extract, code) => {
  const { status, stdout, stderr } = await run(command);
  expect(status, stderr).toBe(Number(code));
  let rest = squeeze(unwrap(stdout));
  for (const line of squeeze(extract).trim().split("\n")) {
    expect(rest).toContain(line);
    rest = rest.slice(rest.indexOf(line) + line.length);
  }
});

test("with ELR, the budget that loses unflushed data on 3.4 passes", async () => {
  const [command] = ANSWERS.find(([command]) => command.includes("--kafka 3.4"));
  expect((await run(command.replace("--kafka 3.4", "--kafka 4.1"))).status).toBe(0);
});
