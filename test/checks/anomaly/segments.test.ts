import { describe, expect, it } from "vitest";
import { seeded } from "../../../bench/workload/table-years.ts";
import { evaluateAnomalyBySegment } from "../../../src/checks/anomaly/evaluate/segments.ts";
import { nameInSegment } from "../../../src/checks/anomaly/model/segments.ts";
import { withinStorageLimit } from "../../../src/checks/anomaly/plan/segment-counts.ts";
import { DAY, HOUR } from "../../../src/lib/time/units.ts";

/** A Thursday. */
const TODAY = Date.UTC(2030, 4, 9);
type Counts = number | Record<string, number>;

/** Evaluates today's window. Each segment gives its rows by how many days ago they came. */
async function evaluate(segments: Record<string, (ago: number) => Counts>, { days = 98, ...rule } = {}) {
  const observe = (ago: number) => ({
    span: { from: new Date(TODAY - ago * DAY), to: new Date(TODAY - (ago - 1) * DAY) },
    counts: Object.fromEntries(
      Object.entries(segments).flatMap(([id, countsOn]) => {
        const counts = countsOn(ago);
        return Object.entries(typeof counts === "number" ? { rows: counts } : counts)
          .filter(([, count]) => count !== 0)
          .map(([name, count]) => [nameInSegment(id, name), count]);
      }),
    ),
  });
  const series = {
    current: observe(0),
    past: Array.from({ length: days }, (_, index) => observe(days - index)),
    minPoints: 14,
    historyFrom: "windows",
    baseline: { basis: "", readTo: 0, tallies: {}, legend: {} },
    segments: Object.fromEntries(Object.keys(segments).map((id) => [id, { id }])),
  };
  const whole = { kind: "anomaly", measure: "rowCount", sensitivity: "medium", direction: "both", ...rule };
  const evaluation = await evaluateAnomalyBySegment(whole, series, { clock: { timezone: "UTC" } });
  return { ...evaluation, failing: evaluation.segments!.map(({ key }) => key.id) };
}

const today = (now: Counts, usual: Counts) => (ago: number) => (ago === 0 ? now : usual);
const isWeekend = (ago: number) => [0, 6].includes(new Date(TODAY - ago * DAY).getUTCDay());

describe("an anomaly by segment", () => {
  it.each([
    ["has vanished", today(0, 200), true],
    ["has halved", today(100, 200), true],
    ["is small, steady and has vanished", today(0, 6), true],
    ["has vanished again, after one outage", (ago) => (ago === 0 || (ago > 30 && ago < 35) ? 0 : 200), true],
    ["has been gone for a week", (ago) => (ago < 7 ? 0 : 200), true],
    [
      "has been gone for a week, and once for longer",
      (ago) => (ago < 7 || (ago > 50 && ago < 60) ? 0 : 200),
      true,
    ],
    ["works on weekdays, and has vanished", (ago) => (ago === 0 || isWeekend(ago) ? 0 : 15), true],
    ["is tiny, and has exploded", today(500, 2), true],
    ["has been gone for a month", (ago) => (ago < 30 ? 0 : 200), false],
    ["is new today", today(5000, 0), false],
    ["is ten days old", (ago) => (ago > 10 ? 0 : 100 * (11 - ago) ** 2), false],
    ["is tiny, and has no rows", today(0, 2), false],
    ["is tiny, and has tripled", today(6, 2), false],
    ["works at weekends only", (ago) => (isWeekend(ago) ? 200 : 0), false],
    ["comes in bursts, and has one", (ago) => (ago % 11 === 0 ? 300 : 0), false],
    ["skips a day now and then", (ago) => (ago % 9 === 0 ? 0 : 300), false],
  ])("with one that %s", async (_, rowsOn, fails) => {
    const { status, failing } = await evaluate({ big: () => 5000, x: rowsOn });
    expect([status, failing]).toEqual(fails ? ["fail", ["x"]] : ["pass", []]);
  });

  it("lists a segment that is gone before a larger one that is only short", async () => {
    expect((await evaluate({ a: today(3000, 5000), b: today(0, 200) })).failing).toEqual(["b", "a"]);
  });

  it.each(["rowCount", "sum"])(
    "lists first a small one that is gone, though its range of %s reaches 0",
    async (measure) => {
      const rows = (count: number) => ({ rows: count, sum: count });
      const segments = { a: today(rows(3000), rows(5000)), b: today(0, rows(6)) };
      expect((await evaluate(segments, { measure })).failing).toEqual(["b", "a"]);
    },
  );

  it("lets other work run while it evaluates many", async () => {
    const order: string[] = [];
    setImmediate(() => order.push("other work"));
    await evaluate(Object.fromEntries(Array.from({ length: 50 }, (_, id) => [id, () => 9])), { days: 14 });
    expect(order).toEqual(["other work"]);
  });

  it("does not count the whole table's outages against a segment", async () => {
    const loads = (rows: number) => (ago: number) => (ago % 10 === 5 ? 0 : rows);
    expect(
      (await evaluate({ a: loads(5000), b: (ago) => (ago === 0 ? 0 : loads(200)(ago)) })).failing,
    ).toEqual(["b"]);
  });

  it("misses a segment whatever the measure, unless only a rise of a total is unusual", async () => {
    const segments = { a: () => ({ rows: 50, sum: 500 }), b: today(0, { rows: 50, sum: 500 }) };
    for (const measure of ["nullRate", "mean", "sum"])
      expect((await evaluate(segments, { measure })).failing).toEqual(["b"]);
    expect((await evaluate(segments, { direction: "up" })).status).toBe("pass");
  });

  it("fails where every segment is too small to be missed, but all are gone", async () => {
    const segments = Object.fromEntries(Array.from({ length: 50 }, (_, id) => [id, today(0, 2)]));
    expect(await evaluate(segments)).toMatchObject({
      status: "fail",
      message: expect.stringMatching(/^0 rows/),
    });
  });

  it("is skipped while no segment has enough history", async () => {
    expect(await evaluate({ a: () => 100 }, { days: 5 })).toMatchObject({ status: "skipped", value: null });
    expect((await evaluate({})).status).toBe("skipped");
  });
});

describe("a thousand healthy segments", () => {
  /** From 5,000 rows a day down to one in three days. Each is noisy, a third are young, and rows arrive by chance. */
  function shop(seed: number) {
    const { between, normal } = seeded(seed);
    const random = () => between(0, 1);
    const poisson = (mean: number) => {
      if (mean > 50) return Math.max(0, Math.round(mean + Math.sqrt(mean) * normal()));
      let count = 0;
      for (let left = mean + Math.log(random()); left > 0; left += Math.log(random())) count += 1;
      return count;
    };
    const segments = Array.from({ length: 1000 }, (_, index) => {
      const [size, age] = [5000 / (index + 1) ** 1.4, index % 3 === 2 ? 60 * random() : Infinity];
      return (ago: number) => {
        const rows = ago > age ? 0 : poisson(size * (isWeekend(ago) ? 0.6 : 1) * Math.exp(0.08 * normal()));
        const sum = rows * 50 + Math.sqrt(rows) * 30 * normal();
        return { rows, sum, nulls: Math.min(rows, poisson(rows * 0.02)) };
      };
    });
    return Object.fromEntries(segments.entries());
  }
  const RUNS = Number(process.env.SEGMENT_RUNS ?? 2);

  it.each(["rowCount", "nullRate", "mean", "sum"])(
    "raise few false alerts on %s",
    async (measure) => {
      const alerts: string[] = [];
      for (let seed = 1; seed <= RUNS; seed += 1) {
        const { status, message } = await evaluate(shop(seed), { measure, days: seed % 2 === 1 ? 42 : 21 });
        if (status !== "pass") alerts.push(message);
      }
      expect(alerts.length, alerts.join("\n")).toBeLessThanOrEqual(RUNS / 50);
    },
    RUNS * 60_000,
  );

  it("do not hide one that has vanished", async () => {
    const segments = shop(1);
    const without = (index: number) => (ago: number) => (ago === 0 ? 0 : segments[index]!(ago));
    // They have about 200 and 40 rows a day.
    const { failing } = await evaluate({ ...segments, 9: without(9), 30: without(30) }, { days: 21 });
    expect(new Set(failing)).toEqual(new Set(["9", "30"]));
  });
});

describe("a baseline that is too large to store", () => {
  const counts = Object.fromEntries(
    Array.from({ length: 5000 }, (_, id) => [nameInSegment(`${id}`, "rows"), 1]),
  );
  const baselineOf = (apart: number) => ({
    basis: "",
    readTo: 99 * apart,
    tallies: {
      0: { "old:rows": 1 },
      ...Object.fromEntries(Array.from({ length: 99 }, (_, at) => [(at + 1) * apart, counts])),
    },
    legend: { segments: { old: { id: "old" }, 1: { id: "1" } } },
  });

  it("loses its oldest periods, and the keys that only they had", () => {
    const { tallies, legend } = withinStorageLimit(baselineOf(DAY), true);
    expect(Math.min(...Object.keys(tallies).map(Number))).toBe(40 * DAY);
    expect(legend).toEqual({ segments: { 1: { id: "1" } } });
  });

  it("is an error where the check would then never learn", () => {
    expect(() => withinStorageLimit(baselineOf(HOUR), false)).toThrow("Give the object a window");
  });
});
