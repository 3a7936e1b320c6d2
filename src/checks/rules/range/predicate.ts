import Big from "big.js";
import type { Expression } from "../../../warehouses/dialect.ts";
import { type Field, nestedDialect, unsuitable } from "../../plan/field.ts";
import { compareNumber, type Inequality, isNoMultiple, isNumeric, parseNumber } from "../../plan/numbers.ts";
import { breaksAsJson } from "../../plan/predicates/json-kind.ts";
import type { Source } from "../../plan/source.ts";
import { anyOf } from "../../plan/sql.ts";
import { asTypedTime, compareTime, parseTime, parseTimeOfDay } from "../../plan/times.ts";
import type { Bound, RangeRule } from "./rule.ts";

function beyond({ side, exclusive }: Bound): Inequality {
  if (side === "lower") return exclusive ? "<=" : "<";
  return exclusive ? ">=" : ">";
}

export function isOutOfRange(source: Source, field: Field, value: Expression, rule: RangeRule): string {
  const isOfNumbers = rule.bounds.every((bound) => parseNumber(bound.value));
  if (value.type.kind === "json") {
    if (!isOfNumbers)
      return breaksAsJson(source, field, value, "string", isOutOfTime(source, field, value, rule));
    const number = nestedDialect(source).fromJson(value.sql, "number");
    return breaksAsJson(source, field, value, "number", isOutOfRange(source, field, number, rule));
  }
  if (!isOfNumbers) return isOutOfTime(source, field, value, rule);
  if (!isNumeric(value.type)) throw unsuitable(source, field, "a number");

  const faults = rule.bounds.map((bound) =>
    compareNumber(source, value, beyond(bound), new Big(bound.value)),
  );
  if (rule.multipleOf !== undefined) faults.push(isNoMultiple(source, value, new Big(rule.multipleOf)));
  const isNaN = source.dialect.isNaN(value);
  return anyOf(isNaN ? [...faults, isNaN] : faults);
}

function isOutOfTime(source: Source, field: Field, value: Expression, { bounds }: RangeRule): string {
  return anyOf(
    bounds.map((bound) => {
      const timeOfDay = parseTimeOfDay(bound.value);
      if (timeOfDay === undefined) return isBeyondMoment(source, field, value, bound);
      if (value.type.kind !== "time") throw unsuitable(source, field, "a time of day");
      return `${value.sql} ${beyond(bound)} ${source.dialect.literal(timeOfDay, value.type)}`;
    }),
  );
}

function isBeyondMoment(source: Source, field: Field, value: Expression, bound: Bound): string {
  const column = asTypedTime(source, field, value);
  const { logicalType, defaultTimezone = "UTC" } = field.property;
  const limit = parseTime(bound.value, column.type.kind === "date" ? column.zone : defaultTimezone);
  if (!limit) throw unsuitable(source, field, `a type that can be compared with ${bound.value}`);
  const operator = beyond(bound);
  // Where the contract speaks of dates and the table has timestamps, a day lasts until its end.
  const isWholeDay = logicalType === "date" && column.type.kind !== "date" && !bound.value.includes(":");
  if (!isWholeDay || operator === "<" || operator === ">=")
    return compareTime(source, column, operator, limit);
  return compareTime(source, column, operator === ">" ? ">=" : "<", {
    ...limit,
    time: limit.time.plus({ days: 1 }),
  });
}
