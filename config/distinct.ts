/** One of each, comparing plain data by value: all of an item, or the part that `identify` picks. */
export function distinct<T>(items: readonly T[], identify: (item: T) => unknown = (item) => item): T[] {
  return [...new Map(items.map((item) => [JSON.stringify(identify(item)), item])).values()];
}
