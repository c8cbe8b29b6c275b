// The parts of a fix that concern the cluster and not a topic: its size, racks, storage and release.

import type { ClusterVoter } from "../../../config/configuration.ts";
import { withVoters } from "../../../config/resolve/modelled-voters.ts";
import { namesBrokers } from "../../../config/resolve/placement.ts";
import { hasRacks } from "../../../config/resolve/quorum.ts";
import type { Site, Sites } from "../../../config/resolve/sites.ts";
import { type Field, KEYS, placeOf } from "../../../config/values.ts";
import { formatPlace } from "../../../settings/input-error.ts";
import type { Settings } from "../../../settings/settings.ts";
import { formatVoter, parseVoter, type Voter } from "../../../settings/voters.ts";
import type { Subject } from "../judge.ts";
import type { ShapedTopic } from "../placement.ts";
import { REASSIGNMENT, reassignmentStep } from "./reassignment.ts";
import type { Remedy } from "./search.ts";
import type { Sheet } from "./sheet.ts";
import { ENABLE_ELR } from "./steps.ts";
import { votersFlag } from "./voters.ts";

/** Elsewhere a count is the length of a list: of services, of files or of voters. */
const COUNT_KEY = /(replica(s|Count)|broker_?nodes|brokers)$/i;
/** MSK has the same number of brokers in each zone. */
const PER_ZONE = /broker_?nodes$/i;

interface Work {
  readonly sheet: Sheet;
  readonly sites: Sites;
  /** Any topic of the group, and one whose partitions the inputs place if there is one. */
  readonly topic: ShapedTopic;
  readonly before: Subject;
  readonly remedy: Remedy;
}

export async function changeDeployment(work: Work): Promise<void> {
  await addNodes(work);
  changeRacks(work);
  await changeVoters(work);
  changeStorage(work);
  changeRelease(work);
}

function isFlag({ topic }: Work, field: Field): boolean {
  return topic.settings[KEYS[field]]?.origin.kind === "flag";
}

async function addNodes(work: Work): Promise<void> {
  const { sites, topic, remedy } = work;
  const { settings } = remedy.subject;
  const brokers = topic.settings[KEYS.brokers]?.value;
  // --racks names the rack of each broker.
  const listed = isFlag(work, "racks") ? (settings.racks?.length ?? 0) : 0;
  const wanted = Math.max(settings.replicationFactor, listed);
  if (typeof brokers === "number" && brokers < wanted) {
    await grow(work, sites.ofCount(topic.cluster, "brokers"), "brokers", brokers, wanted);
  }
}

async function changeVoters(work: Work): Promise<void> {
  const { sheet, sites, topic, before, remedy } = work;
  const [old, { quorum, requirements }] = [before.quorum, remedy.subject];
  if (!old || !quorum) return;
  if (requirements.writableWith === "rack" && !hasRacks(quorum))
    sheet.need("give the voters' racks with --controllers: this was rechecked with a quorum that stays up");
  if (isFlag(work, "controllers") && editsRacks(work) && old.voters.some(({ isBroker }) => isBroker))
    return sheet.flag("--controllers", renumberedVoters(work));
  if (!remedy.changes[KEYS.controllers]) return;
  if (requirements.writableWith !== "rack")
    return grow(work, sites.ofCount(topic.cluster, "voters"), "controllers", old.voters.length, quorum.voters.length);
  if (isFlag(work, "controllers")) return sheet.flag("--controllers", votersFlag(quorum, topic.brokers));
  for (const [index, { rack }] of quorum.voters.entries()) {
    const was: ClusterVoter | undefined = old.voters[index];
    if (was?.rack === rack) continue;
    const whose = was && `, in place of ${was.id === undefined ? "a voter" : `voter ${was.id}`} in ${was.rack}`;
    sheet.need(`run a dedicated controller with broker.rack=${rack} as a voter${whose ?? ""}`);
  }
}

/** A new list of racks would take `@2` to another rack, so the voters are named as they were rechecked in it. */
function renumberedVoters({ topic, remedy: { subject } }: Work): string {
  const { controllers = [], brokers } = withVoters(subject.settings, subject.quorum);
  const known = [...(topic.brokers?.racks.keys() ?? [])];
  const named = ({ broker, ...rest }: Voter): Voter =>
    broker === undefined ? rest : { broker: known.length === brokers ? known[broker - 1] : broker };
  return `${controllers.map(parseVoter).map(named).map(formatVoter)}`;
}

async function grow(
  { sheet, topic }: Work,
  site: Site | undefined,
  what: string,
  now: number,
  least: number,
): Promise<void> {
  const key = site && ((await sheet.spell(site)) ?? site.slot?.names?.[site.key]);
  const zones = key && PER_ZONE.test(key) ? new Set(topic.model?.racks ?? []).size || 1 : 1;
  const wanted = Math.ceil(least / zones) * zones;
  const text = `the cluster needs ${wanted} ${what}, and has ${now}`;
  if (!site || (site.level === "brokers" && !COUNT_KEY.test(key ?? ""))) {
    return sheet.need(site?.origin ? `${text} (${formatPlace(site.origin)})` : text);
  }
  await sheet.set(site, topic, Number(site.value) + wanted - now);
  sheet.step({ needed: false, text: key ? `${text}: ${key} gives the number` : text });
}

/** Where the inputs place the partitions, --racks describes their brokers, and not the replicas that were judged. */
function editsRacks(work: Work): boolean {
  const [before, after] = [work.before.settings, work.remedy.subject.settings];
  // Unless flags name the replicas, the order of the racks decides nothing.
  const listed = ({ racks }: Settings): string => `${namesBrokers(before) ? racks : racks?.toSorted()}`;
  return isFlag(work, "racks") && !work.topic.shape && after.racks !== null && listed(after) !== listed(before);
}

function changeRacks(work: Work): void {
  const { sheet, remedy } = work;
  const { racks } = remedy.subject.settings;
  if (racks && remedy.changes[REASSIGNMENT]) sheet.step(reassignmentStep(work.topic, racks));
  else if (editsRacks(work)) sheet.flag("--racks", `${racks}`);
  else if (remedy.changes.racks) {
    sheet.need(`place the brokers in ${remedy.changes.racks} racks, with broker.rack, and reassign topics across them`);
  }
}

function changeStorage({ sheet, sites, topic, remedy }: Work): void {
  for (const field of ["ephemeralStorage", "ephemeralControllers"] as const) {
    if (!remedy.changes[KEYS[field]]) continue;
    const text = `give the ${field === "ephemeralStorage" ? "brokers" : "controllers"} storage that outlasts a restart`;
    for (const { origin } of sites.ofStorage(topic.cluster, field)) {
      sheet.need(origin ? `${text} (${formatPlace(origin)})` : text);
    }
  }
}

function changeRelease(work: Work): void {
  const { sheet, topic } = work;
  const [before, after] = [work.before.settings, work.remedy.subject.settings];
  const upgrades = after.kafka !== before.kafka;
  if (upgrades && isFlag(work, "kafka")) sheet.flag("--kafka", after.kafka);
  else if (upgrades) {
    const place = placeOf(topic.settings[KEYS.kafka]);
    sheet.need(
      `upgrade to Kafka ${after.kafka}, in KRaft mode${place ? `; ${formatPlace(place)} gives the release` : ""}`,
    );
  }
  const stays = (field: Field): boolean => topic.settings[KEYS[field]]?.origin.kind === "file";
  // A flag is needed to ask about the new release while a file still says otherwise.
  if (after.mode !== before.mode && (isFlag(work, "mode") || (isFlag(work, "kafka") && stays("mode")))) {
    sheet.flag("--mode", after.mode);
  }
  if (after.elr !== before.elr && isFlag(work, "elr")) sheet.flag("--elr", "on");
  else if (after.elr !== before.elr && !upgrades) sheet.step(ENABLE_ELR);
}
