import { describe, expect, test } from "vitest";
import { folderWith, inView, SCREENS, view } from "./browser.ts";

const SCENARIO = `# Why this story matters,
# on two lines.

# <b>Not markup</b>
config rf=3 # three copies
produce a   # the first write # of one
# The leader goes.
stop 1
expect leader=2
expect hw=1
# The end.
`;

describe.each(SCREENS)("on a $name", ({ viewport }) => {
  const open = (text) => view(["run", "s.scenario"], { cwd: folderWith({ "s.scenario": text }), viewport });

  test("a scenario keeps its comments, each in its place", async () => {
    const { first, texts } = await open(SCENARIO);
    expect(await inView(first(".comment"))).toBe(true);
    expect(await texts(".comment, .line code")).toEqual([
      "Why this story matters,\non two lines.",
      "<b>Not markup</b>\nthree copies",
      "produce a",
      "# the first write # of one",
      "The leader goes.",
      "stop 1",
      "expect leader=2",
      "expect hw=1",
      "The end.",
    ]);
  });

  test("the chosen line is highlighted, even where several lines end at one step", async () => {
    const { page, texts } = await open(SCENARIO);
    const chosen = () => texts(".line[aria-current] code");
    const look = (line) => line.evaluate((element) => getComputedStyle(element).boxShadow);
    for (const command of ["expect leader=2", "expect hw=1", "produce a"]) {
      const line = page.locator(".line", { hasText: command });
      const before = await look(line);
      await line.click();
      await expect.poll(chosen).toEqual([command]);
      expect(await look(line)).not.toBe(before);
    }
    await page.reload();
    expect(await chosen()).toEqual(["produce a"]);
    await page.keyboard.press("ArrowRight");
    expect(await chosen()).toEqual(["stop 1"]);
    await page.keyboard.press("Home");
    expect(await chosen()).toEqual([]);
  });

  test("a failing scenario opens on the line that fails, and shows no comment beyond it", async () => {
    const { texts } = await open("stop 1\nexpect leader=1 # wrong\n# never reached\nproduce a\n");
    expect(await texts(".line[aria-current] code")).toEqual(["expect leader=1"]);
    expect(await texts(".comment")).toEqual(["# wrong"]);
  });
});
