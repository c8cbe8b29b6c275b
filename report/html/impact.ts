// The page of `impact`: brokers by rack, each with the partitions that its stop harms.

import type { BrokerSummary, Harm, ImpactResult, PartitionChange } from "../../commands/impact/result.ts";
import { groupBy } from "../../settings/group-by.ts";
import { partitionName } from "../../settings/partition-names.ts";
import type { StorySource } from "../words/finding.ts";
import { plural } from "../words/general.ts";
import { describeImpact, groupsWorthTelling, HARM_LABELS, storyTitle, summariseImpact } from "../words/impact.ts";
import { noteLine } from "../words/note.ts";
import { describeUnread, fewUnread } from "../words/unread.ts";
import { groupCards } from "./check.ts";
import type { AddStory } from "./links.ts";
import type { BrokerTile, Page, RackView } from "./page.ts";

/** The page names at most about this many partitions, however large the cluster is. */
const ON_PAGE = 2000;
const ON_TILE = 24;

type StoryOf = (change: PartitionChange) => number | undefined;

/** A partition without a story of its own leads to the story of one that is harmed in the same way. */
function tellStories(result: ImpactResult, addStory: AddStory): StoryOf {
  const add = (title: string, source: StorySource): number | undefined => addStory(title, title, source).at(0)?.story;
  const ofHarm = new Map(result.stories.map((story) => [story.harm, add(storyTitle(story), story)]));
  const own = new Map<PartitionChange, number | undefined>();
  for (const change of result.partitions) {
    const { harm, details } = change;
    if (!harm || !details) continue;
    const isTold = result.stories.some((story) => story.details === details);
    own.set(change, isTold ? ofHarm.get(harm) : add(storyTitle({ ...change, harm }), { details }));
  }
  return (change) => own.get(change) ?? ofHarm.get(change.harm as Harm);
}

function roleOf({ question, batches = [], unsafe = [] }: ImpactResult, id: number): Pick<BrokerTile, "text" | "tone"> {
  if (unsafe.includes(id)) return { text: "unsafe", tone: "fail" };
  if (question.kind === "roll") return { text: `batch ${batches.findIndex((batch) => batch.includes(id)) + 1}` };
  return question.kind === "stop" && question.brokers.includes(id)
    ? { text: "stops", tone: "inconclusive" }
    : { text: "" };
}

/** The map, and for a plan the verdicts that its placement does not pass. */
export function impactOverview(result: ImpactResult, addStory: AddStory): Omit<Page, "stories"> {
  const { status, brokers, partitions, moves = [], unread } = result;
  const storyOf = tellStories(result, addStory);
  const chips = new Map(brokers.map(({ id }) => [id, [] as BrokerTile["partitions"][number][]]));
  for (const change of partitions) {
    const { harm, after, stopped } = change;
    const label = `${partitionName(change)} ${harm ? HARM_LABELS[harm].toLowerCase() : after}`;
    const chip = { label, tone: harm ? "fail" : "inconclusive", story: storyOf(change) } as const;
    for (const id of stopped) chips.get(id)?.push(chip);
  }
  const changes = new Map(partitions.map((change) => [partitionName(change), change]));
  for (const move of moves) {
    const change = changes.get(partitionName(move));
    const harm = change?.harm ? `, ${HARM_LABELS[change.harm].toLowerCase()}` : "";
    const chip = { tone: harm ? "fail" : "inconclusive", story: change && storyOf(change) } as const;
    for (const id of new Set([...move.from, ...move.to])) {
      const way = !move.to.includes(id) ? "leaves" : move.from.includes(id) ? undefined : "arrives";
      if (way) chips.get(id)?.push({ label: `${partitionName(move)} ${way}${harm}`, ...chip });
    }
  }
  const busy = [...chips.values()].filter((list) => list.length > 0).length;
  const room = Math.max(1, Math.min(ON_TILE, Math.floor(ON_PAGE / busy)));
  const tile = ({ id, replicas, leaders }: BrokerSummary): BrokerTile => {
    const all = chips.get(id) ?? [];
    return {
      name: `Broker ${id}`,
      ...roleOf(result, id),
      details: [`${plural(replicas, "replica")}, leads ${leaders.toLocaleString("en-US")}`],
      partitions: all.slice(0, room),
      more: all.length > room ? `and ${plural(all.length - room, "more partition")}` : undefined,
    };
  };
  const map = [...groupBy(brokers, ({ rack }) => rack)]
    .map(
      ([rack, some]): RackView => ({ name: rack === null ? "Rack unknown" : `Rack ${rack}`, brokers: some.map(tile) }),
    )
    .sort((a, b) => a.name.localeCompare(b.name, "en"));
  const { shown, rest } = fewUnread(unread);
  const notes = [
    // The map shows the batches.
    ...describeImpact(result)
      .filter(([label]) => !label.startsWith("Batch"))
      .map(noteLine),
    ...shown.map((one) => `Unread: ${describeUnread(one)}`),
    ...rest,
  ];
  const cards = groupCards(groupsWorthTelling(result), addStory);
  const title = `${status.toUpperCase()}: ${summariseImpact(result)}`;
  return { title, tone: status, cards, notes, table: [], map, opens: "overview" };
}
