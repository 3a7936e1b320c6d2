import { countRowsWhere } from "../../../checks/aggregates/counts.ts";
import { isReadableTime } from "../../../checks/plan/encoded-time.ts";
import { type Field, isPresent, valueOf } from "../../../checks/plan/field.ts";
import { isNumeric } from "../../../checks/plan/numbers.ts";
import { rowsOf, type Source } from "../../../checks/plan/source.ts";
import { listOf } from "../../../lib/text/format.ts";
import { parseTimeFormat, type TimeFormat } from "../../../lib/time/time-format.ts";
import { isMarkedPrivate } from "./enumerations.ts";
import { soundsLikeTime, timeRoleOf } from "./names.ts";
import { columnsOf, leaveOut, type ProfiledTable, query, readAggregates } from "./profiled-table.ts";

const SAMPLE_ROWS = 100;
const MIN_SAMPLE_SHARE = 0.9;

const withClock = (day: string): string[] => [day, `${day} HH:mm`, `${day} HH:mm:ss`];

/** The first that fits is taken. `2030011002` is also a count of seconds, and a date alone is also ISO 8601. */
const FORMATS = [
  "yyyyMMdd",
  "yyyyMMddHH",
  "yyyyMMddHHmm",
  "yyyyMMddHHmmss",
  "epochSeconds",
  "epochMillis",
  "yyyy-MM-dd",
  "iso8601",
  "yyyyMMdd'T'HHmmss",
  "yyyyMMdd'T'HHmmssX",
  ...["yyyy/MM/dd", "dd.MM.yyyy", "dd-MMM-yyyy"].flatMap(withClock),
  ...["dd/MM/yyyy", "MM/dd/yyyy", "dd-MM-yyyy", "MM-dd-yyyy"].flatMap(withClock),
].flatMap((name) => parseTimeFormat(name) ?? []);

/** Narrower than valid, or any duration would pass for a time in 1970, and most counts for a date. */
function looksLike(format: TimeFormat): (value: string) => boolean {
  const valid = new RegExp(format.valid);
  const start = format.kind === "epoch" ? `^[12]\\d{${format.digits - 1}}(\\.|$)` : "(^|\\D)(19|20)\\d\\d";
  return (value) => valid.test(value) && new RegExp(start).test(value);
}

/** The formats that a few of the values suggest. Those go no further than this function. */
async function likelyFormats(table: ProfiledTable, field: Field): Promise<TimeFormat[]> {
  const { source } = table;
  const value = valueOf(source, field);
  const from = rowsOf(source, [isPresent(source, value)]);
  const rows = await query(table, `SELECT ${source.dialect.asText(value)} FROM ${from} LIMIT ${SAMPLE_ROWS}`);
  const values = rows.map(([text]) => (text ?? "").replace(/^(\d+)\.0+$/, "$1"));
  if (values.length === 0) return [];
  return FORMATS.filter(
    (format) => values.filter(looksLike(format)).length >= MIN_SAMPLE_SHARE * values.length,
  );
}

/** The format of every value in the column, if there is no doubt about it. */
async function detectFormat(table: ProfiledTable, field: Field): Promise<string | undefined> {
  const { source } = table;
  const likely = await likelyFormats(table, field);
  const value = valueOf(source, field);
  const isUnreadable = (format: TimeFormat): string =>
    `${isPresent(source, value)} AND NOT (${isReadableTime(source, field, value, format)})`;
  const counts = likely.map((format) => countRowsWhere(source, isUnreadable(format)));
  const unreadable = await readAggregates(table, counts, rowsOf(source));
  const names = likely.filter((_, at) => unreadable[at] === 0).map(({ name }) => name);
  const isAmbiguous = names.length > 1 && names.every((name) => /^(dd|MM)/.test(name));
  if (names.length > 0 && !isAmbiguous) return names[0];
  if (likely.length > 0) {
    const fewest = Math.min(...unreadable);
    const reason = isAmbiguous
      ? `${listOf(names)} both fit`
      : `${likely[unreadable.indexOf(fewest)]?.name} does not fit ${fewest} of its values`;
    leaveOut(table, `a timeFormat for ${field.property.name}`, reason);
  }
  return undefined;
}

/** The table's source, with a `timeFormat` on each column of text or numbers that may say when rows arrive. */
export async function withTimeFormats(table: ProfiledTable): Promise<Source> {
  const { source } = table;
  // A table that must not be read whole goes by its partition column.
  if (!source.dialect.times || source.span) return source;
  const formats = new Map<string, string | undefined>();
  for (const { field, column } of columnsOf(table)) {
    const { name, type, property } = field;
    const mayBeTime = (type.kind === "text" || isNumeric(type)) && soundsLikeTime(name) && timeRoleOf(name);
    if (mayBeTime && !property.timeFormat && !isMarkedPrivate(field, column))
      formats.set(property.name, await detectFormat(table, field));
  }
  const properties = source.object.properties.map((property) => ({
    ...property,
    timeFormat: property.timeFormat ?? formats.get(property.name),
  }));
  return { ...source, object: { ...source.object, properties } };
}
