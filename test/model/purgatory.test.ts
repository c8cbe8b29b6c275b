import { expect, test } from "vitest";
import { Purgatory } from "../../model/index.ts";
import { seededRandom } from "../../search/random.ts";

test("purgatory and its clones answer as a plain list would, with retries that wait for lower offsets", () => {
  const random = seededRandom("purgatory");
  const list = [];
  let purgatory = new Purgatory();
  for (let step = 0; step < 500; step++) {
    const hw = step - Math.floor(random() * 12);
    const index = list.findIndex(({ offset }) => offset < hw);
    expect([purgatory.findBelow(hw), purgatory.oldest, purgatory.list()]).toEqual([index, list[0], list]);
    if (index >= 0) expect(purgatory.take(index)).toBe(list.splice(index, 1)[0]);
    else {
      list.push({ offset: random() < 0.2 ? step - 8 : step });
      purgatory.add(list.at(-1));
    }
    if (random() < 0.1) purgatory = purgatory.clone();
  }
});
