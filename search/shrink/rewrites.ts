// Changes to a message-level run that take knowledge of the protocol.

import { actorOf, type BrokerId, CONTROLLER, firstBrokers } from "../../model/index.ts";
import type { RunEvent } from "../../properties/execution.ts";
import type { Run } from "../../properties/run.ts";
import { optionsOf, renameBrokers } from "../../scenario/step-fields.ts";
import { faultKindOf } from "../../settings/budget.ts";
import type { Settings } from "../../settings/settings.ts";
import { beginsAlike } from "../../settings/starting-state.ts";
import { votersOf } from "../../settings/voters.ts";

const BROKER_FAULTS = ["lag", "stop", "crash", "power-loss", "disk-loss", "destroy", "isolate"] as const;

/** Events that might do the same job: without one of its options, or as another fault at the same broker. */
function* variantsOf(event: RunEvent): Generator<RunEvent> {
  for (const option of optionsOf(event)) {
    const { [option]: _, ...rest } = event;
    yield rest as RunEvent;
  }
  if (event.type === "fetch-wakeup") yield { ...event, type: "fetch" };
  if (event.type === "fetch" && !event.stray) yield { ...event, type: "fetch-wakeup" };
  if (!faultKindOf(event) || !("broker" in event) || event.broker === undefined) return;
  for (const type of BROKER_FAULTS) if (type !== event.type) yield { type, broker: event.broker };
  if (event.type !== "cut") yield { type: "cut", broker: event.broker, peer: CONTROLLER };
  if (event.type === "cut" && event.peer !== CONTROLLER) yield { type: "lag", broker: event.peer };
}

export function* replaceEvent(events: readonly RunEvent[], at: number): Generator<RunEvent[]> {
  for (const variant of variantsOf(events[at])) yield events.with(at, variant);
}

function withoutBroker(run: Run, gone: BrokerId): Run {
  const { settings, events } = run;
  const replicationFactor = settings.replicationFactor - (gone <= settings.replicationFactor ? 1 : 0);
  const racks = settings.racks?.filter((_, index) => index + 1 !== gone) ?? null;
  const rename = (id: BrokerId): BrokerId => (id === gone ? -1 : id > gone ? id - 1 : id);
  return {
    ...run,
    settings: { ...settings, replicationFactor, brokers: settings.brokers - 1, racks },
    events: events.map((event) => renameBrokers(event, rename)),
  };
}

/** What a setting is when it plays no part in the story. */
export const PLAIN_SETTINGS = {
  racks: null,
  controllers: undefined,
  flushMessages: null,
  uncleanLeaderElection: false,
  acks: "all",
} as const;

export function plainerSettings(run: Run, pinned: Partial<Settings>): Run[] {
  const { settings } = run;
  const changes = Object.entries({ ...PLAIN_SETTINGS, minInsyncReplicas: Math.min(2, settings.minInsyncReplicas) });
  // A voter names its broker, which must keep its number.
  const lastHost = Math.max(...votersOf(settings).map(({ broker = 0 }) => broker));
  return [
    ...firstBrokers(settings.brokers)
      .slice(lastHost)
      .map((gone) => withoutBroker(run, gone))
      .reverse(),
    ...changes.map(([key, value]) => ({ ...run, settings: { ...settings, [key]: value } })),
  ].filter((plainer) => keepsPins(pinned, settings, plainer.settings) && plainer.settings.replicationFactor >= 1);
}

/** An observed state is what the story is about, so it is as good as pinned. */
export function keepsPins(pinned: Partial<Settings>, before: Settings, after: Settings): boolean {
  if (!beginsAlike(before, after)) return false;
  return (Object.keys(pinned) as (keyof Settings)[]).every((key) => String(after[key]) === String(before[key]));
}

const OUTAGE_STEPS: readonly string[] = ["exit", "start", "register", "unfence", "fence", "heal"];

/** A follower that went away and came back to be outside the ISR is, in fewer events, one that was only just added. */
export function* addedInsteadOfAway(run: Run, pinned: Partial<Settings>): Generator<Run> {
  const { settings, events } = run;
  const last = settings.replicationFactor;
  const fewer = { ...settings, replicationFactor: last - 1 };
  if (last < 2 || !keepsPins(pinned, settings, fewer)) return;
  for (let away = 1; away <= last; away++) {
    const isOutage = (event: RunEvent): boolean =>
      actorOf(event) === away && (faultKindOf(event) !== undefined || OUTAGE_STEPS.includes(event.type));
    // Only its first outage: a later one may be the point of the story.
    const back = events.findIndex((event) => isOutage(event) && event.type === "unfence");
    const rest = events
      .filter((event, index) => !isOutage(event) || (back >= 0 && index > back))
      .map((event) => renameBrokers(event, (id) => (id === away ? last : id > away && id <= last ? id - 1 : id)));
    const addition: RunEvent = { type: "reassign", replicas: firstBrokers(last) };
    const everyoneHears = firstBrokers(last).map((broker): RunEvent => ({ type: "metadata", broker }));
    for (let at = 0; rest.length < events.length && at < rest.length; at++) {
      yield { ...run, settings: fewer, events: rest.toSpliced(at, 0, addition) };
      yield { ...run, settings: fewer, events: rest.toSpliced(at, 0, addition, ...everyoneHears) };
    }
  }
}
