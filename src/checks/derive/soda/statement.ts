import { asDecimal } from "../../../contract/decimal.ts";
import type { Mapping, Value } from "../../../contract/model.ts";
import { ClauseError } from "../../../contract/problems.ts";
import {
  asList,
  asText,
  field,
  isScalar,
  mappingValue,
  oneOrMany,
  optional,
  textAt,
} from "../../../contract/value.ts";
import { truncate } from "../../../lib/text/format.ts";
import { unquoted } from "./document.ts";

/** A check of SodaCL, taken apart. */
export interface SodaStatement {
  /** For people: `missing_count(email) = 0`. */
  readonly text: string;
  readonly metric: string;
  /** Columns, as written, and a percentile's fraction. */
  readonly args: readonly string[];
  /** The conditions under which it passes, such as `> 10`. None where it has `warn` or `fail`. */
  readonly thresholds: readonly string[];
  /** Its nested keys. */
  readonly settings: Mapping;
}

const MAX_LENGTH = 2000;
const METRIC = /^(failed rows|\w+) ?(?:\(([^()]*)\))? ?((?:[<>=!]|between |not between ).*)?$/;
const OLDER_FRESHNESS = /^freshness using (\S+)/;

function fromLine(written: string, settings: Mapping): SodaStatement {
  const text = written.trim().replace(/\s+/g, " ");
  const [, metric, args, threshold] =
    (text.length <= MAX_LENGTH && METRIC.exec(text.replace(OLDER_FRESHNESS, "freshness($1)"))) || [];
  if (!metric) throw new ClauseError(settings, `The check "${truncate(text, 100)}" is not supported.`);
  return {
    text,
    metric,
    args: args === undefined ? [] : args.split(",").map((arg) => arg.trim()),
    thresholds: threshold ? [threshold] : [],
    settings,
  };
}

const SHORTHANDS: ReadonlyMap<string, readonly [metric: string, threshold: string]> = new Map([
  ["rows_exist", ["row_count", "> 0"]],
  ["no_missing_values", ["missing_count", "= 0"]],
  ["no_invalid_values", ["invalid_count", "= 0"]],
  ["no_duplicate_values", ["duplicate_count", "= 0"]],
]);

const OPERATORS: ReadonlyMap<string, string> = new Map([
  ["must_be", "="],
  ["must_not_be", "!="],
  ["must_be_greater_than", ">"],
  ["must_be_greater_than_or_equal_to", ">="],
  ["must_be_less_than", "<"],
  ["must_be_less_than_or_equal_to", "<="],
  ["must_be_between", "between"],
  ["must_be_not_between", "not between"],
]);

const FRESHNESS_TYPE = /^freshness_in_(days|hours|minutes)$/;

/** The form of Soda's own contracts, which both standards show: `{ type: row_count, must_be_greater_than: 5 }`. */
function fromTyped(check: Mapping, ownColumn: string | undefined): SodaStatement {
  const type = textAt(check, "type") ?? "";
  const unit = FRESHNESS_TYPE.exec(type)?.[1]?.charAt(0) ?? "";
  const [metric, implied] = SHORTHANDS.get(type) ?? [unit ? "freshness" : type];
  const thresholds = implied ? [implied] : [];
  const settings = new Map<string, Value>();
  for (const [key, value] of Object.entries(check.fields)) {
    const operator = OPERATORS.get(key);
    const limits = oneOrMany(value);
    if (operator)
      thresholds.push(`${operator} ${limits.map((limit) => asDecimal(limit, key) + unit).join(" and ")}`);
    else if (!["type", "column", "columns"].includes(key))
      settings.set(key.replace(/_sql$/, "").replaceAll("_", " "), value);
  }
  const listed = optional(check, "columns", asList)?.map((column) => asText(column, "A column"));
  const column = textAt(check, "column") ?? (metric === "row_count" ? undefined : ownColumn);
  const args = listed ?? (column === undefined ? [] : [`"${column}"`]);
  const call = args.length === 0 ? metric : `${metric}(${args.map(unquoted).join(", ")})`;
  const text = `${call} ${thresholds.join(" and ")}`.trim();
  return { text, metric, args, thresholds, settings: mappingValue(Object.fromEntries(settings), check.line) };
}

/** `ownColumn` is the property that the rule stands under. Throws for anything but a metric. */
export function statementOf(entry: Value, ownColumn: string | undefined): SodaStatement {
  const none = mappingValue({}, entry.line);
  if (isScalar(entry)) return fromLine(entry.text, none);
  if (entry.kind === "mapping" && field(entry, "type")) return fromTyped(entry, ownColumn);
  const [first, second] = entry.kind === "mapping" ? Object.entries(entry.fields) : [];
  if (!first || second)
    throw new ClauseError(entry, "A check is one line, with its keys indented beneath it.");
  const [line, settings] = first;
  if (settings.kind === "mapping") return fromLine(line, settings);
  if (settings.kind === "null") return fromLine(line, none);
  throw new ClauseError(entry, `What stands under "${truncate(line, 100)}" is not a mapping of keys.`);
}
