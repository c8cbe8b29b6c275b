// Runs `check` and `explain` for tests of many inputs. One judge serves them all, so each distinct setting is searched
// once. Node's own loader runs the built code at full speed, and vitest's does not.
import { createRequire } from "node:module";

export const built = (path) => createRequire(import.meta.url)(`../../dist/${path}.js`);
const { checkConfiguration } = built("commands/check/check");
const { CHECK_OPTIONS } = built("commands/check/options");
const { Judge } = built("commands/check/judge");
const { explainConfiguration } = built("commands/explain");
const { loadInputs } = built("commands/inputs");
const { parseOptions } = built("commands/options");
const { InputError } = built("settings/input-error");

const EXIT = { pass: 0, waived: 0, fail: 1, inconclusive: 3 };

export const judge = new Judge({ seed: "isrcheck", runs: 3, workers: 1 });
// No exit code depends on the margins, or on the stories of known defects, and these take most of a check's time.
judge.margin = () => null;
judge.durability = (subject) => Judge.prototype.durability.call(judge, subject, false);

/** The exit code, with the result or the complaint about the input. */
export async function gate(command, paths, given = {}) {
  try {
    const options = parseOptions("check", CHECK_OPTIONS, given);
    const { configuration, policy } = await loadInputs(paths, options, command === "check");
    if (command === "explain") return { exit: 0, result: explainConfiguration(configuration, policy) };
    const result = await checkConfiguration(configuration, options, policy, judge);
    return { exit: EXIT[result.status], result };
  } catch (error) {
    if (error instanceof InputError) return { exit: 2, complaint: error.message };
    throw error;
  }
}
