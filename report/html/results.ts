import type { Result } from "../../commands/result.ts";
import { type Finding, findingOf } from "../words/finding.ts";
import { describeWarning, warningsOf } from "../words/general.ts";
import { checkOverview } from "./check.ts";
import { impactOverview } from "./impact.ts";
import { type AddStory, addingTo } from "./links.ts";
import { matrixOverview } from "./matrix.ts";
import type { Page, StoryPage } from "./page.ts";
import { runPage } from "./scenario.ts";
import { reportStory } from "./story.ts";

/** An overview that links to stories, with the warnings below it. */
function overviewPage<Judged extends Result>(
  result: Judged,
  overview: (result: Judged, addStory: AddStory) => Omit<Page, "stories">,
  program: string,
): Page {
  const stories: StoryPage[] = [];
  const page = overview(result, addingTo(stories, program));
  return { ...page, footnotes: warningsOf(result).map((warning) => `Warning: ${describeWarning(warning)}`), stories };
}

function findingPage({ subject, label, summary, notes, story: source = {} }: Finding, program: string): Page {
  const story = reportStory(subject, source, program);
  return story
    ? { title: subject, notes: [], table: [], opens: "story", stories: [story] }
    : { title: `${label}  ${summary}`, notes, table: [], opens: "overview", stories: [] };
}

export function pageOf(result: Result, program: string): Page {
  switch (result.command) {
    case "check":
      return overviewPage(result, checkOverview, program);
    case "matrix":
      return overviewPage(result, matrixOverview, program);
    case "impact":
      return overviewPage(result, impactOverview, program);
    case "run":
      return runPage(result, program);
    case "explain":
    case "scenario":
    case "conform":
      throw new Error(`${result.command} has no page`);
    default:
      return findingPage(findingOf(result, program), program);
  }
}
