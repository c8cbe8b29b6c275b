import type { Verdict } from "../../commands/check/verdict.ts";
import { defectsWorthTelling } from "../words/defects.ts";
import type { StorySource } from "../words/finding.ts";
import type { StoryLink, StoryPage } from "./page.ts";
import { reportStory } from "./story.ts";

/** Adds a story to the page, and gives the link to it; or no link, if the source has no story. */
export type AddStory = (label: string, title: string, source?: StorySource) => StoryLink[];

export function addingTo(stories: StoryPage[], program: string): AddStory {
  return (label, title, source = {}) => {
    const story = reportStory(title, source, program);
    return story ? [{ label, story: stories.push(story) }] : [];
  };
}

export function defectLinks(subject: string, verdict: Verdict, addStory: AddStory): StoryLink[] {
  return defectsWorthTelling(verdict).flatMap((defect) =>
    addStory(`See ${defect.id}`, `${subject}: ${defect.id}`, defect),
  );
}
