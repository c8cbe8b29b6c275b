// What every format says of the inputs that were not understood.

import type { Unread } from "../../config/configuration.ts";
import { formatPlace } from "../../settings/input-error.ts";
import { firstFew } from "../../settings/lists.ts";
import { plural } from "./general.ts";

const SHOWN = 20;

export function summariseUnread(unread: readonly Unread[]): string {
  const verbs = unread.length === 1 ? "concerns Kafka and was" : "concern Kafka and were";
  return `${plural(unread.length, "input")} ${verbs} not read, so the check cannot pass`;
}

export function describeUnread(unread: Unread): string {
  return `${formatPlace(unread)}: ${unread.reason}`;
}

/** A repository can have hundreds, which would bury the verdicts. */
export function fewUnread(unread: readonly Unread[], all = false): { shown: readonly Unread[]; rest: string[] } {
  const [shown, more] = firstFew(unread, all ? Infinity : SHOWN);
  const rest = `${more.toLocaleString("en-US")} more are not shown; --format json lists them all`;
  return { shown, rest: more > 0 ? [rest] : [] };
}
