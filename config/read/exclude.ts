import { dirname, relative, resolve, sep } from "node:path";
import type { Warning } from "../configuration.ts";
import { parseGlob } from "../glob/glob.ts";

/** The policy file, which is no input itself, and the globs that it leaves out. */
export interface PolicyExclusions {
  readonly file: string;
  readonly exclude?: readonly string[];
}

interface Exclusions {
  /** Is the file or folder left out, itself or with a folder around it? */
  has(path: string): boolean;
  /** One for each glob that has matched nothing so far. */
  warnings(): Warning[];
}

/** The path as seen from `base`, then each folder around it. */
function lineage(base: string, path: string): string[] {
  const steps = relative(base, path).split(sep);
  return steps.map((_, index) => steps.slice(0, index + 1).join("/")).filter((one) => !/^$|(^|\/)\.\.$/.test(one));
}

/** An absolute path, and each folder around it. */
function withParents(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...withParents(dirname(path))];
}

function matcher(glob: string, bases: ReadonlySet<string>): (path: string) => boolean {
  const pattern = glob
    .trim()
    .replaceAll(sep, "/")
    .replace(/(?<=.)\/+$/, "");
  // A "!" that negated would leave out every other file, and so hide what fails.
  const { matches } = parseGlob(pattern, { nonegate: true });
  // As in .gitignore, a name with no slash is matched at any depth.
  const test = pattern.includes("/") ? matches : (path: string) => matches(path.slice(path.lastIndexOf("/") + 1));
  if (pattern.startsWith("/")) return (path) => lineage("/", path).some((one) => matches(`/${one}`));
  const reaching = (path: string): string[] =>
    pattern.startsWith("../") ? [...bases] : withParents(path).filter((folder) => bases.has(folder));
  return (path) => reaching(path).some((base) => lineage(base, path).some((one) => test(one)));
}

/** A flag's glob starts at the working folder or at a checked one, and a policy's at the policy's folder. */
export function createExclusions(
  paths: readonly string[],
  globs: readonly string[],
  policy?: PolicyExclusions,
): Exclusions {
  const bases = [...new Set([".", ...paths].map((path) => resolve(path)))];
  const named = new Set(bases.slice(1));
  const rules = [
    ...globs.map((glob) => {
      const [below, beside] = [
        matcher(glob, new Set(bases)),
        matcher(glob, new Set(bases.map((base) => dirname(base)))),
      ];
      const matches = (path: string): boolean => below(path) || (named.has(path) && beside(path));
      return { matches, idle: { message: `--exclude ${glob} matches no file` }, used: false };
    }),
    ...(policy?.exclude ?? []).map((glob) => ({
      matches: matcher(glob, new Set([resolve(dirname(policy?.file ?? ""))])),
      idle: { message: `exclude: ${glob} matches no file`, file: policy?.file },
      // One policy serves checks of many folders, so only a check of its own shows that a glob is idle.
      used: !paths.some((path) => resolve(path) === resolve(dirname(policy?.file ?? ""))),
    })),
  ];
  return {
    has(path) {
      const matching = rules.filter(({ matches }) => matches(resolve(path)));
      for (const rule of matching) rule.used = true;
      return matching.length > 0;
    },
    warnings: () => rules.filter(({ used }) => !used).map(({ idle }) => idle),
  };
}
