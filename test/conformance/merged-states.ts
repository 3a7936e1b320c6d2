import fc from "fast-check";
import { expect } from "vitest";
import { combine, mergeAll } from "../../src/checks/aggregates/aggregate.ts";
import { countNotNull, countRows, countRowsWhere } from "../../src/checks/aggregates/counts.ts";
import { extremeNumber, extremeTime } from "../../src/checks/aggregates/extremes.ts";
import { mean, sum } from "../../src/checks/aggregates/numbers.ts";
import { fieldAt, valueOf } from "../../src/checks/plan/field.ts";
import { rowsOf, type Source } from "../../src/checks/plan/source.ts";
import { asTime } from "../../src/checks/plan/times.ts";
import { contractFrom, NOON, tableOf } from "../support/contract.ts";
import type { RunningEngine } from "./engine.ts";

const PARTS = [0, 1, 2];
const COLUMNS = {
  part: "bigint",
  whole: "bigint",
  amount: "decimal",
  finite: "double",
  wild: "double",
  born: "date",
  clock: "timestamp",
  seen: "instant",
} as const;

const orNull = (values: fc.Arbitrary<string>) => fc.option(values, { freq: 4 });
// Quarters add up exactly in any order, even as floats.
const quarter = fc.integer({ min: -400, max: 400 }).map((n) => String(n / 4));
const micros = fc.constantFrom("000000", "000001", "999999");
// Around 1970, and in and around the hour that Berlin's clocks skipped.
const second = fc.constantFrom(
  "1969-12-31 23:59:59",
  "1970-01-01 00:00:00",
  "2030-03-31 02:30:00",
  "2030-03-31 03:15:00",
);
const time = fc.tuple(second, micros).map((parts) => parts.join("."));

const rowOf = (hasNaN: boolean) =>
  fc.tuple(
    fc.constantFrom(...PARTS).map(String),
    // Beyond 2^53, where a JavaScript number would lose the last digits.
    orNull(fc.bigInt({ min: -3n, max: 3n }).map((n) => String(n * 9_007_199_254_740_993n))),
    orNull(fc.integer({ min: -9999, max: 9999 }).map((n) => `${n}0000000.${1000 + (Math.abs(n) % 9000)}`)),
    orNull(quarter),
    orNull(hasNaN ? fc.oneof(quarter, quarter, fc.constantFrom("Infinity", "-Infinity", "NaN")) : quarter),
    orNull(second.map((text) => text.slice(0, 10))),
    orNull(time),
    // MariaDB has no instant as early as the start of 1970.
    orNull(time.filter((text) => text > "1971")),
  );

function everyAggregate(source: Source) {
  const field = (name: string) =>
    fieldAt(source, [source.object.properties.find((each) => each.name === name)!]);
  const sql = (name: string) => valueOf(source, field(name)).sql;
  const ofNumber = (name: string) =>
    combine({
      sum: sum(sql(name)),
      min: extremeNumber(source, "min", sql(name)),
      max: extremeNumber(source, "max", sql(name)),
    });
  const ofTime = (name: string) => {
    const column = asTime(source, field(name));
    return combine({ min: extremeTime(source, "min", column), max: extremeTime(source, "max", column) });
  };
  return combine({
    rows: countRows(),
    negative: countRowsWhere(source, `${sql("whole")} < 0`),
    present: countNotNull(sql("amount")),
    mean: mean(sql("finite")),
    whole: ofNumber("whole"),
    amount: ofNumber("amount"),
    wild: ofNumber("wild"),
    born: ofTime("born"),
    clock: ofTime("clock"),
    seen: ofTime("seen"),
  });
}

/** On random tables, the states of the parts, stored as JSON and merged in either order, give that of the whole. */
export async function expectStatesToMerge(engine: RunningEngine, hasNaN: boolean, numRuns = 12) {
  const { warehouse, server } = engine;
  const { dialect } = warehouse;
  const properties = Object.keys(COLUMNS).map((name) =>
    name === "clock"
      ? "name: clock, logicalType: timestamp, logicalTypeOptions: { defaultTimezone: Europe/Berlin }"
      : `name: ${name}`,
  );
  const object = contractFrom(tableOf(properties)).objects[0]!;
  const property = fc.asyncProperty(fc.array(rowOf(hasNaN), { maxLength: 12 }), async (rows) => {
    await engine.seed({ name: "t", columns: COLUMNS, rows });
    const session = await warehouse.open({ contract: "test", server });
    try {
      const table = await session.describe({ name: "t" });
      if ("missing" in table) throw new Error(table.missing);
      const source = { object, table, dialect, timezone: "Asia/Tokyo", now: NOON, span: undefined };
      const aggregate = everyAggregate(source);
      const selected = aggregate.selects.map((select, index) => `${select} AS m${index}`).join(", ");
      const stateWhere = async (...conditions: string[]) => {
        const result = await session.query(`SELECT ${selected} FROM ${rowsOf(source, conditions)}`);
        return aggregate.read(result.rows[0]!);
      };
      const whole = await stateWhere();
      const parts = [];
      for (const part of PARTS)
        parts.push(JSON.parse(JSON.stringify(await stateWhere(`${dialect.identifier("part")} = ${part}`))));

      expect(mergeAll(aggregate, parts)).toEqual(whole);
      expect(mergeAll(aggregate, parts.toReversed())).toEqual(whole);
      const exactSum = rows.reduce((total, [, value]) => total + BigInt(value ?? 0), 0n);
      expect([whole.rows, whole.whole.sum]).toEqual([rows.length, String(exactSum)]);
    } finally {
      await session.close();
    }
  });
  await fc.assert(property, { seed: 20_300_110, numRuns, endOnFailure: true, examples: [[[]]] });
}
