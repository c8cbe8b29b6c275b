import type { BrokerView, PartitionView, RecordView } from "../story/cluster-view.ts";
import type { Arrow } from "../story/events.ts";

type Tone = "pass" | "fail" | "inconclusive" | "waived";

/** All that the viewer is given. Every string is text, never markup. */
export interface Page {
  readonly title: string;
  /** The status of the whole, where the title states one. */
  readonly tone?: Tone;
  readonly cards?: readonly Card[];
  readonly notes: readonly string[];
  /** The first row is the header. */
  readonly table: readonly (readonly TableCell[])[];
  /** The brokers by rack, shown below the notes. */
  readonly map?: readonly RackView[];
  /** Shown last. */
  readonly footnotes?: readonly string[];
  readonly opens: "overview" | "story";
  readonly stories: readonly StoryPage[];
}

export interface TableCell {
  readonly text: string;
  readonly tone?: Tone;
  readonly details?: readonly string[];
  readonly links?: readonly StoryLink[];
}

export interface StoryLink {
  readonly label: string;
  /** Counts from 1. */
  readonly story: number;
}

/** A labelled sentence. One with a tone is a verdict, and is shown with its status. */
export interface Fact {
  readonly label: string;
  readonly text: string;
  /** The part of the text that is a command or a path. */
  readonly code?: string;
  /** A list that follows the text. */
  readonly items?: readonly string[];
  readonly tone?: Tone;
  readonly links?: readonly StoryLink[];
}

/** What was found about a group of topics, or about the cluster. */
export interface Card {
  readonly title: string;
  readonly tone?: Tone;
  readonly settings?: string;
  readonly verdicts?: readonly Fact[];
  readonly fix?: readonly Fact[];
  readonly notes: readonly Fact[];
}

export interface RackView {
  readonly name: string;
  readonly brokers: readonly BrokerTile[];
}

export interface BrokerTile extends Omit<TableCell, "links"> {
  readonly name: string;
  readonly partitions: readonly { readonly label: string; readonly tone: Tone; readonly story?: number }[];
  /** Says how many partitions are left out. */
  readonly more?: string;
}

export interface StoryOutcome {
  readonly tone: Tone;
  readonly headline: string;
  readonly message: string;
  /** For a broken property: why it matters, in plain words, and what it says, in Kafka's. */
  readonly meaning?: string;
  readonly property?: string;
}

/** A record that is lost, or that the violation is about. */
export interface FollowedRecord {
  readonly name: string;
  /** Where it was first appended, and the frames in which that happened and the producer was told so. */
  readonly offset?: number;
  readonly written?: number;
  readonly acknowledged?: number;
  /** The last error that its producer got. */
  readonly refused?: { readonly frame: number; readonly error: string };
}

/** Consecutive frames repeat most of their state, so they refer to it by its index in the story's lists. */
export interface Frame {
  readonly text: string;
  readonly arrows: readonly Arrow[];
  readonly fault?: string;
  /** The followed records that are lost by now. */
  readonly lost: readonly string[];
  readonly controller: number;
  readonly quorum?: { readonly text: string; readonly lost: boolean };
  readonly brokers: readonly number[];
}

export interface PackedBroker extends Omit<BrokerView, "records" | "believes"> {
  readonly records: readonly number[];
  readonly believes: number;
}

/** What the timeline lists: a frame, a fold of routine frames, a scenario's line that leads up to `last`, or its comment. */
export type TimelineEntry =
  | { readonly kind: "step"; readonly frame: number }
  | { readonly kind: "fold"; readonly first: number; readonly last: number; readonly text: string }
  | {
      readonly kind: "line";
      readonly number: number;
      readonly last: number;
      readonly text: string;
      readonly comment?: string;
      readonly failed: boolean;
    }
  | { readonly kind: "comment"; readonly lines: readonly string[] };

export interface StoryPage {
  readonly title: string;
  readonly settings: string;
  readonly outcome: StoryOutcome;
  readonly commands: readonly (readonly [purpose: string, command: string])[];
  readonly followed: readonly FollowedRecord[];
  /** The frame in which things go wrong, and the broker at which they do. */
  readonly problem?: { readonly frame: number; readonly broker?: number };
  /** The frame that decides the outcome, which is often well before the problem shows, and the cause in a sentence. */
  readonly deciding?: {
    readonly frame: number;
    readonly cause: string;
    /** Where a known defect, or the lack of a safeguard, changes the run. */
    readonly defect?: { readonly frame: number; readonly label: string };
  };
  /** The step that frame 0 shows: 0, the start, unless the run is too long to show whole. */
  readonly firstStep: number;
  readonly frames: readonly Frame[];
  readonly entries: readonly TimelineEntry[];
  readonly brokers: readonly PackedBroker[];
  readonly partitions: readonly PartitionView[];
  readonly records: readonly RecordView[];
}
