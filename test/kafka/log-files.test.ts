import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { chooseVersion, prepareDistribution } from "../../kafka/distribution.ts";
import { LocalCluster } from "../../kafka/local-cluster.ts";
import { dropTail, readLog } from "../../kafka/log-files.ts";
import { defaultTimers } from "../../settings/settings.ts";
import { scratch } from "../cli/isrcheck.ts";

// Kafka's record classes moved to another package between these releases.
test.each(["3.9", "4.4"])("Kafka %s: a half-written batch is left out, and a power loss cuts back", async (release) => {
  const distribution = await prepareDistribution(chooseVersion(release), {});
  const cluster = new LocalCluster({ distribution, elr: false, timers: defaultTimers(release) });
  onTestFinished(() => cluster.close());
  const batchAt = async (offset, value) => {
    const batch = Buffer.from(await cluster.driver.call("encode-batch", { values: [value] }), "base64");
    batch.writeBigInt64BE(BigInt(offset));
    return batch;
  };
  const [folder, long] = [scratch(), "é".repeat(150)];
  const read = () => readLog(cluster.driver, folder);
  const batches = [await batchAt(5, "a"), await batchAt(6, long), (await batchAt(7, "c")).subarray(0, 65)];
  writeFileSync(join(folder, "00000000000000000005.log"), Buffer.concat(batches));

  expect((await read()).batches.map(({ baseOffset, values }) => [baseOffset, ...values])).toEqual([
    [5, "a"],
    [6, long],
  ]);
  dropTail(await read(), 6);
  expect(await read()).toMatchObject({ leo: 6, batches: [{ values: ["a"] }] });
  dropTail(await read(), 0);
  expect(await read()).toMatchObject({ leo: 5, batches: [] });
});
