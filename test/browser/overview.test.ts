import { resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith, inView, SCREENS, sideways, view } from "./browser.ts";

const CASES = resolve("test/fixtures/reader-cases");
const QUICK = ["--runs", "5", "--workers", "1"];
const LONG = "a".repeat(249);

const create = (topic, minIsr) =>
  `kafka-topics.sh --bootstrap-server localhost:9092 --create --topic ${topic} --replication-factor 3 --config min.insync.replicas=${minIsr}\n`;

const CLUSTER = {
  "server.properties":
    "process.roles=broker,controller\nnode.id=1\ndefault.replication.factor=3\nmin.insync.replicas=2\n",
  "topics.sh": create("safe", 2) + create(LONG, 1),
};

describe.each(SCREENS)("on a $name", ({ name, viewport }) => {
  test("a failing check opens on its summary, with the failure and its fix first", async () => {
    const { page, first, run, text, texts } = await view(["check", ".", ...QUICK], {
      cwd: folderWith(CLUSTER),
      viewport,
    });
    const headline = /^FAIL: (.+)/.exec(await text("h1"))[1];
    expect(run.stdout.replace(/\s+/g, " ")).toContain(headline);
    expect(await inView(first("h1"))).toBe(true);
    const titles = await texts(".group h2");
    expect(titles[0]).toContain(`FAIL ${LONG}`);
    expect(titles.at(-2)).toMatch(/^PASS /);
    expect(await texts(".group.fail .verdicts .badge")).toEqual(["FAIL ", "PASS "]);
    expect(await text(".group.fail .fix")).toMatch(/topics\.sh:2.*min\.insync\.replicas=2/);
    expect(await texts(".group.pass .fix")).toEqual([]);
    expect(await sideways(page)).toEqual([]);

    const link = first(".group.fail .verdicts a");
    await link.evaluate((element) => element.scrollIntoView());
    const scrolled = await page.evaluate(() => scrollY);
    await link.click();
    await page.locator("h1", { hasText: "An acknowledged write is lost" }).waitFor();
    expect(await sideways(page)).toEqual([]);
    await page.click(".back");
    await first(".group").waitFor();
    expect(await page.evaluate(() => scrollY)).toBe(scrolled);
  });

  test("a passing check leads to the known defects that it leaves aside", async () => {
    const { page, first, text } = await view(["check", "--rf", "3", "--min-isr", "2", ...QUICK], { viewport });
    expect(await text("h1")).toMatch(/^PASS: /);
    await page.click("text=See merged-metadata");
    await first(".position").waitFor();
    expect(await text(".source option:checked")).toContain("merged-metadata");
  });

  test.each([
    ["three columns", "--acks 0,1,all", 3, name === "phone"],
    ["more columns than any screen fits", "--acks 0,1,all --kafka 3.6,4.2", 6, true],
  ])("a matrix of %s shows every answer under its column's name", async (_, flags, count, stacked) => {
    const { page } = await view([...`matrix --rf 2 --min-isr 1 ${flags}`.split(" "), ...QUICK], { viewport });
    expect(await sideways(page)).toEqual([]);
    const cells = await page.locator("td").allInnerTexts();
    expect(cells).toHaveLength(count);
    for (const cell of cells) expect(cell).toMatch(stacked ? /^acks .*\nFAIL/ : /^FAIL/);
    expect(await page.locator("thead").isVisible()).toBe(!stacked);
  });

  test("a matrix marks the cell that a release changes, and says how in a card", async () => {
    const args = "matrix --rf 3 --min-isr 2 --acks all --kafka 3.6,4.2".split(" ");
    const { texts } = await view([...args, ...QUICK], { viewport });
    expect(await texts("td:has-text('Changed since Kafka 3.6') .column")).toEqual([expect.stringContaining("4.2")]);
    expect(await texts(".group h2")).toEqual([expect.stringMatching(/3\.6.*4\.2/)]);
  });

  test("a run's results are in view beside long names, and its glossary has only the terms in use", async () => {
    const cwd = folderWith({ [`${"a".repeat(100)}.scenario`]: "produce x\n", "b.scenario": "produce y\n" });
    const { page, first, texts } = await view(["run", "."], { cwd, viewport });
    expect(await sideways(page)).toEqual([]);
    expect(await inView(first("td .badge"))).toBe(true);
    const terms = await texts(".glossary dt");
    expect(terms).toEqual(expect.arrayContaining(["rf", "min ISR", "acks"]));
    for (const unused of ["LEO", "Rack", "WAIVED"]) expect(terms).not.toContain(unused);
  });

  test.each([
    ["check", ["--rf", "1", ...QUICK], ["Policy, gate", "Acknowledged", "min ISR"]],
    ["matrix", ["--rf", "2", "--min-isr", "1", "--acks", "1", ...QUICK], ["Policy, gate", "rf", "acks", "Blocked"]],
    ["impact", [`${CASES}/degraded-cluster.txt`, `${CASES}/twelve-brokers`, "--stop", "7"], ["Offline", "Rack"]],
  ])("the overview of %s fits, and explains its terms", async (command, args, terms) => {
    const { page, texts } = await view([command, ...args], { viewport });
    expect(await texts(".overview .glossary dt")).toEqual(expect.arrayContaining(terms));
    expect(await sideways(page)).toEqual([]);
  });
});
