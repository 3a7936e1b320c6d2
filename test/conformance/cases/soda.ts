import { own, tableOf } from "../../support/contract.ts";
import { type Case, jan, rowsOf, valuesOf } from "../case.ts";

/** In single quotes, since a `«name»` may become one in double quotes. */
const soda = (...checks: unknown[]) =>
  `quality: [{ type: custom, engine: soda, implementation: { checks for t: ${JSON.stringify(checks).replace(/"([^"]*«[^"]*)"/g, "'$1'")} } }]`;
const onV = (...checks: unknown[]) => tableOf(["name: v"], { object: soda(...checks) });
const on = (metric: string, ...results: string[]) => results.map((result) => `t.v ${metric} ${result}`);

export const sodaCases: Case[] = [
  {
    name: "SodaCL counts repeated keys and not rows, as a rounded percentage of all rows",
    tables: valuesOf("bigint", "1", "1", "1", "2", "2", null, null),
    contract: onV("duplicate_count(v) = 0", "duplicate_percent(v) = 28.57%"),
    results: on("duplicateValues", "fail 2", "pass 28.57"),
    says: /2 values of v are in more than one row/,
  },
  {
    name: "SodaCL tells missing from invalid values, in one scan",
    tables: valuesOf("text", "ab", "abcd", "n/a", "-", "x1", null),
    contract: onV(
      "row_count between (5 and 6]",
      "missing_count(v) = 0",
      { "missing_percent(v) < 50": { "missing values": ["n/a"], "missing regex": "^-$" } },
      { "invalid_count(v) = 0": { "valid values": ["ab"], "missing values": ["n/a"] } },
      { "invalid_count(v) < 5": { "valid max length": 3, "invalid regex": "\\d", "invalid values": ["-"] } },
    ),
    results: [
      "t rowCount pass 6",
      ...on("nullValues", "fail 1"),
      ...on("missingValues", "fail 50"),
      ...on("invalidValues", "fail 3", "pass 3"),
    ],
    queries: 1,
  },
  {
    name: "SodaCL's formats and lengths",
    tables: valuesOf("text", "zoë@example.com", "a@example.museum", " + 77", null),
    contract: onV(
      { "invalid_count(v) = 2": { "valid format": "email" } },
      { "invalid_count(v) = 2": { "valid format": "positive integer" } },
      { "missing_count(v) = 1": { "missing format": "date iso 8601" } },
      { "invalid_count(v) = 0": { "invalid format": "phone number" } },
      "min_length(v) = 5",
      "max_length(v) < 16",
      "avg_length(v) > 11",
    ),
    results: [
      ...on("invalidValues", "pass 2", "pass 2", "pass 0"),
      ...on("missingValues", "pass 1"),
      ...on("aggregate", "pass 5", "fail 16", "pass 12"),
    ],
  },
  {
    name: "SodaCL's aggregates, bounds and failed rows",
    tables: valuesOf("bigint", "1", "3", "5", "7", null),
    contract: onV(
      { "avg(v)": { warn: "when > 3", fail: "when not between 0 and 4" } },
      "var_pop(v) between 4.99 and 5.01",
      "variance(v) between 6.6 and 6.7",
      "stddev_pop(v) < 2.3",
      { "invalid_percent(v) = 0": { "valid min": 3, "valid max": 5 } },
      { "failed rows": { "fail condition": "«v» > 3 -- too many" } },
    ),
    results: [
      ...on("aggregate", "fail 4", "pass", "pass", "pass", "pass"),
      ...on("invalidValues", "fail 40"),
      "t expression fail 2",
    ],
  },
  {
    name: "a filter in SodaCL limits its own check, within the object's filter",
    tables: rowsOf(
      { v: "bigint", n: "bigint", at: "instant" },
      [null, "1", jan("10 06:00")],
      ["1", "2", jan("10 07:00")],
      ["1", "3", jan("10 11:00")],
      [null, "9", jan("10 11:30")],
    ),
    contract: tableOf(["name: v"], {
      object: `${own("filter: '«n» < 9'")}, ${soda(
        "row_count = 3",
        ...[
          "row_count = 2",
          "missing_percent(v) = 50",
          "duplicate_count(v) = 0",
          "sum(v) = 1",
          "freshness(at) < 4h30m",
        ].map((check) => ({ [check]: { filter: "«n» < 3 OR «n» = 9" } })),
      )}`,
    }),
    results: [
      "t rowCount pass 3",
      "t rowCount pass 2",
      "t.v nullValues pass 50",
      "t.v duplicateValues pass 0",
      "t.v aggregate pass 1",
      "t.at freshness fail 18000",
    ],
  },
];
