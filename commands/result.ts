import type { CheckResult } from "./check/result.ts";
import type { ConformResult } from "./conform.ts";
import type { EmbeddedConformResult } from "./conform-embedded/conform.ts";
import type { ExplainResult } from "./explain.ts";
import type { FuzzResult } from "./fuzz/result.ts";
import type { ImpactResult } from "./impact/result.ts";
import type { MatrixResult } from "./matrix.ts";
import type { ReplayResult } from "./replay.ts";
import type { RunResult, SingleScenarioResult } from "./run.ts";
import type { ShrinkResult } from "./shrink.ts";

/** What any command gives: plain data, and all that is needed to render it. */
export type Result =
  | CheckResult
  | ExplainResult
  | ImpactResult
  | MatrixResult
  | FuzzResult
  | ReplayResult
  | ShrinkResult
  | RunResult
  | SingleScenarioResult
  | ConformResult
  | EmbeddedConformResult;
