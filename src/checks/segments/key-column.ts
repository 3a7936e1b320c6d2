import { pathName } from "../../contract/property-path.ts";
import type { QueryValue } from "../../warehouses/adapter.ts";
import { TEXT, type TypeKind } from "../../warehouses/column-type.ts";
import type { Expression } from "../../warehouses/dialect.ts";
import { comparable, type Field, isNull, textOf, unsuitable, valueOf } from "../plan/field.ts";
import { isPlainValue } from "../plan/keys.ts";
import { parseNumber } from "../plan/numbers.ts";
import type { Source } from "../plan/source.ts";
import { parseTime, parseTimeOfDay } from "../plan/times.ts";

/** A column whose values divide rows into segments. It gives real values, also of a classified property. */
export interface KeyColumn {
  /** Its name in a `SegmentKey`. */
  readonly name: string;
  /** What to select and to group by. */
  readonly sql: string;
  /** A value of `sql`, in the form that is the same on every engine. */
  read(value: QueryValue | undefined): string | null;
  /** SQL for whether a row has a value that `read` gave. */
  equals(value: string | null): string;
}

/** Longer text is cut in the warehouse, and ends in a digest of the whole, so that it stays a segment of its own. */
const MAX_KEY_LENGTH = 200;

interface Form {
  readonly sql: string;
  readonly read: (text: string) => string;
  /** Nothing where the value has no literal. */
  readonly literalOf: (value: string) => string | undefined;
}

export function keyColumnOf(source: Source, field: Field): KeyColumn {
  if (!isPlainValue(field)) throw unsuitable(source, field, "one plain value in each row to group by");
  const { dialect } = source;
  const value = valueOf(source, field);
  const { sql, read, literalOf } = (FORMS[value.type.kind] ?? textForm)(source, value);
  return {
    name: pathName(field.path),
    sql,
    read: (text) => (text === null || text === undefined ? null : read(text)),
    equals(wanted) {
      if (wanted === null) return isNull(source, value);
      const isNaN = wanted === "NaN" && /float|decimal/.test(value.type.kind) && dialect.isNaN(value);
      if (isNaN) return isNaN;
      const literal = literalOf(wanted);
      return literal === undefined
        ? `${sql} = ${dialect.literal(wanted, TEXT)}`
        : `${comparable(source, value)} = ${dialect.literal(literal, value.type)}`;
    },
  };
}

/** Under a collation that ignores case, the engine would name a segment by whichever spelling it met first. */
function textForm(source: Source, value: Expression): Form {
  const { dialect } = source;
  const text = value.type.kind === "text" ? dialect.asText(value) : textOf(source, value);
  const isShort = value.type.kind === "uuid" || (value.type.length ?? Infinity) <= MAX_KEY_LENGTH;
  const digest = dialect.md5?.(text) ?? `MD5(${text})`;
  const cut = `CONCAT(SUBSTR(${text}, 1, ${MAX_KEY_LENGTH}), ${dialect.literal("...", TEXT)}, ${digest})`;
  const sql = isShort
    ? text
    : `(CASE WHEN ${dialect.length({ sql: text, type: TEXT })} > ${MAX_KEY_LENGTH} THEN ${cut} ELSE ${text} END)`;
  return {
    sql: dialect.exactText?.(sql) ?? comparable(source, { sql, type: TEXT }),
    read: (key) => key,
    literalOf: (key) => (value.type.kind === "text" && key.length <= MAX_KEY_LENGTH ? key : undefined),
  };
}

/** Grouped as numbers, since 1.0 and 1.00 are one value. */
function exactNumberForm(source: Source, value: Expression): Form {
  return {
    sql: comparable(source, value),
    read: (text) => parseNumber(text)?.toFixed() ?? text,
    literalOf: (key) => (parseNumber(key) ? key : undefined),
  };
}

/** Zero has two signs, and is one value. */
function floatForm({ dialect }: Source, { sql, type }: Expression): Form {
  return {
    sql: dialect.asText({ sql: `(CASE WHEN ${sql} = 0 THEN ABS(${sql}) ELSE ${sql} END)`, type }),
    read: (text) => String(Number(text.replace(/inf(inity)?$/i, "Infinity"))),
    literalOf: (key) => key,
  };
}

function booleanForm(source: Source, value: Expression): Form {
  return {
    sql: comparable(source, value),
    read: (text) => String(/^(true|1)$/i.test(text)),
    literalOf: (key) => key,
  };
}

function dateForm({ dialect }: Source, value: Expression): Form {
  return {
    sql: dialect.asText(value),
    read: (text) => text,
    literalOf: (key) => (/^\d{4}-\d\d-\d\d$/.test(key) ? key : undefined),
  };
}

function withoutTrailingZeros(time: string): string {
  return time.replace(/\.0*$|(\.\d*[1-9])0+$/, "$1");
}

function timeForm({ dialect }: Source, value: Expression): Form {
  return { sql: dialect.asText(value), read: withoutTrailingZeros, literalOf: parseTimeOfDay };
}

/** ISO 8601, in UTC for an instant. What is not a time of the calendar, such as infinity, stays as it is. */
function timestampForm({ dialect }: Source, value: Expression): Form {
  const spell = (
    text: string,
    separator: string,
    fractionOf: (text: string) => string,
  ): string | undefined => {
    const clock = parseTime(text, "UTC")?.time.toUTC().toFormat(`yyyy-MM-dd'${separator}'HH:mm:ss`);
    return clock && clock + fractionOf(/:\d\d\.(\d+)/.exec(text)?.[1] ?? "");
  };
  return {
    sql: dialect.asText(value),
    read(text) {
      const time = spell(text, "T", (digits) => withoutTrailingZeros(`.${digits}`));
      return time === undefined ? text : `${time}${value.type.kind === "instant" ? "Z" : ""}`;
    },
    literalOf: (key) => spell(key, " ", (digits) => `.${digits.padEnd(6, "0")}`),
  };
}

const FORMS: Partial<Record<TypeKind, (source: Source, value: Expression) => Form>> = {
  integer: exactNumberForm,
  decimal: exactNumberForm,
  float: floatForm,
  boolean: booleanForm,
  date: dateForm,
  time: timeForm,
  timestamp: timestampForm,
  instant: timestampForm,
};
