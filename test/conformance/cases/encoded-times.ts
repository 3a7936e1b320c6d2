import { own, tableOf } from "../../support/contract.ts";
import { type Case, options, rowsOf, sla, valuesOf } from "../case.ts";

const FRESH = sla("property: latency, value: 4, unit: h");
const TOKYO = options("string", "defaultTimezone: Asia/Tokyo");
const formatted = (format: string) => `name: v, ${own(`timeFormat: "${format}"`)}`;
const counted = (property: string, window: string, root = "") =>
  tableOf([property], {
    object: `${own(`window: { column: v, ${window} }`)}, quality: [{ metric: rowCount, mustBeGreaterThan: 0 }]`,
    root,
  });
const seconds = (iso: string) => Date.parse(`2030-01-${iso}Z`) / 1000;
const NO_TIMES = ["", "n/a", "2030-02-30", "2030-01-10T25:00:00Z", "2030-01-10T11:00:00+99:00"];

/** The type and the format of a column, a value from 07:00 on 10 January, an older one, and one that is no time. */
const FORMATS = [
  ["bigint", "epochSeconds", seconds("10T07:00"), seconds("09T12:00"), seconds("10T11:00") * 1000],
  ["text", "epochSeconds", seconds("10T07:00"), 999_999_999, "1e9"],
  ["double", "epochMillis", seconds("10T07:00") * 1000, 0, "1e300"],
  ["text", "epochMillis", `${seconds("10T07:00")}000.0`, -1, "soon"],
  ["bigint", "yyyyMMddHH", 2030011007, 2030010912, 2030011024],
  ["decimal", "yyyyMMddHHmm", 203001100700, 203001091200, 203013100700],
  [
    "text",
    "dd/MM/yyyy HH:mm:ss.SSS",
    "10/01/2030 07:00:00.000",
    "29/02/2028 23:00:00.000",
    "29/02/2030 07:00:00.000",
  ],
  ["text", "dd-MMM-yy HH:mm", "10-JAN-30 07:00", "31-Dec-29 07:00", "31-Nov-30 07:00"],
  ["text", "yyyyMMdd'T'HHmmssX", "20300109T230000-0800", "20300110T010000+14", "20300110T110000"],
] as const;

export const encodedTimeCases: Case[] = [
  ...FORMATS.map(([type, format, ...values]): Case => ({
    name: `${format} in ${type} serves freshness and a window, and a check finds what is no time`,
    tables: valuesOf(type, ...values.map(String), null),
    contract: counted(formatted(format), "last: 1d", FRESH),
    results: ["t.v freshness fail 18000", "t rowCount pass 1", "t.v timeFormat fail 1"],
  })),
  {
    name: "ISO 8601 text is compared as times, whatever its offset",
    tables: valuesOf("text", "2030-01-10T20:00:00+14:00", "2030-01-09 23:00:00.5-08", "2030-01-10T06:59Z"),
    contract: tableOf(["name: v"], { root: FRESH }),
    results: ["t.v freshness fail 17999.5"],
  },
  {
    name: "a window on ISO 8601 text holds each spelling of a time within it",
    tables: valuesOf(
      "text",
      "2030-01-10T11:30",
      "2030-01-10 11:30:00.123456789Z",
      "2030-01-11T01:30:00+1400",
      "2030-01-09T23:30-12:00",
      "2030-01-10T17:00+05:30",
      "2030-01-10",
      "2030-01-09",
      "2030-01-10T11:30:00+01:00",
      "2030-01-10T11:30:00-01:00",
    ),
    contract: counted("name: v", "last: 1h"),
    results: ["t rowCount pass 6"],
  },
  {
    name: "freshness leaves out text that is no time or in the future, and says so",
    tables: valuesOf("text", "2030-01-10T07:00:00Z", "2031-01-01", ...NO_TIMES),
    contract: tableOf(["name: v"], { root: FRESH }),
    results: ["t.v freshness fail 18000"],
    says: /1 row is in the future.*5 rows are not in the property's timeFormat/,
  },
  {
    name: "text that is no time keeps a window from passing, and hides no failure",
    tables: rowsOf(
      { v: "text", a: "text" },
      ["2030-01-10T07:00:00Z", null],
      ["10/01/2030", "x"],
      ["n/a", "x"],
    ),
    contract: tableOf(["name: v", "name: a, required: true"], {
      object: `${own("window: { column: v, last: 1d }")}, quality: [{ metric: rowCount, mustBe: 1 }]`,
    }),
    results: ["t.a nullValues fail 1", "t rowCount error"],
    says: /2 rows are left out, because t.v is no time in the format iso8601/,
  },
  {
    name: "text that is no time keeps a limit on retention from passing",
    tables: valuesOf("text", "2030-01-09", "01/02/1999"),
    contract: tableOf(["name: v"], {
      root: sla("property: retention, value: 1y") + own("retentionIs: maximum"),
    }),
    results: ["t.v retention error"],
  },
  {
    name: "retention finds the oldest of dates and times in text",
    tables: valuesOf("text", "2029-01-01", "2029-01-01T12:00:00Z", "2030-01-09"),
    contract: tableOf(["name: v"], { root: sla("property: retention, value: 1y") }),
    results: [`t.v retention pass ${374 * 86_400}`],
  },
  {
    name: "a date alone in text lasts until its end",
    tables: valuesOf("text", "2030-01-09", "2030-01-09T18:00:00Z"),
    contract: tableOf(["name: v"], { root: FRESH }),
    results: ["t.v freshness fail 43200"],
  },
  {
    name: "a date alone in text is a day of the deadline's zone",
    needs: "timeZones",
    tables: valuesOf("text", "2030-01-10"),
    contract: tableOf(["name: v"], {
      root: sla("property: timeOfAvailability, value: '06:00 America/New_York'"),
    }),
    results: ["t.v deadline pass 0"],
  },
  {
    name: "a date alone in text meets a deadline that has an offset",
    tables: valuesOf("text", "2030-01-10", "2030-01-11"),
    contract: tableOf(["name: v"], { root: sla("property: timeOfAvailability, value: '06:00-05:00'") }),
    results: ["t.v deadline pass 0"],
    says: /from 2030-01-10;/,
  },
  {
    name: "text with no offset is in its defaultTimezone, and a date alone in the contract's",
    needs: "timeZones",
    tables: valuesOf(
      "text",
      "2030-01-09T15:00:00",
      "2030-01-09T13:00:00",
      "2030-01-09T05:30:00Z",
      "2030-01-09",
      "2030-01-10",
    ),
    contract: counted(`name: v, ${TOKYO}`, "last: 1d, align: day", own("timezone: America/New_York")),
    results: ["t rowCount pass 3"],
  },
  {
    name: "a pattern with no offset is in its defaultTimezone",
    tables: valuesOf("text", "2030-01-10 20:00", "2030-01-10 18:30"),
    contract: counted(`${formatted("yyyy-MM-dd HH:mm")}, ${TOKYO}`, "last: 2h", FRESH),
    results: ["t.v freshness pass 3600", "t rowCount pass 1", "t.v timeFormat pass 0"],
  },
  {
    name: "a number of a day is a date, for a deadline and an aligned window",
    tables: valuesOf("bigint", "20300108", "20300109", "20300109", "20300111"),
    contract: counted(
      formatted("yyyyMMdd"),
      "last: 1d, align: day",
      sla("property: timeOfAvailability, value: '06:00'"),
    ),
    results: ["t.v deadline fail 21600", "t rowCount pass 2", "t.v timeFormat pass 0"],
  },
  {
    name: "a sweep finds what is no time behind the window",
    tables: valuesOf("text", "20300110", "20291345"),
    contract: counted(formatted("yyyyMMdd"), "last: 1d, lag: 1h, sweep: 7d"),
    results: ["t rowCount pass 1", "t.v timeFormat pass 0", "t.v timeFormat fail 1"],
  },
  {
    name: "a partition column may have a timeFormat",
    tables: rowsOf(
      { v: "text", day: "text" },
      ["2030-01-10T07:00:00Z", "20300110"],
      ["2030-01-10T07:00:00Z", null],
      ["2030-01-10T07:00:00Z", "20300101"],
    ),
    contract: tableOf(["name: v", `name: day, ${own("timeFormat: yyyyMMdd")}`], {
      object: `${own("window: { column: v, last: 1d, partitionColumn: day }")}, quality: [{ metric: rowCount, mustBe: 2 }]`,
    }),
    results: ["t rowCount pass 2", "t.day timeFormat pass 0"],
  },
  {
    name: "a timeFormat applies inside JSON",
    needs: "nested",
    tables: valuesOf(
      "json",
      `{"at": ${seconds("10T07:00")}}`,
      '{"at": "never"}',
      '{"at": {}}',
      '{"at": null}',
    ),
    contract: tableOf([`name: v, properties: [{ name: at, ${own("timeFormat: epochSeconds")} }]`], {
      root: "slaProperties: [{ property: latency, value: 4h, element: t.v.at }]",
    }),
    results: ["t.v.at freshness fail 18000", "t.v.at timeFormat fail 2"],
  },
  {
    name: "a timeFormat changes nothing where the column is a time already",
    tables: valuesOf("date", "2030-01-10"),
    contract: counted(formatted("yyyyMMdd"), "last: 1d"),
    results: ["t rowCount pass 1", "t.v timeFormat pass 0"],
  },
  {
    name: "a number with no timeFormat is no time",
    tables: valuesOf("bigint", "20300110"),
    contract: tableOf(["name: v"], { root: FRESH }),
    results: ["t.v freshness error"],
    says: /or a timeFormat such as epochSeconds/,
  },
  ...(["iso8601", "epochSeconds"] as const).map((format): Case => ({
    name: `an anomaly rule reads its history from ${format}`,
    keeps: format === "epochSeconds",
    tables: valuesOf(
      format === "iso8601" ? "text" : "bigint",
      ...Array.from({ length: 40 * 4 }, (_, index) => {
        const time = seconds("10T09:00") - (index >> 2) * 86_400;
        return format === "iso8601" ? new Date(time * 1000).toISOString() : String(time);
      }),
    ),
    contract: tableOf([formatted(format)], {
      object: `${own(`window: { column: v, last: ${format === "iso8601" ? "1d, align: day" : "1d"} }`)}, quality: [{ type: custom, engine: contractd, implementation: { anomaly: rowCount } }]`,
    }),
    results: ["t anomaly pass 4", "t.v timeFormat pass 0"],
  })),
];
