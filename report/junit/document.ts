import { formatPlace, type Place } from "../../settings/input-error.ts";
import { plain, unicodeEscape } from "../text/terminal.ts";

/** XML 1.0 has no way to write most of these, not even as character references. */
const UNWRITABLE = /(?![\n\t])[\p{Cc}\p{Cs}\p{Bidi_Control}\ufffe\uffff]/gu;

function reference(char: string): string {
  return `&#${char.charCodeAt(0)};`;
}

/** "#" and "::" are harmless in XML, but could spell a workflow command in a CI log. */
function escapeXml(text: string): string {
  return text.replace(UNWRITABLE, unicodeEscape).replace(/[&<>"#]|:(?=:)/g, reference);
}

type Attributes = Readonly<Record<string, string | number | undefined>>;

/** Attributes are escaped here; `content` is XML already. */
export function element(name: string, attributes: Attributes, content = ""): string {
  const written = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? "" : ` ${key}="${escapeXml(`${value}`).replace(/[\n\t]/g, reference)}"`,
  );
  return `<${name}${written.join("")}${content === "" ? "/>" : `>${content}</${name}>`}`;
}

/** An inconclusive case is an error, so that no dashboard shows it green. */
const OUTCOMES = { pass: "system-out", fail: "failure", inconclusive: "error", waived: "skipped" } as const;

export interface TestCase {
  readonly name: string;
  readonly classname?: string;
  readonly status: keyof typeof OUTCOMES;
  /** One line. */
  readonly message: string;
  readonly details?: string;
  readonly place?: Place;
}

function testCase(suite: string, { name, classname = suite, status, message, details, place }: TestCase): string {
  // The schema of Jenkins' xUnit plugin has no attribute for a place.
  const text = `${details ?? message}${place ? `\nAt: ${plain(formatPlace(place))}` : ""}`;
  const outcome = element(OUTCOMES[status], status === "pass" ? {} : { message }, escapeXml(text));
  return `    ${element("testcase", { classname, name }, outcome)}\n`;
}

/** A dashboard takes cases of one name for retries of one test, and may show only the last. */
function withDistinctNames(cases: readonly TestCase[]): TestCase[] {
  const seen = new Map<string, number>();
  return cases.map((one) => {
    const key = JSON.stringify([one.classname, one.name]);
    const count = (seen.get(key) ?? 0) + 1;
    seen.set(key, count);
    return count === 1 ? one : { ...one, name: `${one.name} (${count})` };
  });
}

/** It has no times or host names, so that one commit gives one document. `output` is what concerns the whole suite. */
export function junitXml(suite: string, cases: readonly TestCase[], output: readonly string[] = []): string {
  const count = (wanted: TestCase["status"]): number => cases.filter(({ status }) => status === wanted).length;
  const totals = { name: suite, tests: cases.length, failures: count("fail"), errors: count("inconclusive") };
  const shared = output.length > 0 ? `    ${element("system-out", {}, escapeXml(output.join("\n")))}\n` : "";
  const written = withDistinctNames(cases).map((one) => testCase(suite, one));
  const body = `\n${written.join("")}${shared}  `;
  const inner = element("testsuite", { ...totals, skipped: count("waived") }, body);
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element("testsuites", totals, `\n  ${inner}\n`)}`;
}
