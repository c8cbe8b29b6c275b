import { expect, test } from "vitest";
import { element, junitXml } from "../../report/junit/document.ts";
import { codeBlock, escapeMarkdown, markdownTable } from "../../report/markdown/syntax.ts";
import { annotationLine, disarmCommands } from "../../report/workflow-commands.ts";

test.each([
  ["__consumer_offsets", "\\_\\_consumer\\_offsets"],
  ["<b>&amp;", "&lt;b&gt;&amp;amp;"],
  ["![a](b) `c` *d* ~e~ $f$", "!\\[a\\](b) \\`c\\` \\*d\\* \\~e\\~ \\$f\\$"],
  ["a\n# b", "a\\\\u000a\\# b"],
  ["- item", "\\- item"],
  ["1. item", "1\\. item"],
  ["4.1", "4.1"],
  ["@team http://a.example", "@&#8288;team http:&#8288;//a.example"],
])("Markdown keeps %j literal", (text, escaped) => {
  expect(escapeMarkdown(text)).toBe(escaped);
});

test("a cell cannot end its column, nor code its block", () => {
  expect(markdownTable(["h"], [["a\\|b"]])).toBe("| h |\n|---|\n| a\\\\\\|b |");
  expect(codeBlock("a\n````\nb")).toBe("`````text\na\n````\nb\n`````");
});

test("XML attributes keep quotes and line breaks, and spell out what XML cannot hold", () => {
  expect(element("a", { b: '"<&\n\0\ud800😀', c: undefined })).toBe('<a b="&#34;&#60;&#38;&#10;\\u0000\\ud800😀"/>');
});

test("JUnit counts each outcome, and inconclusive is not green", () => {
  const statuses = ["pass", "fail", "fail", "inconclusive", "waived"];
  const xml = junitXml(
    "s",
    statuses.map((status) => ({ name: "n", status, message: "]]>" })),
  );
  expect(xml).toContain('<testsuite name="s" tests="5" failures="2" errors="1" skipped="1">');
  expect(xml).toContain('<error message="]]&#62;">]]&#62;</error>');
});

test("an annotation stays one command", () => {
  expect(annotationLine({ level: "error", file: "a,b::c", line: 3, message: "5%0A\n::notice::x" })).toBe(
    "::error file=a%2Cb%3A%3Ac,line=3::5%250A\\u000a::notice::x",
  );
  expect(annotationLine({ level: "warning", message: "m" })).toBe("::warning::m");
});

test("disarming commands leaves JSON with the same meaning", () => {
  expect(disarmCommands("  ::notice::a\nb ###[group]")).toBe("  \\u003a:notice::a\nb ##\\u0023[group]");
  const value = { "::a": ["::b", "\\##[c]"] };
  expect(JSON.parse(disarmCommands(JSON.stringify(value, null, 2)))).toEqual(value);
});
