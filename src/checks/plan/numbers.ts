import Big from "big.js";
import type { ColumnType } from "../../warehouses/column-type.ts";
import type { Expression } from "../../warehouses/dialect.ts";
import { comparable } from "./field.ts";
import type { Source } from "./source.ts";
import { ALWAYS, floor, NEVER } from "./sql.ts";

export type Inequality = "<" | "<=" | ">" | ">=";

export function isNumeric({ kind }: ColumnType): boolean {
  return kind === "integer" || kind === "decimal" || kind === "float";
}

export function parseNumber(text: string): Big | undefined {
  if (/^0x[\da-f]+$|^0o[0-7]+$/i.test(text)) return new Big(BigInt(text).toString());
  return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,4})?$/i.test(text)
    ? new Big(text.replace(/^\+/, ""))
    : undefined;
}

// Engines differ in how they compare a column with a constant that it can't hold: some go through floats.
// So each constant is first brought to the column's own scale and range.

function scaleOf(type: ColumnType): number | undefined {
  return type.kind === "integer" ? 0 : type.scale;
}

function rounded(value: Big, type: ColumnType, towards: "up" | "down"): Big {
  const scale = scaleOf(type);
  if (scale === undefined) return value;
  return value.round(scale, value.gt(0) === (towards === "up") ? Big.roundUp : Big.roundDown);
}

function isInRange(value: Big, { kind, bits, unsigned, precision, scale = 0 }: ColumnType): boolean {
  if (kind === "integer" && bits !== undefined) {
    const end = new Big(2).pow(unsigned ? bits : bits - 1);
    return value.lt(end) && value.gte(unsigned ? 0 : end.neg());
  }
  return precision === undefined || value.abs().lt(`1e${precision - scale}`);
}

/** The value as `Dialect.literal` takes it, or nothing where the type can't hold it. A float holds the nearest. */
export function heldAs(value: Big, type: ColumnType): string | undefined {
  if (type.kind === "float")
    return String(type.bits === 32 ? Math.fround(value.toNumber()) : value.toNumber());
  return rounded(value, type, "down").eq(value) && isInRange(value, type) ? value.toFixed() : undefined;
}

export function compareNumber(source: Source, value: Expression, operator: Inequality, limit: Big): string {
  const { type } = value;
  const nearest =
    type.kind === "float"
      ? limit
      : rounded(limit, type, operator === "<" || operator === ">=" ? "up" : "down");
  const constant = heldAs(nearest, type);
  if (constant === undefined) return nearest.gt(0) === operator.startsWith("<") ? ALWAYS : NEVER;
  return `${comparable(source, value)} ${operator} ${source.dialect.literal(constant, type)}`;
}

const DOUBLE: ColumnType = { kind: "float", name: "double", bits: 64 };

export function doubleLiteral({ dialect }: Source, value: number): string {
  return dialect.literal(String(value), DOUBLE);
}

export function isNoMultiple(source: Source, value: Expression, step: Big): string {
  const { dialect } = source;
  const sql = comparable(source, value);
  if (value.type.kind !== "float") {
    // ABS, since MariaDB has a negative zero that differs from 0.
    const constant = heldAs(leastMultipleHeld(step, value.type), value.type);
    return constant === undefined
      ? `${sql} <> 0`
      : `ABS(MOD(${sql}, ${dialect.literal(constant, value.type)})) <> 0`;
  }
  // No float is exactly 0.1, so a multiple is one within the rounding error of the column's type.
  const double = (number: number): string => doubleLiteral(source, number);
  const quotient = `${sql} / ${double(step.toNumber())}`;
  const tolerance = double(value.type.bits === 32 ? 2 ** -23 : 2 ** -50);
  const nearest = floor(dialect, `${quotient} + ${double(0.5)}`);
  const isOff = `ABS(${quotient} - ${nearest}) > ABS(${quotient}) * ${tolerance}`;
  return `CASE WHEN ABS(${sql}) > ${double(Number.MAX_VALUE)} THEN ${ALWAYS} ELSE ${isOff} END`;
}

/** Among whole numbers the multiples of 2.5 are those of 5. */
function leastMultipleHeld(step: Big, type: ColumnType): Big {
  const scale = scaleOf(type);
  if (scale === undefined) return step;
  let [divisor, rest] = [step, new Big(`1e${-scale}`)];
  while (!rest.eq(0)) [divisor, rest] = [rest, divisor.mod(rest)];
  return step.div(divisor).times(`1e${-scale}`);
}
