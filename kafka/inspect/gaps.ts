// What a cluster would not tell, each with what would make it. A gap keeps a check from passing.

import type { Unread } from "../../config/configuration.ts";
import { groupBy } from "../../settings/group-by.ts";
import { innermost, isCausedBy, REFUSED } from "./failures.ts";
import type { Failure } from "./reads.ts";

/** `acl` is what allows the read. */
function unreadOf(file: string, what: string, failure: Failure, acl: string): Unread {
  const [cause, advice] = isCausedBy(failure, REFUSED)
    ? ["this user is not authorized", `allow it ${acl}`]
    : isCausedBy(failure, /^UnsupportedVersionException$/)
      ? ["the brokers do not support the request", "check the cluster's files and a topic listing instead"]
      : isCausedBy(failure, /^(Timeout|Disconnect)Exception$/)
        ? ["no answer came in time", "make every broker and the controller reachable, or raise --timeout"]
        : [`it failed with ${innermost(failure)}`, "run this again, and see the brokers' logs if it persists"];
  return { file, reason: `${what} could not be read: ${cause}`, advice };
}

const MOST_NAMED = 5;

/** As in "topics a, b and 3 more". */
export function named(noun: string, names: readonly (string | number)[]): string {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return `${noun}${names.length === 1 ? "" : "s"} ${names.slice(0, MOST_NAMED).join(", ")}${more}`;
}

/** Gathers what could not be read, with one entry for all the things that failed alike. */
export class Gaps {
  readonly file: string;
  readonly unread: Unread[] = [];

  constructor(file: string) {
    this.file = file;
  }

  note(reason: string, advice: string): void {
    this.unread.push({ file: this.file, reason, advice });
  }

  failed(what: string, failure: Failure, acl: string): void {
    this.unread.push(unreadOf(this.file, what, failure, acl));
  }

  /** `what` ends in a noun, which the names follow. */
  failedEach(what: string, failures: readonly (readonly [string | number, Failure])[], acl: string): void {
    for (const alike of groupBy(failures, ([, { failure }]) => failure.at(-1)).values()) {
      const names = alike.map(([name]) => name);
      this.failed(named(what, names), alike[0][1], acl);
    }
  }
}
