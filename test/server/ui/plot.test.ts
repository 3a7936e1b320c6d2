import fc from "fast-check";
import { expect, it } from "vitest";
import { plotOf } from "../../../src/server/ui/chart/plot.ts";

const period = { from: "2030-01-01T00:00:00Z", to: "2030-01-11T00:00:00Z" };
const history = (...points: (number | object)[]) =>
  points.map((point, index) => ({
    at: new Date(Date.UTC(2030, 0, 2 + index)).toISOString(),
    status: "pass" as const,
    value: null,
    expectedLow: null,
    expectedHigh: null,
    ...(typeof point === "number" ? { value: point } : point),
  }));
const plot = (points, limits: number[] = [], unit = "number") =>
  plotOf(points, { unit, limits } as never, period);
const labels = (levels) => levels.map(({ label }) => label);

it("draws the values against their limit, with a gap where one wasn't measured", () => {
  const { line, limits, ticks } = plot(history(0, 10, { status: "error" }, 30), [15]);
  expect(line).toBe("M10,100 20,66.7h0M40,0h0");
  expect(limits).toEqual([{ y: 50, label: "15" }]);
  expect(labels(ticks)).toEqual(["0", "10", "20", "30"]);
});

it("leaves out a far limit that would flatten the values", () => {
  expect(labels(plot(history(57_000, 58_000), [50_000, 5_000_000]).limits)).toEqual(["50,000"]);
  expect(labels(plot(history(57_000, 58_000), [50_000, 70_000]).limits)).toEqual(["50,000", "70,000"]);
});

it("shades the expected range from when there is one, and to the edge on a side that is open", () => {
  const points = history(10, { value: 10, expectedLow: 0, expectedHigh: 30 }, { value: 20, expectedLow: 15 });
  expect(plot(points).band).toBe("M20,0 30,0 30,50 20,100z");
});

it("gives the expected range of a first result a width", () => {
  expect(plot(history({ value: 30, expectedLow: 0, expectedHigh: 15 })).band).toBe(
    "M8,50 10,50 10,100 8,100z",
  );
});

it("draws pass and fail where there are no numbers, and ages in round times", () => {
  expect(plot(history({}, { status: "fail" })).line).toBe("M10,0 20,100h0");
  expect(labels(plot(history(60, 1000), [3600], "seconds").ticks)).toEqual(["0s", "30m", "1h"]);
});

it("labels a share in percent, as its check's message does", () => {
  expect(labels(plot(history(0.02, 0.31), [], "share").ticks)).toEqual(["0%", "10%", "20%", "30%", "40%"]);
});

it("keeps any values inside the chart, under a few ticks", () => {
  const number = fc.oneof(
    fc.integer({ min: -3, max: 3 }),
    fc.double({ noNaN: true, noDefaultInfinity: true }),
  );
  const units = fc.constantFrom("number", "percent", "seconds");
  fc.assert(
    fc.property(
      fc.array(number, { minLength: 1, maxLength: 5 }),
      fc.array(number, { maxLength: 2 }),
      units,
      (values, limits, unit) => {
        const drawn = plot(history(...values), limits, unit);
        expect(drawn.ticks.length).toBeLessThan(7);
        for (const { y } of [...drawn.points, ...drawn.limits])
          expect(Math.abs(y! - 50)).toBeLessThanOrEqual(50);
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});
