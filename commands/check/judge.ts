import type { Concern, DeliveryGuarantee, Requirements } from "../../config/policy/policy.ts";
import { withoutVoters, withVoters } from "../../config/resolve/modelled-voters.ts";
import { heed } from "../../scenario/heed.ts";
import {
  COMPLETE_UP_TO_REPLICAS,
  OperatorSearch,
  type OperatorSearchResult,
} from "../../search/operations/complete.ts";
import { allowsAnother, type FaultCounts } from "../../settings/budget.ts";
import { isFailing } from "../../settings/known-defects.ts";
import { isSince } from "../../settings/releases.ts";
import type { Settings } from "../../settings/settings.ts";
import { judgeAvailability } from "./availability.ts";
import { type Delivery, judgeDelivery } from "./delivery.ts";
import {
  checkArguments,
  enumerateDurability,
  lossSpace,
  type Sampled,
  type SearchLimits,
  sampleDurability,
} from "./durability.ts";
import { keepMinimalLoss } from "./keep-loss.ts";
import { findFailingStory, keepDefectLoss, listDefects, type StoryLoss } from "./known-defects.ts";
import { type Margin, measureLosses, measureOutages, rankLosses } from "./margin.ts";
import { type Deployed, findBlockage, UNKNOWN_RACKS } from "./outages.ts";
import type { Verdict } from "./verdict.ts";

/** One configuration, and what is asked of it. */
export interface Subject extends Deployed {
  readonly requirements: Requirements;
}

/** The settings under which loss is searched for. Voters add states, so only a budget that aims at them gets them. */
function searchedSettings({ settings, quorum, requirements: { survive } }: Subject): Settings {
  const takesVoters = allowsAnother(survive, {}, "controller-crash") || allowsAnother(survive, {}, "destroy-rack");
  return takesVoters ? withVoters(settings, quorum) : withoutVoters(settings);
}

/** Remembers results by the JSON of their arguments, since many topics and candidate fixes share their settings. */
class Memo<Result> {
  private readonly results = new Map<string, Result>();

  get(key: unknown, compute: () => Result): Result {
    const text = JSON.stringify(key);
    if (!this.results.has(text)) this.results.set(text, compute());
    return this.results.get(text) as Result;
  }
}

/** Fewer runs than this may never reach what they are to judge. */
const LEAST_SHARE = 100;

/** Runs the searches, and each only once for equal settings. */
export class Judge {
  /** The assumed keys that decide a verdict. */
  readonly deciding = new Memo<string[]>();
  private readonly limits: SearchLimits;
  private readonly losing = new Memo<boolean>();
  private readonly operated = new Memo<OperatorSearchResult>();
  private readonly stories = new Memo<StoryLoss | undefined>();
  private readonly searched = new Memo<Promise<Sampled>>();
  private readonly blocking = new Memo<boolean>();
  private readonly durabilities = new Memo<Promise<Verdict>>();
  private readonly availabilities = new Memo<Verdict>();
  private readonly deliveries = new Memo<Delivery>();
  private readonly ranked = new Memo<Margin["loss"]>();
  private readonly losses = new Memo<Pick<Margin, "loss" | "stranded">>();
  private readonly outages = new Memo<Pick<Margin, "brokersDown" | "rackDown">>();

  constructor(limits: SearchLimits) {
    this.limits = limits;
  }

  /** Throws once the search is aborted. Call it between searches that never wait. */
  heed(): Promise<void> {
    return heed(this.limits.signal);
  }

  /** A failure that needs no sampling to find. False is no pass: it only spares a search that would fail. */
  failsWithoutSampling(given: Subject, concern: Concern): boolean {
    const { survive, writableWith } = given.requirements;
    if (concern === "availability") {
      const blocks = (): boolean => Boolean(given.quorum?.ephemeral || findBlockage(given, writableWith).blocked);
      return this.blocking.get([given.settings, given.quorum, given.sparedRack, writableWith], blocks);
    }
    const settings = searchedSettings(given);
    const subject = { ...given, settings };
    const loses = (): boolean =>
      new OperatorSearch(settings, { signal: this.limits.signal }).losesSoon(survive) ||
      this.operate(subject).found !== undefined;
    return this.failingStory(subject) !== undefined || this.losing.get([settings, survive], loses);
  }

  /** With `keep` false, nothing is written: the settings are only being tried, and `sharers` of them split the runs. */
  async durability(given: Subject, keep: boolean, sharers = 1): Promise<Verdict> {
    await this.heed();
    const subject = { ...given, settings: searchedSettings(given) };
    const key = [subject.settings, subject.requirements, keep, sharers];
    return this.durabilities.get(key, () => this.judgeDurability(subject, keep, sharers));
  }

  availability(subject: Subject): Verdict {
    const { settings, quorum, sparedRack, requirements } = subject;
    return this.availabilities.get([settings, quorum, sparedRack, requirements], () =>
      judgeAvailability(subject, requirements, this.limits.out),
    );
  }

  delivery(producers: readonly Settings[], required: readonly DeliveryGuarantee[]): Delivery {
    return this.deliveries.get([producers, required], () => judgeDelivery(producers, required, this.limits.out));
  }

  /** `headline` is the verdict's own loss, if it has one. */
  margin(subject: Subject, headline: FaultCounts | undefined): Margin {
    const { settings, quorum, requirements } = subject;
    const searched = searchedSettings(subject);
    const { loss, stranded } = this.losses.get(searched, () => measureLosses(searched, this.limits.signal));
    const sets = headline ? [headline, ...loss] : loss;
    return {
      loss: this.ranked.get([sets, requirements.survive], () => rankLosses(sets, requirements.survive)),
      stranded,
      ...this.outages.get([settings, quorum], () => measureOutages(subject)),
    };
  }

  private async judgeDurability(subject: Subject, keep: boolean, sharers: number): Promise<Verdict> {
    const { settings, requirements } = subject;
    const runs = Math.max(Math.ceil(this.limits.runs / sharers), Math.min(this.limits.runs, LEAST_SHARE));
    const limits = keep ? this.limits : { ...this.limits, runs, out: undefined, run: undefined };
    const search = (): Promise<Sampled> => this.search(subject, limits);
    const first = await this.searched.get([settings, requirements, limits.run, limits.runs], search);
    // A failure first met while trying settings has no files yet.
    const unsaved = first.verdict.details && !first.verdict.report && limits.out !== undefined;
    const { verdict, met } = unsaved ? await search() : first;
    if (verdict.status !== "fail") await this.heed();
    const { complete, states } = this.operate(subject);
    const knownDefects = keep ? listDefects(settings, requirements, met, limits) : undefined;
    return { ...verdict, operatorLevel: { complete, states }, knownDefects };
  }

  /** What an operator can do, then the losses that we know, then races at random. The first to fail decides. */
  private async search(subject: Subject, limits: SearchLimits): Promise<Sampled> {
    const { settings, requirements } = subject;
    const { found, complete, states } = this.operate(subject);
    if (found) {
      const space = lossSpace(settings, requirements.survive);
      const loss = keepMinimalLoss(space, found, checkArguments(settings, requirements), limits.out);
      return { verdict: { status: "fail", method: "exhaustive", runs: 0, steps: 0, ...loss }, met: [] };
    }
    const story = this.failingStory(subject);
    if (story) {
      return {
        verdict: {
          status: "fail",
          method: "story",
          runs: 0,
          steps: 0,
          ...keepDefectLoss(settings, requirements, story, limits),
        },
        met: [],
      };
    }
    const { verdict, met } = await sampleDurability(settings, requirements, limits);
    const sampled = (changes: Partial<Verdict>): Sampled => ({ verdict: { ...verdict, ...changes }, met });
    const failing = met.find(({ defect }) => defect && isFailing(defect, settings, requirements.failOnDefect));
    if (failing && verdict.status !== "fail") {
      return sampled({ status: "fail", reason: undefined, ...keepDefectLoss(settings, requirements, failing, limits) });
    }
    if (verdict.status !== "pass") return sampled({});
    // Without racks no rack was ever destroyed, so a pass would claim more than was tried.
    if (!settings.racks && allowsAnother(requirements.survive, {}, "destroy-rack"))
      return sampled({ status: "inconclusive", reason: UNKNOWN_RACKS });
    if (!isSince(settings.kafka, "2.1") && allowsAnother(requirements.survive, {}, "reassign")) {
      const reason =
        "before Kafka 2.1 the search of what an operator can do is known to miss losses that need a reassignment; a budget without reassign, or a later release, would settle it";
      return sampled({ status: "inconclusive", reason });
    }
    if (!complete && settings.replicationFactor <= COMPLETE_UP_TO_REPLICAS) {
      const reason = `the search of what an operator can do stopped after ${states} states, with more to visit; a budget with fewer kinds of fault, or a count in place of any, would settle it`;
      return sampled({ status: "inconclusive", reason });
    }
    return sampled(
      limits.exhaustive ? await enumerateDurability(settings, requirements, limits, limits.exhaustive, verdict) : {},
    );
  }

  private operate({ settings, requirements: { survive } }: Subject): OperatorSearchResult {
    return this.operated.get([settings, survive], () =>
      new OperatorSearch(settings, { signal: this.limits.signal }).findLoss(survive),
    );
  }

  private failingStory({ settings, requirements }: Subject): StoryLoss | undefined {
    return this.stories.get([settings, requirements], () => findFailingStory(settings, requirements));
  }
}
