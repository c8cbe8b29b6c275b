// The flags with which the command line makes the same check as these options.

import { formatBudget } from "../../settings/budget.ts";
import { failOnDefectFlags } from "../../settings/known-defects.ts";
import { parseOptions } from "../options.ts";
import { pairFlags } from "../settings.ts";
import { CHECK_OPTIONS, type CheckOptions } from "./options.ts";

/** The options that say how a check is run and watched, and not what it asks. */
type Incidental = "workers" | "timeMs" | "out" | "signal" | "onProgress" | "onWarning";

function flag(name: string, value: string | number | boolean | undefined): string[] {
  if (value === undefined || value === false) return [];
  return value === true ? [name] : [name, `${value}`];
}

export function checkFlags(options: CheckOptions): string[] {
  const given = parseOptions("check", CHECK_OPTIONS, options);
  const bounds = Object.entries(typeof given.exhaustive === "object" ? given.exhaustive : {});
  // By option, so that the type checker names one that is added and has no flag here.
  const flags: Record<Exclude<keyof CheckOptions, Incidental>, string[]> = {
    settings: pairFlags({ settings: given.settings }),
    assume: pairFlags({ assume: given.assume }),
    bootstrapServer: flag("--bootstrap-server", given.bootstrapServer),
    commandConfig: flag("--command-config", given.commandConfig),
    timeoutMs: flag("--timeout", given.timeoutMs && `${given.timeoutMs}ms`),
    topic: flag("--topic", given.topic),
    client: flag("--client", given.client),
    policy: flag("--policy", given.policy),
    exclude: (given.exclude ?? []).flatMap((glob) => flag("--exclude", glob)),
    render: flag("--render", given.render),
    strict: flag("--strict", given.strict),
    ignoreState: flag("--ignore-state", given.ignoreState),
    survive: flag("--survive", given.survive && formatBudget(given.survive)),
    writableWith: flag("--writable-with", given.writableWith),
    // An empty list beats the policy file too.
    failOnDefect:
      given.failOnDefect?.length === 0 ? ["--fail-on-defect", "none"] : failOnDefectFlags(given.failOnDefect),
    require: flag("--require", given.require?.join(",") || undefined),
    exhaustive: [
      ...flag("--exhaustive", Boolean(given.exhaustive)),
      ...bounds.flatMap(([key, value]) => flag(`--max-${key}`, value)),
    ],
    seed: flag("--seed", given.seed),
    run: flag("--run", given.run),
    runs: flag("--runs", given.runs),
  };
  return Object.values(flags).flat();
}
