import { readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { isrcheck, scratch } from "../cli/isrcheck.ts";

const readme = readFileSync("README.md", "utf8");
const PREFIX = "npm run -s isrcheck -- ";
const asInCheckout = { env: { npm_command: "run", npm_package_name: "isrcheck" } };

test("npm start passes", () => {
  const { start } = JSON.parse(readFileSync("package.json", "utf8")).scripts;
  const { status, stdout } = isrcheck(start.split(" ").slice(2), { cwd: process.cwd() });
  expect([status, stdout.slice(0, 4)]).toEqual([0, "PASS"]);
});

test("the counterexample is what the command prints, and its own commands work", () => {
  const [, command, output] = /```console\n\$ (.*)\n([^`]*)```/.exec(readme);
  const run = isrcheck(command.slice(PREFIX.length), asInCheckout);
  expect(run.stdout).toBe(output);
  const printed = [...output.matchAll(/: +npm run -s isrcheck -- (.*)/g)].map((match) => match[1]);
  expect(printed.map((args) => isrcheck(args, run).status)).toEqual([1, 1, 0]);
});

test.each(readme.split("\n").filter((line) => line.startsWith(PREFIX)))("%s", (line) => {
  const [command, comment = ""] = line.slice(PREFIX.length).split(/ +# /);
  const cwd = scratch();
  symlinkSync(resolve("examples"), join(cwd, "examples"));
  const { status, stdout } = isrcheck(command.replace("shrink-reports/", `${resolve("shrink-reports")}/`), { cwd });
  expect(stdout).not.toBe("");
  expect(status).toBe(Number(/exits (\d)/.exec(comment)?.[1] ?? 0));
});
