import type { Scalar } from "../../../contract/model.ts";
import { TEXT } from "../../../warehouses/column-type.ts";
import type { Expression } from "../../../warehouses/dialect.ts";
import { textsOf } from "../../rules/domain.ts";
import { comparable, type Field, nestedDialect, textOf, unsuitable } from "../field.ts";
import { heldAs, isNumeric, parseNumber } from "../numbers.ts";
import type { Source } from "../source.ts";
import { anyOf, isIn } from "../sql.ts";
import { asTypedTime, isMidnight, isTemporal, parseTime, parseTimeOfDay, timeLiteral } from "../times.ts";

/** Whether a value that is present is in the list. An entry that its type can't hold matches nothing. */
export function isListed(source: Source, field: Field, value: Expression, list: readonly Scalar[]): string {
  const { dialect } = source;
  const { type } = value;
  const texts = textsOf(list);
  const isAmong = (sql: Expression, held: readonly (string | undefined)[]): string => {
    const distinct = [...new Set(held)].filter((entry) => entry !== undefined);
    return isIn(
      dialect,
      comparable(source, sql),
      distinct.map((entry) => dialect.literal(entry, sql.type)),
    );
  };

  if (type.kind === "json") return isListedJson(source, field, value, list);
  if (type.kind === "struct" || type.kind === "array") throw unsuitable(source, field, "a single value");
  if (type.kind === "boolean")
    return isAmong(
      value,
      texts.map((text) => /^(true|false)$/.exec(text.toLowerCase())?.[0]),
    );
  if (type.kind === "time") return isAmong(value, texts.map(parseTimeOfDay));
  if (isTemporal(type)) return isListedTime(source, field, value, texts);
  if (isNumeric(type)) {
    const isNaN = texts.some((text) => /^\.?nan$/i.test(text)) ? dialect.isNaN(value) : undefined;
    return anyOf([
      isAmong(
        value,
        texts.map((text) => numberHeld(text, value)),
      ),
      ...(isNaN ? [isNaN] : []),
    ]);
  }
  // Enumerations and UUIDs are compared as text, since a constant that is no member would be an error.
  const asText = type.kind === "text" ? value : { sql: textOf(source, value), type: TEXT };
  return isAmong(asText, type.kind === "uuid" ? texts.map((text) => text.toLowerCase()) : texts);
}

function numberHeld(text: string, { type }: Expression): string | undefined {
  const infinity = /^([-+]?)(\.inf|infinity)$/i.exec(text);
  if (infinity && type.kind === "float") return infinity[1] === "-" ? "-Infinity" : "Infinity";
  const number = parseNumber(text);
  return number && heldAs(number, type);
}

function isListedTime(source: Source, field: Field, value: Expression, texts: readonly string[]): string {
  const column = asTypedTime(source, field, value);
  const isDate = column.type.kind === "date";
  const times = texts.flatMap(
    (text) => parseTime(text, isDate ? column.zone : (field.property.defaultTimezone ?? "UTC")) ?? [],
  );
  const held = times.filter((time) => !isDate || isMidnight(time, column.zone));
  return isIn(
    source.dialect,
    column.sql,
    held.map((time) => timeLiteral(source, column, time)),
  );
}

function isListedJson(source: Source, field: Field, { sql }: Expression, list: readonly Scalar[]): string {
  const nested = nestedDialect(source);
  const booleans = list
    .filter(({ kind }) => kind === "boolean")
    .map(({ kind, text }) => ({ kind, text: text.toLowerCase() }));
  const numbers = list.filter(({ text }) => parseNumber(text));
  const kinds = [
    ["string", "text", list],
    ["boolean", "text", booleans],
    ["number", "number", numbers],
  ] as const;
  return anyOf(
    kinds
      .filter(([, , entries]) => entries.length > 0)
      .map(
        ([kind, as, entries]) =>
          `${nested.isJsonKind(sql, kind)} AND ${isListed(source, field, nested.fromJson(sql, as), entries)}`,
      ),
  );
}
