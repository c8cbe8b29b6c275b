import { describe, expect, test } from "vitest";
import { folderWith, SCREENS, view } from "./browser.ts";

const [LIGHT, DARK] = ["rgb(245, 246, 248)", "rgb(15, 18, 24)"];
const FILES = Object.fromEntries(["a", "b", "c"].map((name) => [`${name}.scenario`, `produce ${name}\n`]));

const background = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);

describe.each(SCREENS)("on a $name", ({ viewport }) => {
  const open = (options) => view(["run", "."], { cwd: folderWith(FILES), viewport, hash: "#story=1", ...options });

  test("the story picker keeps the focus through arrow keys", async () => {
    const { page } = await open();
    await page.focus("select");
    for (const [key, record] of [
      ["ArrowDown", "b"],
      ["ArrowDown", "c"],
      ["ArrowUp", "b"],
    ]) {
      await page.keyboard.press(key);
      await page.locator(".line", { hasText: `produce ${record}` }).waitFor();
      expect(await page.evaluate(() => document.activeElement.tagName)).toBe("SELECT");
    }
  });

  test("the theme follows the system until it is switched, and is then remembered", async () => {
    const { page } = await open({ colorScheme: "dark" });
    expect(await background(page)).toBe(DARK);
    for (const colour of [LIGHT, DARK]) {
      await page.click(".theme");
      await page.reload();
      expect(await background(page)).toBe(colour);
    }
  });

  test("the theme can be switched where storage is refused", async () => {
    const { page } = await open();
    await page.addInitScript(() =>
      Object.defineProperty(window, "localStorage", {
        get() {
          throw new DOMException("refused", "SecurityError");
        },
      }),
    );
    await page.reload();
    await page.click(".theme");
    expect(await background(page)).toBe(DARK);
  });
});
