import fc from "fast-check";
import { expect, test } from "vitest";
import { UnsupportedError } from "../../../src/warehouses/errors.ts";
import { translatePattern } from "../../../src/warehouses/pattern/named-flavors.ts";
import { patterns, texts } from "./arbitraries.ts";

/** Tries each code point in turn, because V8's own search also stops inside a surrogate pair. */
function searchJavaScript(pattern, values) {
  const expression = new RegExp(`^[^]*?(?:${pattern})`, "u");
  return values.map((value) => expression.test(value));
}

const EXAMPLES = [
  [String.raw`^\d+$`, ["123", "١٢٣", "123\n", "\n123", ""]],
  [String.raw`^\w+$`, ["a_1", "é", "a-b"]],
  [String.raw`^\s$`, [" ", "\v", "\u00a0", "\ufeff", "\u0085", "\u200b"]],
  [String.raw`^[^\S\n][\D][\W\d]$`, [" a1", "\na1", " 11", " é😀"]],
  [String.raw`\bcat\b`, ["a cat.", "concat", "écaté", "cat_"]],
  [String.raw`\B`, ["aéa", "", "é", "a", "ab"]],
  ["^.$", ["😀", "\n", "\r", "\u2028", "\u0085", "e\u0301"]],
  ["^[^]$", ["\n", "😀", ""]],
  ["[]|^a[]*$", ["", "a", "b"]],
  ["", ["", "a"]],
  ["^(?<year>[0-9]{4}?)(?:-(a|))+?$", ["2030-", "2030-a-", "2030"]],
  [String.raw`^\p{Lu}\p{Ll}+\P{L}\p{Script=Greek}$`, ["Émile Ω", "émile Ω", "Émile O"]],
  [String.raw`^[\u{1F600}-\u{1F64F}]\uD83D\uDE00\x41\cJ$`, ["🙏😀A\n", "a😀A\n"]],
  [String.raw`^[\0-\x1f]|[\uD800-\uDFFF]`, ["\t", "a", "😀"]],
  [String.raw`^[\^\-][\]\\[][\[-\^]$`, ["^]\\", "-\\^", "-[]", "a]]", "^]_"]],
  ["^a{300}$", ["a".repeat(299), "a".repeat(300), "a".repeat(301)]],
  ["^.{2,1200}$", ["a", "ab", "é".repeat(1200), "a".repeat(1201)]],
  ["^a{1100,}$", ["a".repeat(1099), "a".repeat(1100), "a".repeat(3000)]],
  [String.raw`^([a-z]{1,63}\.){1,30}$`, ["ab.".repeat(30), "ab.".repeat(31), `${"a".repeat(64)}.`]],
];

const BACKTRACKING_EXAMPLES = [
  [String.raw`^(?=.*\d)(?!.*--).{3,}$`, ["ab1", "abc", "a--1"]],
  [String.raw`(?<=^a|aa)b(?<!aab)`, ["ab", "aab", "cb"]],
  [String.raw`^(x)(?<mark>[-/])\d\k<mark>1$`, ["x-1-1", "x-1/1"]],
  [String.raw`^(["'])?a\1$`, ["a", "'a'", `'a"`, "'a"]],
  [String.raw`^(?:(\w)\1)+$`, ["aabb", "aaba"]],
];

/** Defines the tests of one engine. `search` says for each value whether a translated pattern is found in it. */
export function testAgreement({ flavor, search, backtracks, numRuns = 400 }) {
  test.each([...EXAMPLES, ...(backtracks ? BACKTRACKING_EXAMPLES : [])])("/%s/", async (pattern, values) => {
    expect(await search(translatePattern(pattern, flavor), values)).toEqual(
      searchJavaScript(pattern, values),
    );
  });

  test("matches where JavaScript does", async () => {
    const property = fc.asyncProperty(patterns(backtracks), texts, async (pattern, values) => {
      let translated;
      try {
        translated = translatePattern(pattern, flavor);
      } catch (error) {
        fc.pre(!(error instanceof UnsupportedError && /back-reference|varying length/.test(error.message)));
        throw error;
      }
      expect(await search(translated, values)).toEqual(searchJavaScript(pattern, values));
    });
    await fc.assert(property, { seed: 2030, numRuns });
  });
}
