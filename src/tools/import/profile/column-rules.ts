import { listOf } from "../../../lib/text/format.ts";
import { type TableDraft, validValuesRule } from "../draft.ts";
import { type ColumnStatistics, countValues, holdsText, mayBeWhole } from "./column-statistics.ts";
import {
  hasFewValues,
  hasLongTail,
  isEnumeration,
  isMarkedPrivate,
  isPrivate,
  looksPersonal,
} from "./enumerations.ts";
import { soundsLikeDimension, soundsLikeId, soundsLikeKey, soundsLikeTime } from "./names.ts";
import { holdsTime, leaveOut, type ProfiledTable } from "./profiled-table.ts";
import { nullRateRule, rangeAround } from "./thresholds.ts";

/** Fewer rows say little about the next ones, and a range would all but give their values away. */
export const MIN_ROWS = 20;
const MAX_DIMENSION_VALUES = 1000;
const MAX_DIMENSIONS = 6;

export interface ColumnProfile extends ColumnStatistics {
  /** Of the older rows alone. A rule that they suggest is backtested on the rest. */
  readonly earlier?: ColumnStatistics;
}

function keyColumnsOf({ primaryKey = [], uniqueKeys, foreignKeys }: TableDraft): string[] {
  const keys = [primaryKey, ...uniqueKeys, ...foreignKeys.map(({ columns }) => columns)];
  return keys.filter((key) => key.length === 1).flat();
}

function hasRule({ column }: ColumnProfile, kind: string): boolean {
  return column.quality.some(({ metric }) => metric === kind);
}

function proposeCompleteness(table: ProfiledTable, profile: ColumnProfile, windowRows?: number): void {
  const { column, rows, present, earlier } = profile;
  if (column.isRequired || hasRule(profile, "nullValues")) return;
  if (present === rows) return void (column.isRequired = true);
  const rule = nullRateRule(rows - present, rows, windowRows);
  if (!rule) return;
  // As in a column that is filled in some days later, whose newest rows are all NULL.
  if (earlier && (rows - present) / rows > (1.5 * (earlier.rows - earlier.present) + 3) / earlier.rows)
    return leaveOut(
      table,
      `a null rate for ${column.name}`,
      "newer rows have far more NULLs than older ones",
    );
  column.quality.push(rule);
}

function proposeRange(table: ProfiledTable, { column, field, range, present, earlier }: ColumnProfile): void {
  // A number that counts or tells the time grows without bound.
  const grows =
    holdsTime(field) ||
    (mayBeWhole(field.type) && (soundsLikeKey(column.name) || soundsLikeTime(column.name)));
  if (!range || present < MIN_ROWS || column.options || grows || isMarkedPrivate(field, column)) return;
  const { minimum, maximum } = rangeAround(...range);
  const before = earlier?.range && rangeAround(...earlier.range);
  const hasFallen = before?.minimum !== undefined && range[0].lt(before.minimum);
  const hasRisen = before?.maximum !== undefined && range[1].gt(before.maximum);
  const broken = [...(hasFallen ? ["minimum"] : []), ...(hasRisen ? ["maximum"] : [])];
  if (broken.length > 0)
    leaveOut(
      table,
      `a ${listOf(broken)} for ${column.name}`,
      "newer rows are beyond what older ones suggest",
    );
  if (broken.length < 2)
    column.options = { minimum: hasFallen ? undefined : minimum, maximum: hasRisen ? undefined : maximum };
}

/** What the column turned out to hold. Labels are few and harmless. */
async function proposeValues(
  table: ProfiledTable,
  profile: ColumnProfile,
  conditions: readonly string[],
): Promise<"labels" | "personal" | "unknown"> {
  const { column, field, distinct = 0, present, earlier } = profile;
  if (!holdsText(field.type) || !hasFewValues(distinct, present) || soundsLikeId(column.name))
    return "unknown";
  if (isPrivate(field, column) || hasRule(profile, "invalidValues")) return "unknown";
  const counts = await countValues(table, field, conditions);
  if (looksPersonal(column.name, [...counts.keys()])) {
    leaveOut(table, `the allowed values of ${column.name}`, "they may be personal data");
    return "personal";
  }
  if (!isEnumeration(counts)) return "unknown";
  if (earlier?.distinct !== undefined && earlier.distinct < distinct)
    leaveOut(table, `the allowed values of ${column.name}`, "new ones have appeared in its newer rows");
  else if (hasLongTail(counts))
    leaveOut(table, `the allowed values of ${column.name}`, "several are so rare that others are likely");
  else column.quality.push(validValuesRule([...counts.keys()].sort()));
  return "labels";
}

/** Alerts show a dimension's values. So one whose values were not seen must have a name that is known to be harmless. */
function isNamedDimension({ column, field, distinct = 0, present }: ColumnProfile): boolean {
  return (
    soundsLikeDimension(column.name) &&
    !soundsLikeTime(column.name) &&
    !isPrivate(field, column) &&
    hasFewValues(distinct, present, MAX_DIMENSION_VALUES)
  );
}

export interface ColumnRuleOptions {
  /** Those of the rows that were profiled. */
  readonly conditions: readonly string[];
  /** The rows of a quiet day, where the table is to get a window. */
  readonly windowRows?: number;
}

/** Proposes `required`, null rates, ranges, allowed values and the table's `dimensions`. */
export async function proposeColumnRules(
  table: ProfiledTable,
  profiles: readonly ColumnProfile[],
  { conditions, windowRows }: ColumnRuleOptions,
): Promise<void> {
  const { draft } = table;
  const keyColumns = keyColumnsOf(draft);
  const dimensions: ColumnProfile[] = [];
  for (const profile of profiles) {
    proposeCompleteness(table, profile, windowRows);
    const isKey = keyColumns.includes(profile.column.name);
    if (!isKey) proposeRange(table, profile);
    const values = isKey ? "unknown" : await proposeValues(table, profile, conditions);
    if (values === "labels" || (values === "unknown" && isNamedDimension(profile))) dimensions.push(profile);
  }
  // A dimension is written as a path, in which a dot would lead into a struct.
  const names = dimensions.map(({ column }) => column.name).filter((name) => !/[.[]/.test(name));
  // With more, the diagnosis does better to choose for itself.
  if (names.length > 0 && names.length <= MAX_DIMENSIONS) draft.dimensions ??= names;
}
