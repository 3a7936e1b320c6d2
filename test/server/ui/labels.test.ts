import { expect, it } from "vitest";
import { exactLabel, pointLabels, tickLabels, timeLabels } from "../../../src/server/ui/chart/labels.ts";
import { describeUnmeasured } from "../../../src/server/ui/components/strip.tsx";
import { headlineOf } from "../../../src/server/ui/views/overview.tsx";

it.each([
  [99.999, "number", "99.999"],
  [99.999, "percent", "99.999%"],
  [0.99999, "share", "99.999%"],
  [0.07, "share", "7%"],
  [1_000_003, "number", "1,000,003"],
  [9_007_199_254_740_991, "number", "9,007,199,254,740,991"],
  [-0.00012345, "number", "-0.00012345"],
  [88_200, "seconds", "1d 30m"],
  [5400, "seconds", "1h 30m"],
])("the limit %d (%s) is labelled %s", (limit, unit, label) => {
  expect(exactLabel(limit, unit)).toBe(label);
});

it.each([
  [
    [0, 500_000, 1_500_000],
    ["0", "500K", "1.5M"],
  ],
  [
    [1_000_000, 1_000_002],
    ["1,000,000", "1,000,002"],
  ],
  [
    [99.998, 99.999, 100],
    ["99.998", "99.999", "100"],
  ],
  [[0.1 + 0.2], ["0.3"]],
])("the ticks %j are labelled %j", (ticks, labels) => {
  expect(tickLabels(ticks, "number")).toEqual(labels);
});

it.each([
  [{ value: 1.83333 }, [2], "percent", "1.83%", ""],
  [{ value: 99.99871 }, [99.999], "percent", "99.9987%", ""],
  [{ value: 99.999 }, [99.999], "number", "99.999", ""],
  [{ value: 1.9999 }, [2], "number", "1.9999", ""],
  [{ value: 86_403 }, [86_400], "seconds", "1d 3s", ""],
  [{ value: 5.0041, expectedLow: 1.23456, expectedHigh: 5.0012 }, [], "number", "5.004", "1.235 to 5.001"],
  [{ value: 3, expectedLow: 4 }, [], "number", "3", "at least 4"],
  [{ expectedHigh: 0.25 }, [], "share", "", "at most 25%"],
])("the result %j with the limits %j (%s) reads %s, expected %s", (given, limits, unit, value, expected) => {
  const point = { value: null, expectedLow: null, expectedHigh: null, ...given };
  expect(pointLabels(point, { unit, limits })).toEqual({ value, expected });
});

it("dates the time axis, however short it is", () => {
  const to = "2030-01-10T09:00:00Z";
  expect(timeLabels({ from: "2030-01-09T09:00:00Z", to })).toEqual([
    "Jan 9 09:00",
    "21:00",
    "Jan 10 09:00 UTC",
  ]);
  expect(timeLabels({ from: "2030-01-04T09:00:00Z", to })).toEqual(["Jan 4", "Jan 7", "Jan 10"]);
});

it.each([
  [{ fail: 2, pass: 1 }, undefined, false, "2 of 3 contracts are broken"],
  [{ fail: 2, pass: 1 }, "warning", false, "No contract has a warning"],
  [{ fail: 2, pass: 1 }, "pass", true, "1 of 3 matching contracts is healthy"],
  [{ pass: 3 }, "fail", true, "No matching contract is broken"],
  [{ pass: 3 }, undefined, false, "All 3 contracts are healthy"],
  [{ error: 1, unknown: 1 }, undefined, false, "1 of 2 contracts has unmeasured checks"],
  [{}, "fail", true, "No contract matches"],
  [{}, undefined, false, "Contracts"],
])("the headline of %j, filtered for %s, narrowed: %s, is %s", (counts, status, isNarrowed, headline) => {
  const statuses = { fail: 0, error: 0, unknown: 0, warning: 0, pass: 0, ...counts };
  expect(headlineOf(statuses, status, isNarrowed)).toBe(headline);
});

it("says that all of the time was not measured only where that is so", () => {
  expect([1.2, 99.4, 100].map(describeUnmeasured)).toEqual(
    ["2%", "over 99%", "100%"].map((share) => `${share} not measured`),
  );
});
