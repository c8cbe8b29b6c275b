import picomatch from "picomatch";
import { expect, test, vi } from "vitest";
import { indexGlobs, parseGlob } from "../../config/glob/glob.ts";
import { explain } from "../../index.ts";
import { pick, seededRandom } from "../../search/random.ts";
import { InputError } from "../../settings/input-error.ts";
import { folder } from "./helpers.ts";

const PIECES =
  "a b ab . - 1 / * * .* ** **/ ? [0-9] [^a] [[:alpha:]] {a,b.} {,1} {1..3} { ( ) | + ! \\* @(a|b) !(a) *(b)".split(
    " ",
  );

test.each([{}, { nonegate: true }, { nonegate: true, bash: true }])(
  "with %o, globs mean what picomatch says, alone and in an index",
  (options) => {
    const random = seededRandom("globs");
    const some = (pieces, most) =>
      Array.from({ length: 1 + Math.floor(random() * most) }, () => pick(random, pieces)).join("");
    const texts = Array.from({ length: 200 }, () => some(PIECES, 4));
    const globs = texts.map((text) => parseGlob(text, options));
    const theirs = texts.map((text) => picomatch(text, { ...options, dot: true }));
    const find = indexGlobs(globs.map((glob, at) => [glob, at]));
    for (const name of [...texts.slice(0, 20), ...Array.from({ length: 60 }, () => some([..."aab.-1/"], 5))]) {
      const expected = [...texts.keys()].filter((at) => theirs[at](name));
      expect(
        [...texts.keys()].filter((at) => globs[at].matches(name)),
        name,
      ).toEqual(expected);
      expect(
        [...find(name)].sort((a, b) => a - b),
        name,
      ).toEqual(expected);
    }
  },
);

test.each(["s-N.events", "s-N.*", "*-N.{events,logs}", "{s-N.,t-N.}events", "?-N.[a-z]*"])(
  "of many globs like %s, a name is tried on one",
  (form) => {
    const globs = Array.from({ length: 200 }, (_, at) => parseGlob(form.replaceAll("N", `${at}`)));
    const matches = vi.fn(() => true);
    expect([...indexGlobs(globs.map((glob, at) => [{ ...glob, matches }, at]))("s-17.events")]).toEqual([17]);
    expect(matches).toHaveBeenCalledTimes(1);
  },
);

test("a control escape is one character", () => {
  expect(["\\cab", "\x01b"].map(parseGlob("\\ca*").matches)).toEqual([false, true]);
});

const LONG = "a".repeat(100);
const STARS = `${"*a".repeat(20)}[bc]`;

test.each([STARS, `${"{a,a}".repeat(50)}b`, "((a+)+)+b", `${"!(*a".repeat(8)}${")".repeat(8)}b`])(
  "%s does not hang",
  (text) => {
    expect(parseGlob(text).matches(LONG)).toBe(false);
  },
);

test("many stars hang neither a policy, nor --topic, nor --exclude", async () => {
  const topic = (name) =>
    `apiVersion: kafka.strimzi.io/v1beta2\nkind: KafkaTopic\nmetadata: {name: ${name}}\nspec: {replicas: 3}\n`;
  const root = folder({
    [`${LONG}.yaml`]: `${topic(LONG)}---\n${topic(`${LONG}b`)}`,
    [`${LONG}.properties`]: "bootstrap.servers=a:9092\nacks=all\n",
    "isrcheck.yaml": JSON.stringify({
      schema: 1,
      exclude: STARS,
      topics: [{ match: ["*", `!${STARS}`], producers: STARS }],
    }),
  });
  const { topics } = await explain(root, { topic: STARS, exclude: [STARS] });
  expect(topics.flatMap(({ topic }) => topic ?? [])).toEqual([`${LONG}b`]);
});

test.each(["", "(a)\\1", "(?<!a)b*"])("%j is refused", (text) => {
  expect(() => parseGlob(text)).toThrow(InputError);
});
