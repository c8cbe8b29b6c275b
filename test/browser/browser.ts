import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { isrcheck, scratch } from "../cli/isrcheck.ts";

export const SCREENS = [
  { name: "phone", viewport: { width: 390, height: 844 } },
  { name: "desktop", viewport: { width: 1280, height: 900 } },
];

let browser: Browser;

beforeAll(async () => {
  const executablePath = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);
  if (!executablePath) throw new Error("the browser tests need chromium on the PATH");
  browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"], timeout: 300_000 });
});

afterAll(() => browser?.close());

export function folderWith(files) {
  const cwd = scratch();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  return cwd;
}

/** Whether all of the element is on the screen, with nothing over its top or its bottom. */
export function inView(locator) {
  return locator.evaluate((element) => {
    const boxes = [...element.getClientRects()];
    const shows = ({ left, width }, y) => element.contains(document.elementFromPoint(left + width / 2, y));
    return boxes.length > 0 && shows(boxes[0], boxes[0].top + 3) && shows(boxes.at(-1), boxes.at(-1).bottom - 3);
  });
}

/** The elements that reach past the screen's side, or that scroll sideways. */
export function sideways(page) {
  return page.evaluate(() => {
    const scrolls = (one) => /auto|scroll/.test(getComputedStyle(one).overflowX) && one.scrollWidth > one.clientWidth;
    const sticksOut = (one) => one.getBoundingClientRect().right > document.documentElement.clientWidth + 0.5;
    const all = [...document.querySelectorAll("body *")];
    return all.filter((one) => scrolls(one) || sticksOut(one)).map((one) => `${one.tagName}.${one.className}`);
  });
}

function editData(file, edit) {
  const html = readFileSync(file, "utf8").replace(/(?<=id="data">).*?(?=<\/script>)/s, (json) => {
    const data = JSON.parse(json);
    edit(data);
    return JSON.stringify(data).replaceAll("<", "\\u003c");
  });
  writeFileSync(file, html);
}

/**
 * Runs a command with --html and opens the file, after `edit` has changed its data. The test fails if the page logs an
 * error or asks for anything else.
 */
export async function view(args, { cwd = scratch(), hash = "", edit = undefined, ...options } = {}) {
  const run = isrcheck([...args, "--html", "page.html"], { cwd });
  expect(run.stderr).toContain("wrote page.html");
  if (edit) editData(join(cwd, "page.html"), edit);
  const url = pathToFileURL(join(cwd, "page.html")).href;
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, offline: true, ...options });
  page.setDefaultTimeout(300_000);
  const trouble = [];
  page.on("request", (request) => request.url().startsWith(url) || trouble.push(request.url()));
  page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  onTestFinished(async () => {
    await page.close();
    expect(trouble).toEqual([]);
  });
  await page.goto(url + hash);
  const texts = (selector) => page.locator(selector).allTextContents();
  const text = async (selector) => (await texts(selector)).join("\n");
  const atStep = (step) => page.locator(".position", { hasText: `Step ${step} of` }).waitFor();
  const first = (selector) => page.locator(selector).first();
  return { page, first, url, run, trouble, text, texts, atStep };
}
