// Edits that suit any list of steps: events, operations or groups of operations.

import type { Run } from "../../properties/run.ts";
import { renameBrokers, type Step } from "../../scenario/step-fields.ts";
import type { Edit } from "./shrink.ts";

/** Blocks of every power of two, longest first. */
export function* deleteBlock<T>(items: readonly T[], at: number): Generator<T[]> {
  for (let length = 1 << (31 - Math.clz32(items.length)); length > 1; length >>= 1) {
    if (at % (length > 8 ? length / 2 : 1) === 0 && at + length <= items.length) yield items.toSpliced(at, length);
  }
  yield items.toSpliced(at, 1);
}

/** For when attempts are few: blocks of one length that do not overlap. The last item, which shows the failure, stays. */
export function deleteEvery<T>(length: number): (items: readonly T[], at: number) => T[][] {
  return (items, at) => (at % length === 0 && at + length < items.length ? [items.toSpliced(at, length)] : []);
}

/** A fault and its repair, or a request and its response, often go only together. */
export function* deletePair<T>(items: readonly T[], at: number): Generator<T[]> {
  const rest = items.toSpliced(at, 1);
  for (let other = at; other < rest.length; other++) yield rest.toSpliced(other, 1);
}

/** Moving an item helps when it makes another one impossible, or unnecessary. */
export function* move<T>(items: readonly T[], at: number): Generator<T[]> {
  const rest = items.toSpliced(at, 1);
  for (let to = 0; to < items.length; to++) if (to !== at) yield rest.toSpliced(to, 0, items[at]);
}

export function* deleteAndMove<T>(items: readonly T[], at: number): Generator<T[]> {
  const rest = items.toSpliced(at, 1);
  for (let other = 0; other < rest.length; other++) {
    if (other !== at) yield rest.toSpliced(other, 1).toSpliced(other < at ? at - 1 : at, 0, rest[other]);
  }
}

/** A deletion can change what another item has to be: a fetch that was parked, say, no longer is. */
export function deleteAnd<T>(edit: Edit<T>): Edit<T> {
  return function* (items, at, whole) {
    const rest = items.toSpliced(at, 1);
    for (const other of rest.keys()) yield* edit(rest, other, whole);
  };
}

/** From here on, two brokers trade places; also without the steps just before, which may be what told them apart. */
export function* swapTail<T extends Step>(steps: readonly T[], at: number, { settings }: Run): Generator<T[]> {
  for (let a = 1; a < settings.brokers; a++) {
    for (let b = a + 1; b <= settings.brokers; b++) {
      const tail = steps.slice(at).map((step) => renameBrokers(step, (id) => (id === a ? b : id === b ? a : id)));
      yield [...steps.slice(0, at), ...tail];
      for (let from = Math.max(0, at - 12); from < at; from++) yield [...steps.slice(0, from), ...tail];
      if (at > 12) yield tail;
    }
  }
}
