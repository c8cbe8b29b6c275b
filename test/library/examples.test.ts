import { expect, onTestFinished, test, vi } from "vitest";
import "../../examples/library/gate.test.ts";

async function printedBy(example) {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  await import(`../../examples/library/${example}.ts`);
  return log.mock.calls.join("\n");
}

test("check.ts tells of a loss that acks=all prevents", async () => {
  expect(await printedBy("check")).toMatch(/LOST \(acked-writes-survive\).*With acks=all: (clean|diverged)/s);
});

test("own-property.ts shrinks to one stop, and replays", async () => {
  expect(await printedBy("own-property")).toMatch(
    /a clean shutdown.*BROKEN \(on-every-replica\).*on every replica.*reproduced/s,
  );
});

test("arbitraries.ts shrinks to stopping each broker once", async () => {
  const commands = (await printedBy("arbitraries")).match(/^(stop|start|produce|wait|heal)\b.*/gm);
  expect(commands.sort()).toEqual(["stop 1", "stop 2", "stop 3"]);
});

test("target.ts passes a bundled scenario, and conform finds its bug", async () => {
  expect(await printedBy("target")).toMatch(
    /^PASS.*\nAGREE.*\nDISAGREE.*log\.3 is none on the model, but a on the toy/s,
  );
});
