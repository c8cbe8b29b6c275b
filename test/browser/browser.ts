import { existsSync, writeFileSync } from "node:fs";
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

/** Runs a command with --html and opens the file. The test fails if the page logs an error or asks for anything else. */
export async function view(args, { cwd = scratch(), hash = "", ...options } = {}) {
  const run = isrcheck([...args, "--html", "page.html"], { cwd });
  expect(run.stderr).toContain("wrote page.html");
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
  return { page, url, run, trouble, text, texts, atStep };
}
