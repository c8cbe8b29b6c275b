import { execFile } from "node:child_process";
import { isAbsolute } from "node:path";
import { commandLine } from "../../../settings/command-line.ts";
import { trackChild } from "../../../settings/leftovers.ts";

/** The ways to call each tool, tried in order. The first is the one that advice shows. */
const SPELLINGS = {
  kustomize: [
    ["kustomize", "build"],
    ["kubectl", "kustomize"],
  ],
  helm: [["helm", "template"]],
  compose: [["docker", "compose"], ["docker-compose"]],
} as const;

export type Tool = keyof typeof SPELLINGS;

export interface Command {
  readonly tool: Tool;
  /** What follows `kustomize build`, `helm template` or `docker compose`. Each path goes through `pathArgument`. */
  readonly args: readonly string[];
}

type Outcome = { readonly output: string } | { readonly failure: string };

const TIMEOUT_SECONDS = 60;
const MAX_OUTPUT_MIB = 64;

/** What docker and kubectl say when they lack the subcommand. */
const NO_SUBCOMMAND =
  /is not a docker command|unknown command:? "?(docker compose|kustomize)|unknown shorthand flag: 'f'/;

/** A tool's own message can quote a password, so it is only matched, and never shown. */
const CAUSES: readonly [RegExp, string][] = [
  [/missing in charts\/ directory/, "the chart's dependencies are missing, which helm dependency build fetches"],
  [/execution error at/, "a template refuses these values"],
  [/required variable/, "a required variable is not set"],
  [/cycle detected/, "its files include each other"],
  [/security; file/, "it uses a file outside its own folder"],
  [/no matches for|failed to find unique target|no resource matches/, "a patch matches no resource"],
  [/no such file or directory/, "a file that it needs is missing"],
  [/parse error|yaml: |YAML/, "a file does not parse"],
];

/** With "./" in front, no tool takes a path for a flag, a URL or a chart in a repository. */
export function pathArgument(path: string): string {
  return isAbsolute(path) || /^\.\.?([\\/]|$)/.test(path) ? path : `./${path}`;
}

/** Helm splits the value of -f at commas, unless it is quoted as in CSV. */
export function valuesArguments(files: readonly string[]): string[] {
  return files
    .map(pathArgument)
    .flatMap((path) => ["-f", /[,"\n]/.test(path) ? `"${path.replaceAll('"', '""')}"` : path]);
}

/** The command as it can be pasted into a POSIX shell. */
export function commandOf({ tool, args }: Command): string {
  return commandLine(SPELLINGS[tool][0].join(" "), args);
}

export async function runTool({ tool, args }: Command, seconds = TIMEOUT_SECONDS): Promise<Outcome> {
  for (const [program, ...words] of SPELLINGS[tool]) {
    const outcome = await runProgram(program, [...words, ...args], seconds);
    if (outcome) return outcome;
  }
  const names = SPELLINGS[tool].map((words) => `"${words.join(" ")}"`);
  return { failure: `the PATH has no ${names.join(" or ")}` };
}

/** Undefined when the program is not installed. */
function runProgram(program: string, args: readonly string[], seconds: number): Promise<Outcome | undefined> {
  const limits = { timeout: seconds * 1000, killSignal: "SIGKILL", maxBuffer: MAX_OUTPUT_MIB * 2 ** 20 } as const;
  return new Promise((resolve) => {
    const fail = (how: string): void => resolve({ failure: `${program} ${how}` });
    const child = execFile(program, args, limits, (error, output, complaint) => {
      if (!error) return resolve({ output });
      const { code, killed, signal } = error;
      if (code === "ENOENT" || NO_SUBCOMMAND.test(complaint)) return resolve(undefined);
      if (code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") return fail(`printed more than ${MAX_OUTPUT_MIB} MiB`);
      if (killed) return fail(`did not finish in ${seconds} s`);
      if (typeof code !== "number") return fail(`could not run (${code ?? signal})`);
      const cause = CAUSES.find(([pattern]) => pattern.test(complaint))?.[1];
      fail(`exited with ${code}${cause ? `: ${cause}` : ""}`);
    });
    // A tool that asks for a password gets no answer, and so does not wait for one.
    trackChild(child).stdin?.end();
  });
}
