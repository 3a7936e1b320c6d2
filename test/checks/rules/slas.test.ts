import { describe, expect, it } from "vitest";
import type { NewestRow, RowTime } from "../../../src/checks/measurement.ts";
import { type DeadlineRule, evaluateDeadline } from "../../../src/checks/rules/deadline.ts";
import { evaluateFreshness } from "../../../src/checks/rules/freshness.ts";
import { evaluateRetention, type RetentionRule } from "../../../src/checks/rules/retention.ts";

const HOUR = 3600;
const calendar = { days: [1, 2, 3, 4, 5], holidays: "US", closed: ["2030-12-24"] };
const newYork = { timezone: "America/New_York", calendar };
const iso = (text: string) => new Date(text).toISOString();
const momentOf = (text: string): RowTime => (text.includes("T") ? { instant: iso(text) } : { day: text });
const newest = (text?: string): NewestRow => ({
  kind: "newest",
  newest: text ? momentOf(text) : undefined,
  futureRows: 0,
  source: "rows",
});

describe("freshness", () => {
  const judge = (row: string, now: string) =>
    evaluateFreshness({ kind: "freshness", maxAgeSeconds: 24 * HOUR }, newest(row), newYork, new Date(now));

  it.each([
    ["a weekend", "2030-01-11T20:00-05:00", "2030-01-14T09:00-05:00", 13],
    ["a weekend and a public holiday", "2030-01-18T20:00-05:00", "2030-01-22T09:00-05:00", 13],
    ["a day that the calendar closes, and Christmas", "2030-12-23T23:00-05:00", "2030-12-26T01:00-05:00", 2],
    ["the weekend on which the clocks change", "2030-03-08T20:00-05:00", "2030-03-11T09:00-04:00", 13],
    [
      "the rest of the closed day that the row is from",
      "2030-01-12T10:00-05:00",
      "2030-01-14T01:00-05:00",
      1,
    ],
    ["today, for a date", "2030-01-10", "2030-01-10T23:00-05:00", 0],
  ])("adds no age for %s", (_, row, now, hours) => {
    expect(judge(row, now)).toMatchObject({ status: "pass", value: hours * HOUR });
  });

  it("holds up to the instant that it foretells, and fails after it", () => {
    const row = "2030-01-11T20:00-05:00";
    const { breachesAt } = judge(row, "2030-01-12T09:00-05:00");
    expect(breachesAt).toBe(iso("2030-01-14T20:00-05:00"));
    expect(judge(row, breachesAt!).status).toBe("pass");
    expect(judge(row, "2030-01-14T20:00:01-05:00").status).toBe("fail");
  });

  it("fails a row from the year 1 without walking every day since", () => {
    expect(judge("0001-01-01", "2030-01-10T12:00Z").value).toBeGreaterThan(2000 * 365 * 24 * HOUR);
  });
});

describe("a deadline", () => {
  const six: DeadlineRule = { kind: "deadline", hour: 6, minute: 0, zone: "America/New_York", daysBefore: 0 };
  const judge = (row: string | undefined, now: string, rule = six) =>
    evaluateDeadline(rule, newest(row), calendar, new Date(now));

  it.each([
    ["is not due before its time", "2030-01-09T05:00-05:00", "2030-01-10T05:59:59-05:00", "pass", 0],
    ["is due at its very instant", "2030-01-09T05:00-05:00", "2030-01-10T06:00-05:00", "fail", 0],
    ["is met by late data", "2030-01-10T07:00-05:00", "2030-01-10T07:30-05:00", "pass", 0],
    [
      "is not met by a row from yesterday evening, which is today in UTC",
      "2030-01-09T23:00-05:00",
      "2030-01-10T07:00-05:00",
      "fail",
      HOUR,
    ],
    ["stays missed over the weekend", "2030-01-10T05:00-05:00", "2030-01-13T06:00-05:00", "fail", 48 * HOUR],
    ["is not due on a holiday", "2030-07-03T05:00-04:00", "2030-07-04T09:00-04:00", "pass", 0],
    ["follows daylight saving", "2030-07-01T05:00-04:00", "2030-07-02T10:30Z", "fail", HOUR / 2],
    ["is missed by an empty table", undefined, "2030-01-10T07:00-05:00", "fail", HOUR],
  ])("%s", (_, row, now, status, value) => {
    expect(judge(row, now)).toMatchObject({ status, value });
  });

  it.each([
    ["06:00:00.2", "The deadline has just passed"],
    ["06:00:01", "1s late"],
    ["07:30", "1h 30m late"],
  ])("missed at %s says %s", (time, lateness) => {
    expect(judge("2030-01-09T05:00-05:00", `2030-01-10T${time}-05:00`).message.split(".")[0]).toBe(lateness);
  });

  it("accepts the open day before, with valueExt", () => {
    const rule = { ...six, daysBefore: 1 };
    expect(judge("2030-01-11", "2030-01-14T07:00-05:00", rule).status).toBe("pass");
    expect(judge("2030-01-10", "2030-01-14T07:00-05:00", rule).status).toBe("fail");
  });

  it("foretells the first deadline that the data doesn't already meet", () => {
    expect(judge("2030-01-10", "2030-01-11T05:00-05:00").breachesAt).toBe(iso("2030-01-11T06:00-05:00"));
    expect(judge("2030-01-11", "2030-01-11T05:00-05:00")).toMatchObject({
      dueAt: iso("2030-01-10T06:00-05:00"),
      breachesAt: iso("2030-01-14T06:00-05:00"),
    });
  });
});

describe("retention", () => {
  const keep: RetentionRule = { kind: "retention", period: { months: 36, seconds: 0 }, promise: "keep" };
  const judge = (rule: RetentionRule, oldest: string | undefined, now: string, witnesses: string[] = []) =>
    evaluateRetention(
      rule,
      { kind: "oldest", oldest: oldest ? momentOf(oldest) : undefined, witnesses: [] },
      "UTC",
      new Date(now),
      { witnesses: witnesses.map(iso) },
    );

  it("fails where a row that was seen is gone before its time, and remembers it", () => {
    const seen = ["2028-01-01T00:00Z"];
    expect(judge(keep, "2029-01-01T00:00Z", "2030-01-10T00:00Z", seen)).toMatchObject({
      status: "fail",
      state: { witnesses: seen.map(iso) },
    });
    expect(judge(keep, undefined, "2030-01-10T00:00Z", seen).status).toBe("fail");
  });

  it("passes once the row is restored, or its time is up", () => {
    expect(judge(keep, "2028-01-01T00:00Z", "2030-01-10T00:00Z", ["2028-01-01T00:00Z"]).status).toBe("pass");
    expect(judge(keep, "2029-01-01T00:00Z", "2031-01-01T00:00Z", ["2028-01-01T00:00Z"])).toMatchObject({
      status: "pass",
      state: { witnesses: [] },
    });
  });

  it("counts leap days in a promise to delete", () => {
    const purge = { ...keep, promise: "delete" } as const;
    expect(judge(purge, "2027-01-10T00:00Z", "2030-01-10T00:00Z").status).toBe("pass");
    expect(judge(purge, "2027-01-09T23:59Z", "2030-01-10T00:00Z").status).toBe("fail");
  });
});
