import type { Verdict } from "../../commands/check/verdict.ts";
import { defectsWorthTelling } from "../words/defects.ts";
import type { StorySource } from "../words/finding.ts";
import type { StoryLink, StoryPage } from "./page.ts";
import { reportStory } from "./story.ts";

/** Adds a story to the page, and gives the link to it; or no link, if the source has no story. */
export type AddStory = (label: string, title: string, source?: StorySource) => StoryLink[];

export function addingTo(stories: StoryPage[], program: string): AddStory {
  // Each story is told once, however many groups have it.
  const told = new Map<StorySource["details"], StoryPage | undefined>();
  return (label, title, source = {}) => {
    const story = told.get(source.details) ?? reportStory(title, source, program);
    told.set(source.details, story);
    return story ? [{ label, story: stories.push({ ...story, title }) }] : [];
  };
}

export function defectLinks(subject: string, verdict: Verdict, addStory: AddStory): StoryLink[] {
  return defectsWorthTelling(verdict).flatMap((defect) =>
    addStory(`See ${defect.id}`, `${subject}: ${defect.id}`, defect),
  );
}
