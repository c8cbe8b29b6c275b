import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { isrcheck } from "../cli/isrcheck.ts";
import { folderWith, view } from "./browser.ts";

const ACKS_1 = resolve("shrink-reports/acks-1.json");
// A copy, because the corpus report is replaced whenever a shorter one is found.
const RACE = resolve("test/fixtures/race.json");
const HOSTILE = `</script><!--<img src=x onerror="document.title='run'">&amp;$&`;

test.each([
  [ACKS_1, 3, 2, "An acknowledged write is lost", 2],
  [RACE, 16, 1, "A broker counts as in sync, but lacks a record", 2],
])("%s shows the violation, and steps by keyboard and by link", async (file, last, culprit, headline, empty) => {
  const { page, url, text, texts, atStep } = await view(["replay", file]);
  expect(await text("h1")).toBe(headline);
  await page.click(".to-problem");
  expect(await text(".position")).toBe(`Step ${last} of ${last}`);
  expect(await text(".culprit h3")).toBe(`Broker ${culprit}`);
  expect(await text(".culprit .cell.missing b")).toBe("m1");
  expect(await texts(".cell.followed")).toEqual([expect.stringMatching(/^m1epoch \d$/)]);
  expect(await text(".commands")).toContain(`isrcheck replay ${file}`);

  await page.keyboard.press("ArrowLeft");
  expect(page.url()).toBe(`${url}#step=${last - 1}`);
  expect(await texts(".culprit")).toEqual([]);
  expect(await text(".cell.followed b")).toBe("m1");
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowRight");
  expect(await text(".narration")).toBe("Broker 1 is stopped cleanly; broker 2 is elected.");
  expect(await text("[aria-current] .fault")).toBe("✕ stopped");
  expect(await text(".fate")).toContain("sent in a later step");
  expect(await texts(".stale")).toContain("leader 1 ≠");

  await page.click(`a[href="#step=${empty}"]`);
  await atStep(empty);
  await page.goto(`${url}#step=999`);
  await atStep(last);
  await page.goto(`${url}#step=1`);
  await page.reload();
  expect(await text("[aria-current] .number")).toBe("1");
});

test("a record is marked as lost only once it is", async () => {
  const { page, text, texts } = await view(["replay", ACKS_1], { hash: "#step=2" });
  expect(await texts(".fate.lost")).toEqual([]);
  await page.keyboard.press("ArrowRight");
  expect(await text(".fate.lost")).toBe(
    "m1LOSTThe producer counts it as stored. It is on broker 1, but not on the leader.",
  );
});

test("routine steps unfold on a click or when entered, and Shift skips them", async () => {
  const { page, text, texts } = await view(["replay", RACE], { hash: "#step=3" });
  expect(await texts(".inner")).toEqual([]);
  await page.locator(".fold").first().click();
  expect(await texts(".inner .number")).toEqual(["4", "5"]);
  await page.locator(".fold").first().click();
  await page.keyboard.press("Shift+ArrowRight");
  expect([await text(".position"), await texts(".inner")]).toEqual(["Step 6 of 16", []]);
  await page.keyboard.press("ArrowLeft");
  expect(await text(".inner[aria-current] .number")).toBe("5");
});

test("the marks stand at their offsets", async () => {
  const { texts } = await view(["replay", ACKS_1], { hash: "#step=3" });
  const first = ".broker:nth-of-type(2)";
  expect(await texts(`${first} .slot:has(.hw) .offset, ${first} .slot:has(.leo) .offset`)).toEqual(["0", "1"]);
  expect(await texts(`${first} .numbers`)).toEqual(["HW 0 · LEO 1 · flushed 1"]);
});

test("hostile names stay text, and the policy lets nothing else run", async () => {
  const report = readFileSync(ACKS_1, "utf8").replaceAll('"m1"', () => JSON.stringify(HOSTILE));
  const { page, text, trouble } = await view(["replay", "<b>.json"], { cwd: folderWith({ "<b>.json": report }) });
  for (const selector of [".message", ".cell.followed b", ".fate", ".timeline"])
    expect(await text(selector)).toContain(HOSTILE);
  expect(await text(".source")).toBe("<b>.json");
  expect([await page.locator("img").count(), await page.locator("script").count()]).toEqual([0, 2]);
  expect(trouble).toEqual([]);
  await page.evaluate(() =>
    document.body.append(Object.assign(document.createElement("script"), { text: "document.title='run'" })),
  );
  expect(await page.title()).toBe("An acknowledged write is lost · isrcheck");
  await expect.poll(() => trouble, { timeout: 300_000 }).toEqual([expect.stringContaining("Content Security Policy")]);
  trouble.length = 0;
});

test("a replay under other settings says that it is clean, and how to repeat it", async () => {
  const { text } = await view(["replay", ACKS_1, "--acks", "all"]);
  expect(await text("h1")).toBe("Nothing is broken");
  expect(await text(".commands code")).toBe(`isrcheck replay ${ACKS_1} --acks all`);
});

test("a long run keeps the document small, and the lost record in sight", async () => {
  const writes = Array.from({ length: 1000 }, (_, index) => `produce m${index}`);
  const lines = ["config rf=2 min-isr=1 unclean=true", "stop 2", ...writes, "crash 1", "start 2", "wait"];
  const { page, url, text, texts, atStep } = await view(["run", "long.scenario"], {
    cwd: folderWith({ "long.scenario": lines.join("\n") }),
  });
  expect(await text(".message")).toContain("Lost: m0, m1, m2, m3, m4 and 995 more");
  expect(await texts(".cell.followed b")).toEqual(["m0", "m1", "m2", "m3", "m4"]);
  await page.goto(`${url}#step=700`);
  await atStep(700);
  expect(await page.locator(".rows > *").count()).toBeLessThan(210);
  const [, first] = await texts(".step .number");
  await page.click("text=Show earlier steps");
  expect(Number((await texts(".step .number"))[1])).toBeLessThan(Number(first));
});

test("scenarios are grouped by line, and a failing one comes first", async () => {
  const cwd = folderWith({
    "a.scenario": "config rf=3\nproduce x\n",
    "b.scenario": "config rf=3\nstop 1\nexpect leader=1\n",
  });
  const { page, text, texts } = await view(["run", ".", "--min-isr", "2"], { cwd });
  expect(await text("h1")).toBe("The scenario fails at line 3");
  expect(await texts(".line code")).toEqual(["stop 1", "expect leader=1"]);
  expect(await text(".failed code")).toBe("expect leader=1");
  const command = await text(".commands code");
  expect(isrcheck(command.replace("isrcheck ", ""), { cwd }).status).toBe(1);
  await page.selectOption("select", { index: 1 });
  await page.locator("h1", { hasText: "Nothing is lost" }).waitFor();
  expect(await texts(".line code")).toEqual(["produce x"]);
});

test("every cell of a matrix leads to its story", async () => {
  const { page, text, texts } = await view("matrix --rf 3 --min-isr 2 --acks 1,all --runs 20 --workers 1".split(" "));
  expect(await texts("th")).toEqual(["Settings", "acks 1", "acks all", "rf 3, min ISR 2"]);
  expect(await texts(".badge")).toEqual(["FAIL (loss)", "PASS"]);
  for (const [cell, acks] of [
    ["td.fail", "acks=1"],
    ["td.pass", "acks=all"],
  ]) {
    await page.click(`${cell} a`);
    await page.click(".to-problem");
    await page.locator(".fate.lost").waitFor();
    expect(await text(".outcome code")).toContain(acks);
    await page.keyboard.press("ArrowLeft");
    await page.goBack();
  }
});

test.each([
  ["fuzz --seed a --runs 20 --workers 1", /^PASS/],
  ["fuzz --seed a --runs 5000 --workers 1 --without epoch-truncation --property logs-agree", /different histories/],
  [`shrink ${ACKS_1}`, /An acknowledged write is lost/],
])("%s writes a page", async (command, headline) => {
  const { run, text, texts } = await view(command.split(" "));
  expect(await text("h1")).toMatch(headline);
  expect((await texts(".problem")).length).toBe(run.status);
});
