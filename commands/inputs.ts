import { existsSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod";
import type { Configuration } from "../config/configuration.ts";
import { defaultValues, parseClient } from "../config/libraries.ts";
import { openConfiguration } from "../config/load.ts";
import type { Policy } from "../config/policy/policy.ts";
import { createPolicy, idleRuleWarnings } from "../config/policy/policy-rules.ts";
import { type Pair, readFlags } from "../config/read/flags.ts";
import { readText } from "../config/read/text.ts";
import type { ClusterOffsets } from "../kafka/inspect/offsets.ts";
import { InputError } from "../settings/input-error.ts";
import { LIVE_OPTIONS, readLiveCluster } from "./live-cluster.ts";
import { listOf, optionsOf, PATHS, parseArgument, TEXT } from "./options.ts";
import { SETTINGS_OPTIONS } from "./settings.ts";

const POLICY_NAMES = ["isrcheck.yaml", "isrcheck.yml"];

/** A shell's `deploy/*` names the policy among the inputs. */
function isPolicy(path: string): boolean {
  return POLICY_NAMES.includes(basename(path));
}

function policiesIn(folder: string): string[] {
  return POLICY_NAMES.map((name) => join(folder, name)).filter((file) => existsSync(file));
}

function findPolicy(paths: readonly string[]): string | undefined {
  const found = [paths.filter(isPolicy), policiesIn("."), paths.flatMap(policiesIn)].find((files) => files.length > 0);
  const distinct = new Set(found?.map((file) => (existsSync(file) ? realpathSync(file) : file)));
  if (distinct.size > 1)
    throw new InputError(`there are several policies (${found?.join(", ")}); choose with --policy`);
  return found?.[0];
}

export const INPUT_OPTIONS = optionsOf({
  ...SETTINGS_OPTIONS.shape,
  ...LIVE_OPTIONS.shape,
  /** A glob that selects topics by name. */
  topic: TEXT,
  /** The producers' library, as NAME or NAME@VERSION. Its defaults fill what the files leave open. */
  client: TEXT,
  /** The policy file. By default `isrcheck.yaml`, in the working folder or in a checked one. */
  policy: TEXT,
  /** Globs of the files to leave out on purpose. */
  exclude: listOf(TEXT),
  /** Run kustomize, helm or docker compose from the PATH on what needs them. */
  render: z.boolean("true or false"),
});

/** The configuration that the paths and settings describe, and the policy that applies to it. */
export interface Inputs {
  configuration: Configuration;
  policy?: Policy;
  strict?: boolean;
  ignoreState?: boolean;
  offsets?: ClusterOffsets;
}

export async function loadInputs(...given: Parameters<typeof openInputs>): Promise<Inputs> {
  const inputs = (await openInputs(...given))([]);
  for (const warning of inputs.configuration.warnings) given[1].onWarning?.(warning);
  return inputs;
}

/** Reads everything once. The result takes settings that beat the user's, and leaves its warnings to the caller. */
export async function openInputs(
  source: string | readonly string[],
  {
    settings: overrides = [],
    assume: assumptions = [],
    topic,
    client: named,
    policy,
    exclude,
    render,
    onWarning,
    ignoreState: asked,
    ...connection
  }: z.output<typeof INPUT_OPTIONS> & { readonly ignoreState?: boolean },
  /** These need no warnings about the state that they judge, and `check` needs a live cluster's offsets. */
  judge?: "check" | "impact",
): Promise<(more: readonly Pair[]) => Inputs> {
  const paths = parseArgument("paths", PATHS, source);
  const inputs = paths.filter((path) => !isPolicy(path) && path !== policy);
  if (inputs.length === 0 && paths.length > 0 && connection.bootstrapServer === undefined)
    throw new InputError("a policy describes no topic; name the files or folders to read too", { file: paths[0] });
  const file = policy ?? findPolicy(paths);
  // Loading yaml takes time that most runs need not spend.
  const rules =
    file === undefined
      ? undefined
      : (await import("../config/policy/policy-file.ts")).parsePolicy(await readText(file), file);
  const client = named === undefined ? rules?.client : parseClient(named);
  const ignoreState = asked ?? rules?.ignoreState;
  const live = await readLiveCluster(connection, { topic, withOffsets: judge === "check" && !ignoreState }, onWarning);
  const resolve = await openConfiguration({
    judgesState: judge !== undefined && !ignoreState,
    paths: inputs,
    overrides,
    assumptions,
    topic,
    client,
    exclude,
    render,
    live: live && { file: live.file, named: true, declaration: live.declaration },
    policy: file === undefined ? undefined : { file, exclude: rules?.exclude },
  });
  return (more) => {
    const configuration = resolve(more);
    const { topics } = configuration;
    // With --topic, or with flags alone, most rules are bound to match nothing.
    const idle = rules && topic === undefined && (inputs.length > 0 || live) ? idleRuleWarnings(rules, topics) : [];
    const warnings = [...configuration.warnings, ...idle];
    const given = readFlags(overrides, assumptions, []);
    return {
      configuration: { ...configuration, warnings },
      policy:
        rules &&
        createPolicy(
          rules,
          topics,
          given.overrides.acks ?? given.assumptions.acks ?? (client && defaultValues(client).acks),
        ),
      strict: rules?.strict,
      offsets: live?.offsets,
      ignoreState,
    };
  };
}
