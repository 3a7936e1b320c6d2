import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { yamlFileOf } from "../../../src/lib/text/yaml.ts";

test("a text of several lines is written as a block", () => {
  expect(yamlFileOf({ query: "select 1\n\n  from t" })).toBe("query: |-\n  select 1\n\n    from t\n");
});

test("any text reads back the same, also after an editor has trimmed its lines", () => {
  const texts = fc
    .array(
      fc.constantFrom("a", "a", "\n", "\n", " ", "\t", "\r", "# b", "---", ": ", "'", "\u2028", "\ufeff"),
    )
    .map((parts) => parts.join(""));
  const holds = fc.property(texts, (text) => {
    const value = { list: [{ text }, { texts: [text] }], [text]: 1, last: text };
    const file = yamlFileOf(value, [{ path: ["list", 1], lines: ["A comment."] }]);
    expect(parse(file.replace(/[ \t]+(?=\n)/g, ""))).toEqual(value);
  });
  fc.assert(holds, { seed: 1, numRuns: 300 });
});
