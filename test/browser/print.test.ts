import { resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith, SCREENS, sideways, view } from "./browser.ts";

const RACE = ["replay", resolve("test/fixtures/race.json")];

/** Prints to a PDF. Gives its number of pages, and the steps that the document held while it was printed. */
async function print(page) {
  await page.evaluate(() =>
    addEventListener("beforeprint", () => {
      window.printed = [...document.querySelectorAll(".step .number")].map((one) => Number(one.textContent));
    }),
  );
  const pdf = (await page.pdf()).toString("latin1");
  return { pages: pdf.match(/\/Type \/Page\b/g).length, steps: await page.evaluate(() => window.printed) };
}

describe.each(SCREENS)("from a $name", ({ viewport }) => {
  test("print clips nothing of the timeline, and is dark on white whatever the theme", async () => {
    const { page, first } = await view(RACE, { viewport });
    await page.click(".theme");
    await page.emulateMedia({ media: "print" });
    const [timeline, start, end, panel] = await Promise.all(
      [".timeline", ".step", ".step.problem", ".panel"].map((part) => first(part).boundingBox()),
    );
    expect(start.y).toBeGreaterThan(timeline.y);
    expect(end.y + end.height).toBeLessThanOrEqual(timeline.y + timeline.height);
    expect(panel.y).toBeGreaterThanOrEqual(timeline.y + timeline.height);
    expect(await first(".state").isVisible()).toBe(true);
    expect(await sideways(page)).toEqual([]);
    const colours = await first("body").evaluate((body) => {
      const { color, backgroundColor } = getComputedStyle(body);
      return [color, backgroundColor];
    });
    expect(colours).toEqual(["rgb(26, 32, 48)", "rgb(255, 255, 255)"]);
  });

  test("a PDF has every step of a long story, the folded ones too, and the folds close again", async () => {
    const writes = Array.from({ length: 30 }, (_, at) => `produce m${at}\n`).join("");
    const cwd = folderWith({ "s.scenario": `config rf=3 min-isr=2 acks=all\n${writes}` });
    const { page, text, texts } = await view(["run", "s.scenario"], { cwd, viewport });
    const last = Number(/of (\d+)/.exec(await text(".position"))[1]);
    const shown = await texts(".step .number");
    expect(shown.length).toBeLessThan(last / 2);
    const { pages, steps } = await print(page);
    expect(steps).toEqual(Array.from({ length: last + 1 }, (_, step) => step));
    // No page has room for more than 40 rows.
    expect(pages).toBeGreaterThan(last / 40);
    expect(await texts(".step .number")).toEqual(shown);
  });
});
