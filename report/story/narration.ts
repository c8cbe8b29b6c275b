// One step in words and arrows: its event, then what follows from it at once.

import { type Effect, type LogRecord, members } from "../../model/index.ts";
import type { RunEvent } from "../../properties/execution.ts";
import {
  type Arrow,
  actionOf,
  arrow,
  braces,
  changesMerged,
  fetched,
  mark,
  nameList,
  pendingIsrCleared,
  type Transition,
} from "./events.ts";
import { QUORUM_LOST, tellElection } from "./quorum.ts";

export interface Narration {
  readonly text: string;
  readonly arrows: readonly Arrow[];
  /** Routine steps fold into one line, which keeps only their summaries. */
  readonly routine: boolean;
  readonly summary: string | undefined;
}

function namesOf(records: readonly LogRecord[]): string {
  return nameList(records.map((record) => record.send.name));
}

const ELECTED = {
  clean: "is elected",
  preferred: "is elected",
  elr: "is elected from the ELR",
  "last-known-leader": "is elected as the last known leader, which is unclean",
  unclean: "is elected uncleanly",
} as const;

function describeResult({ send, result, request }: Extract<Effect, { kind: "produce-result" }>): string {
  if (request && send.acks !== "0") return `the answer for ${send.name} is ${result}`;
  if (result !== "ok") return `${send.name} fails with ${result}`;
  return send.acks === "0" ? `${send.name} counts as sent` : `${send.name} is ACKNOWLEDGED`;
}

type EffectWords = {
  readonly [Kind in Effect["kind"]]?: (effect: Effect & { kind: Kind }, transition: Transition) => string;
};

const BATCH_STATES = {
  new: "",
  resent: "",
  waiting: "will be retried",
  acknowledged: "is ACKNOWLEDGED",
  failed: "fails",
};

const refusal = ({ error }: { readonly error: string }): string => `it is refused with ${error}`;

/** Effects that a reader must not miss, so a step that has one is never routine. */
const MILESTONES: EffectWords = {
  "produce-result": describeResult,
  batch: ({ sends, state }) =>
    BATCH_STATES[state] && `${nameList(sends.map(({ name }) => name))} ${BATCH_STATES[state]}`,
  "producer-epoch-bumped": () => "the producer starts a new epoch, and numbers its records afresh",
  deduplicated: () => "it is recognised as a duplicate",
  elected: ({ broker, how }, { id }) => `broker ${id(broker)} ${ELECTED[how]}`,
  "controller-elected": ({ voter }, { after }) => tellElection(voter, after),
  "quorum-lost": () => QUORUM_LOST,
  truncated: ({ records }) => `it truncates ${namesOf(records)}`,
  "storage-lost": ({ broker, records }, { id }) => `broker ${id(broker)} loses ${namesOf(records)}`,
  "log-dropped": () => "it is no replica any more, and deletes its log",
  "log-restarted": ({ offset }) => `it drops its log and restarts at offset ${offset}`,
  deleted: ({ to }) => `its log now starts at offset ${to}`,
  "delete-refused": refusal,
  read: ({ seen }) => `it reads ${namesOf(seen.map(({ record }) => record)) || "nothing"}`,
  "offset-listed": ({ offset }) => `the answer is ${offset}`,
  "offset-not-available": () => "the answer is OFFSET_NOT_AVAILABLE",
  "isr-proposed": ({ broker, to }, { id }) => `broker ${id(broker)} asks for ISR ${braces(members(to).map(id))}`,
};

const DETAILS: EffectWords = {
  "hw-advanced": ({ broker }, { after, id }) =>
    `the high watermark of broker ${id(broker)} reaches ${after.brokers[broker - 1].hw}`,
  "fetch-refused": refusal,
  "isr-refused": refusal,
  "fetch-ignored": () => "it is out of date, and ignored",
  registered: ({ cleanShutdown }) => (cleanShutdown ? "" : "the controller sees that its shutdown was unclean"),
};

function describeEffects(words: EffectWords, transition: Transition): string[] {
  const byKind = words as Partial<Record<string, (effect: Effect, transition: Transition) => string>>;
  return transition.effects.flatMap((effect) => byKind[effect.kind]?.(effect, transition) || []);
}

function describeController({ effects, before, after }: Transition): string | undefined {
  const [old, now] = [before.controller, after.controller];
  if (old.leader !== null && now.leader === null) return "nobody can lead";
  const elected = effects.some((effect) => effect.kind === "elected");
  return !elected && braces(old.isr) !== braces(now.isr) ? `the ISR becomes ${braces(now.isr)}` : undefined;
}

/** One step can fail thousands of waiting writes, and the text names them. */
const ARROWS_SHOWN = 4;

function drawEffect(effect: Effect, { id }: Transition): Arrow[] {
  if (effect.kind === "elected") return [mark("controller", `elects ${id(effect.broker)}`)];
  if (effect.kind === "quorum-lost") return [mark("controller", "no quorum")];
  if (effect.kind === "controller-elected") return [mark("controller", "takes over")];
  if (effect.kind === "truncated") return [mark(effect.broker, "truncates")];
  if (effect.kind === "offset-listed") return [arrow(effect.broker, "client", `offset ${effect.offset}`)];
  if (effect.kind !== "produce-result" || effect.send.acks === "0" || effect.request) return [];
  return [arrow(effect.broker, "client", `${effect.send.name} ${effect.result === "ok" ? "ok" : "failed"}`)];
}

function summaryOf(transition: Transition, action: string): string | undefined {
  const { event } = transition;
  const records = fetched(transition);
  if (event.type === "fetch-response" && records) return `broker ${transition.id(event.broker)} fetches ${records}`;
  if (["metadata", "register", "exit", "grace-end"].includes(event.type))
    return action[0].toLowerCase() + action.slice(1);
  return describeEffects({ "hw-advanced": DETAILS["hw-advanced"] }, transition).at(0);
}

const MESSAGES = new Set<RunEvent["type"]>([
  ...(["fetch", "fetch-wakeup", "fetch-response", "metadata", "alter-partition", "alter-partition-response"] as const),
  ...(["register", "unfence", "exit", "grace-end"] as const),
]);

export function narrate(transition: Transition): Narration {
  const { event, effects } = transition;
  const [action, drawn = []] = actionOf(transition);
  const milestones = describeEffects(MILESTONES, transition).concat(describeController(transition) ?? []);
  const becameLeader = effects.some((effect) => effect.kind === "became-leader");
  // These look like any other message, and are how Kafka's known races begin.
  const racy =
    "stray" in event ||
    "early" in event ||
    changesMerged(transition) > 0 ||
    pendingIsrCleared(transition) !== undefined;
  const routine = MESSAGES.has(event.type) && !racy && !becameLeader && milestones.length === 0;
  return {
    text: `${[action, ...describeEffects(DETAILS, transition), ...milestones].join("; ")}.`,
    arrows: [drawn, ...effects.map((effect) => drawEffect(effect, transition))].flat().slice(0, ARROWS_SHOWN),
    routine,
    summary: routine ? summaryOf(transition, action) : undefined,
  };
}

export function narrateUnsent({ record, error }: { readonly record: string; readonly error: string }): Narration {
  return {
    text: `A producer has a new write, ${record}, and no leader to send it to; ${record} fails with ${error}.`,
    arrows: [mark("client", `${record} failed`)],
    routine: false,
    summary: undefined,
  };
}
