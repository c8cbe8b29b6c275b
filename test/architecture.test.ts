import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { expect, test } from "vitest";

/** Each may import those before it. */
const LAYERS = [
  "settings/",
  "model/",
  "properties/",
  "scenario/",
  "search/",
  "config/",
  "kafka/",
  "report/file/",
  "commands/",
  "report/",
  "index.ts",
  "fast-check.ts",
  "vitest.ts",
  "cli/",
];

const layerOf = (file) => LAYERS.findIndex((layer) => file.startsWith(layer));
const posix = (path) => path.replaceAll(sep, "/");

const FILES = JSON.parse(readFileSync("tsconfig.json", "utf8")).include.flatMap((root) =>
  root.endsWith(".ts")
    ? [root]
    : readdirSync(root, { recursive: true }).flatMap((name) => (name.endsWith(".ts") ? posix(join(root, name)) : [])),
);

const IMPORT = /^(?:import|export) (type )?(?:[^;"]*? from )?"([^"]+)";|\bimport\("([^"]+)"\)/gm;

/** `to` is a path from the root where `local` is set, and otherwise the name of a package. */
const IMPORTS = FILES.flatMap((from) =>
  [...readFileSync(from, "utf8").matchAll(IMPORT)].map(([, type, eager, lazy]) => {
    const path = eager ?? lazy;
    const local = path.startsWith(".");
    return { from, to: local ? posix(join(dirname(from), path)) : path, local, typeOnly: Boolean(type), lazy: !eager };
  }),
);

function importsWhere(condition) {
  return IMPORTS.filter(condition).map(({ from, to }) => `${from} -> ${to}`);
}

test("every source file is in a layer, and every layer has imports to judge", () => {
  expect(FILES.filter((file) => layerOf(file) < 0)).toEqual([]);
  expect(LAYERS.filter((_, index) => !IMPORTS.some(({ from }) => layerOf(from) === index))).toEqual([]);
});

test("a layer imports only those before it", () => {
  expect(importsWhere(({ from, to, local }) => local && (layerOf(to) < 0 || layerOf(to) > layerOf(from)))).toEqual([]);
});

test("only model/index.ts is imported from outside the model", () => {
  const reachesIn = ({ from, to }) => !from.startsWith("model/") && to.startsWith("model/") && to !== "model/index.ts";
  expect(importsWhere(reachesIn)).toEqual([]);
});

test.each(["model/", "properties/"])("%s has no I/O, clock, randomness or dependency", (folder) => {
  expect(importsWhere(({ from, local }) => from.startsWith(folder) && !local)).toEqual([]);
  for (const file of FILES.filter((name) => name.startsWith(folder)))
    expect(readFileSync(file, "utf8"), file).not.toMatch(
      /Math\.random|Date\.now|new Date|performance\.|process\.[a-z]|console\./,
    );
});

test("index.ts loads a command only when it is called", () => {
  const eager = ({ from, to, typeOnly, lazy }) =>
    from === "index.ts" && to.startsWith("commands/") && !typeOnly && !lazy;
  expect(importsWhere(eager)).toEqual([]);
});

test("cli/ runs commands only through index.ts", () => {
  // It lists the properties in its help.
  const forPrinting = /^(cli\/|index\.ts|report\/|settings\/|properties\/)/;
  const bypasses = ({ from, to, local, typeOnly }) =>
    from.startsWith("cli/") && local && !typeOnly && !forPrinting.test(to);
  expect(importsWhere(bypasses)).toEqual([]);
});
