// Long lists, cut to a length that people read.

/** The first `most`, and how many are left out. That is never one, which takes as much room to count as to show. */
export function firstFew<T>(items: readonly T[], most: number): [shown: readonly T[], more: number] {
  return items.length > most + 1 ? [items.slice(0, most), items.length - most] : [items, 0];
}

const LISTED = 8;

/** "1, 2 and 3", or the first few and how many more there are. */
export function listFew(items: readonly (string | number)[], last = "and"): string {
  const [shown, more] = firstFew(items, LISTED);
  const words = more > 0 ? [...shown, `${more.toLocaleString("en-US")} more`] : shown;
  return words.length > 1 ? `${words.slice(0, -1).join(", ")} ${last} ${words.at(-1)}` : words.join("");
}

/** "broker 1", or "brokers 1 and 2". */
export function listBrokers(ids: readonly number[]): string {
  return `${ids.length === 1 ? "broker" : "brokers"} ${listFew(ids)}`;
}
