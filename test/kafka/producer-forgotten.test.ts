import { expect, onTestFinished, test } from "vitest";
import { KafkaTarget } from "../../kafka/kafka-target.ts";
import { parseScenario } from "../../scenario/parse.ts";

const [CRC_AT, ATTRIBUTES_AT, TRANSACTIONAL] = [17, 21, 0x10];

function crc32c(bytes) {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0);
  }
  return ~crc >>> 0;
}

/** The driver gives a producer id only to a transactional batch, so that flag is cleared afterwards. */
async function idempotentBatch({ driver }, value, sequence) {
  const writer = { producerId: 7, producerEpoch: 0, sequence };
  const batch = Buffer.from(await driver.call("encode-batch", { values: [value], writer }), "base64");
  batch.writeUInt16BE(batch.readUInt16BE(ATTRIBUTES_AT) & ~TRANSACTIONAL, ATTRIBUTES_AT);
  batch.writeUInt32BE(crc32c(batch.subarray(ATTRIBUTES_AT)), CRC_AT);
  return batch.toString("base64");
}

test("a real broker recognises the retry of a deleted batch, but appends it again after a clean restart", async () => {
  const target = new KafkaTarget({ timeScale: 1 });
  onTestFinished(() => target.close());
  await target.begin(parseScenario("config kafka=4.2 rf=1 acks=all", "setup"));
  const { cluster } = target;
  const send = async (records) => {
    const topicData = [{ name: "scenario-1", partitionData: [{ index: 0, records }] }];
    const body = { transactionalId: null, acks: -1, timeoutMs: 30_000, topicData };
    type Response = { responses: { partitionResponses: object[] }[] };
    return (await cluster.request<Response>(1, "PRODUCE", 9, body))?.responses[0].partitionResponses[0];
  };
  const restart = async () => {
    await target.execute({ type: "stop", broker: 1 });
    await target.execute({ type: "start", broker: 1 });
  };

  // A producer's second batch, because sequence 0 is how any new producer begins.
  const [a, b] = [await idempotentBatch(cluster, "a", 0), await idempotentBatch(cluster, "b", 1)];
  expect(await send(a)).toMatchObject({ error: "NONE", baseOffset: 0 });
  expect(await send(b)).toMatchObject({ error: "NONE", baseOffset: 1 });

  // Neither a restart nor the deletion is enough by itself.
  await restart();
  expect(await send(b)).toMatchObject({ error: "NONE", baseOffset: 1 });
  await target.execute({ type: "delete-records", offset: -1 });
  expect(await send(b)).toMatchObject({ error: "NONE", baseOffset: 1 });
  expect(await target.observe()).toMatchObject({ lw: "2", hw: "2", visible: "none" });

  await restart();
  expect(await send(b)).toMatchObject({ error: "NONE", baseOffset: 2 });
  expect(await target.observe()).toMatchObject({ lw: "2", hw: "3", visible: "b" });
});
