import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { relative } from "node:path";
import { build, buildSync, type Plugin } from "esbuild";

// report/html/document.ts puts both of these inside every page that it writes.
buildSync({
  entryPoints: ["report/viewer/main.ts", "report/viewer/viewer.css"],
  outdir: "dist/report/viewer",
  bundle: true,
  minify: true,
  format: "iife",
  target: "es2022",
});

cpSync("kafka/java", "dist/kafka/java", { recursive: true });

// Shipping the grammar's WebAssembly spares users its package, whose install script may need a compiler.
for (const name of ["tree-sitter-hcl.wasm", "LICENSE"])
  cpSync(`node_modules/@tree-sitter-grammars/tree-sitter-hcl/${name}`, `dist/hcl/${name}`);

// npm puts tsc on the PATH, and on Windows only a shell can start it.
process.exitCode = spawnSync("tsc", { shell: true, stdio: "inherit" }).status ?? 1;

/** A module that finds a file beside itself must still find it from within a bundle, one folder below dist. */
const keepModuleUrls: Plugin = {
  name: "keep-module-urls",
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const compiled = JSON.stringify(`../${relative(".", path).replace(/\.ts$/, ".js")}`);
      const url = `new URL(${compiled}, import.meta.url).href`;
      return { contents: readFileSync(path, "utf8").replaceAll("import.meta.url", url), loader: "ts" };
    }),
};

// Node takes longer to find and link hundreds of modules than most commands take to run, so the command line is
// bundled. The large dependencies are taken in too, less whatever `import * as` shows to be unused.
const BUNDLED = ["zod", "fast-check", "pure-rand"];
const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
rmSync("dist/bundle", { recursive: true, force: true });
await build({
  entryPoints: { "cli/main": "cli/main.ts", "cli/thread": "cli/thread.ts" },
  outdir: "dist",
  chunkNames: "bundle/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
  plugins: [keepModuleUrls],
});
for (const name of BUNDLED) cpSync(`node_modules/${name}/LICENSE`, `dist/bundle/LICENSE-${name}`);
