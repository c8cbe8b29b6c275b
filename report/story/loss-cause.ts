// Why a record is lost, in one sentence: what the deciding step does to it, and how the brokers came to be without it.

import type { Effect } from "../../model/index.ts";
import type { BrokerView, ClusterView } from "./cluster-view.ts";
import { brokerIn, holdersIn, stepThatTakesCopy, whyWithout } from "./copies.ts";
import { brokersNamed } from "./events.ts";
import { type Steps, viewAt } from "./steps.ts";

export interface Loss {
  readonly record: string;
  /** The step that decides it, and the one after which it is lost. */
  readonly deciding: number;
  readonly lostAt: number;
}

/** The deciding step, as it concerns the record. */
interface Turn {
  readonly record: string;
  readonly effects: readonly Effect[];
  readonly before: ClusterView;
  readonly after: ClusterView;
  /** The brokers that hold the record before the step, and after it. */
  readonly had: readonly number[];
  readonly have: readonly number[];
  /** The broker that comes to lead without the record, unless every copy goes first. */
  readonly heir: number | undefined;
  /** What is bound to follow, in words. */
  readonly outcome: string;
}

/** Words for the step, if it is of this kind. */
type Reading = (turn: Turn) => string | false | undefined;

const ELECTED = {
  clean: "from the ISR",
  preferred: "from the ISR",
  elr: "from the ELR",
  "last-known-leader": "as the last known leader",
  unclean: "uncleanly, from outside the ISR,",
} as const;

function leadsWithout(record: string): string {
  return `without ${record}, so that its followers must erase their copies`;
}

const lastCopyGoes: Reading = ({ record, had, have }) =>
  had.length > 0 &&
  have.length === 0 &&
  `the last ${had.length > 1 ? `copies of ${record} go` : `copy of ${record} goes`}`;

const wrongBrokerElected: Reading = ({ record, effects, after, have }) => {
  const election = effects.find((effect) => effect.kind === "elected");
  const id = election && after.brokers[election.broker - 1].id;
  return (
    id !== undefined &&
    election &&
    !have.includes(id) &&
    `broker ${id} is elected ${ELECTED[election.how]} ${leadsWithout(record)}`
  );
};

const deposedLeaderWrites: Reading = ({ record, effects, after, outcome }) => {
  const write = effects.find((effect) => effect.kind === "appended" && effect.stored.record.send.name === record);
  const id = write?.kind === "appended" ? after.brokers[write.broker - 1].id : after.controller.leader;
  return id !== after.controller.leader && `broker ${id} takes ${record} although it no longer leads, so ${outcome}`;
};

const neverWritten: Reading = ({ record, effects, after, have }) => {
  const sent = effects.filter((effect) => effect.kind === "sent").find(({ send }) => send.name === record);
  if (!sent || have.length > 0) return undefined;
  const { id } = after.brokers[sent.broker - 1];
  if (effects.some(({ kind }) => kind === "deduplicated"))
    return `broker ${id} takes ${record} for a duplicate, and so confirms it without writing it`;
  return sent.send.acks === "0" && `broker ${id} does not take ${record}, and with acks=0 the producer is not told`;
};

const lastHolderLeaves: Reading = ({ record, before, after, have, outcome }) => {
  const [could, can] = [before, after].map(({ controller: { isr, elr } }) =>
    have.filter((id) => isr.includes(id) || elr.includes(id)),
  );
  if (could.length === 0 || can.length > 0) return undefined;
  const list = could.some((id) => before.controller.isr.includes(id)) ? "ISR" : "ELR";
  return `${brokersNamed(could)}, the last candidate${could.length > 1 ? "s" : ""} with ${record}, ${could.length > 1 ? "leave" : "leaves"} the ${list}, so ${outcome}`;
};

const copyGoes: Reading = ({ record, had, have, outcome }) =>
  had.some((id) => !have.includes(id)) && `a copy of ${record} goes, and ${outcome}`;

const heirLeads: Reading = ({ record, before, after, heir }) =>
  heir !== undefined &&
  brokerIn(after, heir).leads &&
  !brokerIn(before, heir).leads &&
  `broker ${heir} takes the lead ${leadsWithout(record)}`;

const heirStarts: Reading = ({ record, before, after, heir }) =>
  heir !== undefined &&
  brokerIn(before, heir).status !== brokerIn(after, heir).status &&
  ["starting", "registered", "running"].includes(brokerIn(after, heir).status) &&
  `broker ${heir} is coming back ahead of any broker that has ${record}, and so will lead without it`;

const holderGoesAway: Reading = ({ record, before, after, have, outcome }) => {
  const troubles = ({ status, cutOff, fenced }: BrokerView): number =>
    Number(status !== "running") + Number(cutOff) + Number(fenced);
  const gone = have.filter((id) => troubles(brokerIn(after, id)) > troubles(brokerIn(before, id)));
  return gone.length > 0 && `${record} goes out of reach with ${brokersNamed(gone)}, so ${outcome}`;
};

/** The first that fits is told. */
const READINGS = [
  lastCopyGoes,
  wrongBrokerElected,
  deposedLeaderWrites,
  neverWritten,
  lastHolderLeaves,
  copyGoes,
  heirLeads,
  holderGoesAway,
  heirStarts,
];

function whatDecides(story: Steps, { record, deciding }: Loss, heir: number | undefined): string {
  const outcome = heir === undefined ? `no copy of ${record} will last` : `broker ${heir} will lead without ${record}`;
  const settled = `it is settled that ${outcome}`;
  if (deciding === 0) return `From the start, ${settled}`;
  const { effects, after } = story.steps[deciding - 1];
  const before = viewAt(story, deciding - 1);
  const [had, have] = [before, after].map((view) => holdersIn(view, record));
  const turn = { record, effects, before, after, had, have, heir, outcome };
  return `At step ${story.skipped + deciding}, ${READINGS.map((read) => read(turn)).find(Boolean) || settled}`;
}

export function describeLossCause(story: Steps, loss: Loss): string {
  const { record, deciding, lostAt } = loss;
  const end = viewAt(story, lostAt);
  const { leader, replicas } = end.controller;
  const holders = holdersIn(end, record);
  const heir = holders.length > 0 ? (leader ?? undefined) : undefined;
  const everStored =
    holders.length > 0 || end.brokers.some(({ id }) => stepThatTakesCopy(story, id, record, lostAt) > 0);
  const concerned = end.brokers
    .map(({ id }) => id)
    .filter((id) => {
      if (holders.includes(id)) return false;
      const step = stepThatTakesCopy(story, id, record, lostAt);
      if (heir !== undefined) return id === heir || (step > 0 && step === deciding);
      return step > 0 || (everStored && replicas.includes(id));
    });
  const alone = everStored && replicas.length === 1 && heir === undefined ? ["there is no other replica"] : [];
  return `${[whatDecides(story, loss, heir), ...whyWithout(story, concerned, record, lostAt), ...alone].join("; ")}.`;
}
