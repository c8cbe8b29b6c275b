import { resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith, inView, SCREENS, sideways, view } from "./browser.ts";

const LAST_REPLICA = ["replay", resolve("shrink-reports/last-replica-standing.json")];
const RACE = ["replay", resolve("test/fixtures/race.json")];

const row = (page, step) => page.locator(`.step[href="#step=${step}"]`);

describe.each(SCREENS)("on a $name", ({ name, viewport }) => {
  const screen = { viewport, hasTouch: name === "phone" };
  const press = (locator) => (screen.hasTouch ? locator.tap() : locator.click());

  test("a leader that was stopped is shown as stopped, with its log on disk", async () => {
    const { text } = await view(["replay", resolve("shrink-reports/acks-1.json")], { ...screen, hash: "#step=3" });
    expect(await text(".broker:has(h3:text('Broker 1')) header")).toBe("Broker 1stoppedHW 0 · LEO 1 · flushed 1");
  });

  test.each([
    ["all", /^probeREFUSEDThe producer gets NOT_ENOUGH_REPLICAS\. No broker has it\.$/],
    ["1", /^probeThe producer counts it as stored\..*consumers cannot read it\.$/],
  ])("a story of blocked writes shows what becomes of one with acks=%s", async (acks, fate) => {
    const args = ["check", "--rf", "3", "--min-isr", "3", "--acks", acks, "--survive", "elect=0", "--runs", "1"];
    const { page, first, text } = await view(args, screen);
    await press(first(".verdicts div:has-text('Availability') a"));
    await press(page.locator(".to-problem"));
    expect(await text(".fate")).toMatch(fate);
    expect(await text(".cause")).toContain("min.insync.replicas asks for 3");
  });

  test("the last replica standing opens on the step that dooms the record, and says why", async () => {
    const { page, first, text, texts, atStep } = await view(LAST_REPLICA, screen);
    expect(await text(".position")).toBe("Step 9 of 14");
    expect(await text(".cause")).toMatch(/^Why: .*ISR.*See step 9$/);
    expect(await text(".cause")).toContain("memory");
    expect(await texts(".glossary dt")).toEqual(expect.arrayContaining(["ISR", "LEO", "Power loss"]));
    expect(await inView(first(".cause"))).toBe(true);
    expect(await texts(".step:has-text('Deciding step') .number")).toEqual(["9"]);
    expect(await texts(".step:has-text('An acknowledged write is lost') .number")).toEqual(["14"]);

    for (const [control, step, lost] of [
      [".cause a", 9, 0],
      [".to-problem", 14, 1],
      [".to-deciding", 9, 0],
      [".cause a", 9, 0],
    ]) {
      await press(first(control));
      await atStep(step);
      await expect.poll(() => inView(row(page, step))).toBe(true);
      expect(await texts(".fate.lost")).toHaveLength(lost);
    }
  });

  test.each([0, 16])("step %i can decide, whether it is the start or also the problem", async (frame) => {
    const edit = ({ stories }) => Object.assign(stories[0], { deciding: { frame, cause: "<b>Because</b>." } });
    const { text, texts } = await view(RACE, { ...screen, edit });
    expect(await text(".position")).toBe(`Step ${frame} of 16`);
    expect(await text(".cause")).toBe(`Why: <b>Because</b>. ◆ See step ${frame}`);
    expect(await texts(".step:has-text('◆ Deciding step') .number")).toEqual([`${frame}`]);
    expect(await texts(".step:has-text('▲') .number")).toEqual(["16"]);
  });

  test("without a deciding step, a story opens where the problem shows", async () => {
    const edit = ({ stories }) => Object.assign(stories[0], { deciding: undefined });
    const { text, texts } = await view(RACE, { ...screen, edit });
    expect(await text(".position")).toBe("Step 16 of 16");
    expect(await texts(".cause, .deciding, .to-deciding")).toEqual([]);
  });

  test("the step at which a known defect acts is marked", async () => {
    const edit = ({ stories: [story] }) =>
      Object.assign(story, { deciding: { frame: 2, cause: "Because.", defect: { frame: 1, label: "The flaw" } } });
    const { texts } = await view(RACE, { ...screen, edit });
    expect(await texts(".step:has-text('The flaw') .number")).toEqual(["1"]);
  });

  test("the reader sees where the story starts, and where they are in it", async () => {
    const { page, first } = await view(LAST_REPLICA, screen);
    expect(await inView(row(page, 0))).toBe(true);
    expect(await inView(first(".position"))).toBe(true);
  });

  test("choosing any step updates a panel that is in view, and leaves the step in view", async () => {
    const { page, first, text, atStep } = await view(LAST_REPLICA, screen);
    for (const step of [9, 1, 14, 0, 8]) {
      await press(row(page, step));
      await atStep(step);
      expect(await row(page, step).textContent()).toContain(await text(".narration"));
      for (const part of [".position", ".narration", ".fate", "[aria-current=step]"])
        await expect.poll(() => inView(first(part)), { message: `${part} at ${step}` }).toBe(true);
    }
  });

  test("nine replicas with long logs and a long name fit, and a long story still shows its start", async () => {
    const writes = Array.from({ length: 9 }, (_, index) => `produce ${"m".repeat(40)}${index}`);
    const lines = ["config rf=9 min-isr=1 acks=1", ...writes, "produce last unreplicated", "crash 1", "wait"];
    const cwd = folderWith({ "nine.scenario": lines.join("\n") });
    const { page, first, texts } = await view(["run", "nine.scenario"], { ...screen, cwd });
    expect((await texts(".step .number"))[0]).toBe("0");
    await press(first(".to-problem"));
    expect(await texts(".broker h3")).toHaveLength(9);
    expect(await inView(first("[aria-current=step]"))).toBe(true);
    expect(await sideways(page)).toEqual([]);
  });
});

test("on a phone the logs can be put away, and brought back by a tap on the same step", async () => {
  const { page, first } = await view(LAST_REPLICA, { viewport: SCREENS[0].viewport, hash: "#step=9" });
  await page.click("text=Hide logs");
  expect(await first(".state").isVisible()).toBe(false);
  await row(page, 9).click();
  expect(await inView(first(".fate"))).toBe(true);
});

test("a timeline that is scrolled on the desktop says that there are earlier steps", async () => {
  const { page, first } = await view(RACE, { viewport: { width: 1280, height: 600 }, hash: "#step=16" });
  expect(await inView(row(page, 0))).toBe(false);
  await first(".to-start").click();
  await first(".to-start").waitFor({ state: "hidden" });
  await page.evaluate(() => scrollTo(0, 0));
  expect(await inView(row(page, 0))).toBe(true);
});
