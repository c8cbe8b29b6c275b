// Each replica notes the offset at which each leader epoch begins in its log. Comparing these tells a follower where
// its log and its leader's parted, without comparing records (KIP-101). Kafka: LeaderEpochFileCache.

export const NO_EPOCH = -1;

interface EpochEntry {
  readonly epoch: number;
  readonly startOffset: number;
}

/** Epochs and their first offsets, both strictly rising. */
export type EpochCache = EpochEntry[];

export interface EpochEnd {
  readonly epoch: number;
  readonly endOffset: number;
}

export function latestEpoch(cache: EpochCache): number {
  return cache.length === 0 ? NO_EPOCH : cache[cache.length - 1].epoch;
}

/** An earlier epoch in which nothing was written is overwritten. */
export function assignEpoch(cache: EpochCache, epoch: number, startOffset: number): void {
  if (latestEpoch(cache) === epoch) return;
  while (latestEpoch(cache) >= epoch) cache.pop();
  truncateEpochsFrom(cache, startOffset);
  cache.push({ epoch, startOffset });
}

export function truncateEpochsFrom(cache: EpochCache, offset: number): void {
  while (cache.length > 0 && cache[cache.length - 1].startOffset >= offset) cache.pop();
}

export function truncateEpochsBefore(cache: EpochCache, logStart: number): void {
  let last = -1;
  while (last + 1 < cache.length && cache[last + 1].startOffset <= logStart) last++;
  if (last >= 0) cache.splice(0, last + 1, { epoch: cache[last].epoch, startOffset: logStart });
}

/** Where `epoch`, or the newest older epoch that this log has, ends. */
export function endOffsetFor(cache: EpochCache, epoch: number, leo: number): EpochEnd | undefined {
  if (epoch === NO_EPOCH) return undefined;
  if (epoch === latestEpoch(cache)) return { epoch, endOffset: leo };
  let higher = cache.length;
  while (higher > 0 && cache[higher - 1].epoch > epoch) higher--;
  if (higher === cache.length) return undefined;
  return { epoch: higher === 0 ? epoch : cache[higher - 1].epoch, endOffset: cache[higher].startOffset };
}
