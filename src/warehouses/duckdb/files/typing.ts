import { basename } from "node:path";
import type { Property } from "../../../contract/model.ts";
import { needsText } from "../../../lib/time/time-format.ts";
import type { Column, TableRequest } from "../../adapter.ts";
import { parseColumnType, type TypeKind } from "../../column-type.ts";
import { resolveName } from "../../resolve-name.ts";
import type { Connection } from "../connection.ts";
import { isJsonKind } from "../nested.ts";
import { quoteName, quoteText } from "../quote.ts";
import { parseCatalogType, parseType } from "../types.ts";
import { placeOf } from "./scan.ts";
import type { TextSource } from "./source.ts";
import { causesOf } from "./values/causes.ts";
import {
  afterRewriting,
  AS_TEXT,
  inferredConversions,
  logicalConversions,
  physicalConversions,
  textUpTo,
  type TypeConversion,
} from "./values/conversions.ts";
import { dateFormatOf } from "./values/date-format.ts";
import { type DeclaredValues, prepareText } from "./values/prepare.ts";

const SAMPLE_ROWS = 512;

const LOGICAL_KINDS: Partial<Record<TypeKind, string>> = {
  text: "string",
  decimal: "number",
  float: "number",
  instant: "timestamp",
};

export interface TypedColumns {
  /** For `SELECT … FROM source AS raw`. */
  readonly selectList: string;
  /** By column, where some value doesn't have the declared type. */
  readonly mismatches: ReadonlyMap<string, Mismatch>;
  /** By column, the format in which its dates were read. */
  readonly formats: ReadonlyMap<string, string>;
}

interface Mismatch {
  readonly declared: string;
  /** Where the first such value is, and its likely cause. */
  readonly explanation: string | undefined;
}

/** The search for one column's type. */
interface TypeSearch {
  readonly column: Column;
  /** Absent where the contract declares no type that is known. */
  readonly declared?: DeclaredValues & { readonly name: string };
  readonly allowed: readonly TypeConversion[];
  /** Those of `allowed` that no value has ruled out, the best first. */
  conversions: readonly TypeConversion[];
  isSettled: boolean;
  hasValues: boolean;
}

function logicalKindOf({ kind }: { kind: TypeKind }): string {
  return LOGICAL_KINDS[kind] ?? kind;
}

export function kindOf({ logicalType, physicalType }: Property): string | undefined {
  return logicalType ?? (physicalType === undefined ? undefined : logicalKindOf(parseType(physicalType)));
}

/** The `n` of a `varchar(n)`, which DuckDB's own types don't keep. */
function maxLengthOf(property: Property): number | undefined {
  if (property.physicalType === undefined) return undefined;
  const { kind, length } = parseColumnType(property.physicalType);
  return kind === "text" ? length : undefined;
}

/** Gives each column the first type, of those that the contract allows, which every one of its values has. */
export async function typeColumns(
  connection: Connection,
  source: TextSource,
  request: TableRequest,
): Promise<TypedColumns> {
  const columns = await connection.readColumns(source.sql);
  const properties = new Map(
    request.object?.properties.map((property) => [resolveName(property.physicalName, columns), property]),
  );
  const searches = columns.map((column) => startSearch(column, properties.get(column), source, request));
  // The first rows rule out most conversions. The best that is left is then nearly always right, in one scan.
  await narrowBySample(connection, searches, source);
  for (const tried of [1, Infinity]) {
    const open = searches.filter((search) => !search.isSettled);
    for (const search of await narrow(connection, open, source, tried)) search.isSettled = true;
  }
  const [mismatches, formats] = [new Map<string, Mismatch>(), new Map<string, string>()];
  for (const search of searches) {
    const { column, declared, conversions } = search;
    if (declared && conversions.length === 0)
      mismatches.set(column.name, {
        declared: declared.name,
        explanation: await explainMismatch(connection, search, declared, source),
      });
    else if (declared?.format && conversions[0] !== AS_TEXT)
      formats.set(column.name, declared.format.written);
  }
  const list = searches.map((search) => `${valueOf(search)} AS ${quoteName(search.column.name)}`);
  return { selectList: list.join(", "), mismatches, formats };
}

function startSearch(
  column: Column,
  property: Property | undefined,
  source: TextSource,
  request: TableRequest,
): TypeSearch {
  const start = { column, isSettled: false, hasValues: false };
  const allowed = property ? declaredConversions(property, source, request) : [];
  if (!property || allowed.length === 0) {
    // By its looks alone, 10012030 would be read as a number, and 2030-10-01 as a day in October.
    const inferred =
      source.format === "csv" && needsText(property?.timeFormat)
        ? [AS_TEXT]
        : inferredConversions(property?.defaultTimezone, source.numbers !== undefined);
    return { ...start, allowed: inferred, conversions: inferred };
  }
  const kind = kindOf(property) ?? "";
  const isSized = maxLengthOf(property) !== undefined;
  const declared = {
    name: (isSized ? undefined : property.logicalType) ?? property.physicalType ?? "",
    kind,
    format: dateFormatOf(property, kind),
  };
  return { ...start, declared, allowed, conversions: allowed };
}

/** The conversions that a property's types allow, the best first. */
function declaredConversions(
  property: Property,
  { numbers }: TextSource,
  { dateAcceptsTimestamp }: TableRequest,
): TypeConversion[] {
  const { logicalType, hasTimezone, defaultTimezone: zone } = property;
  // Text has no type of its own, so it is read as the kind of timestamp that is declared.
  const zoned = hasTimezone === undefined ? undefined : hasTimezone ? "timestamptz" : "timestamp";
  const physicalType = property.physicalType ?? zoned;
  const maxLength = maxLengthOf(property);
  if (maxLength !== undefined) return [textUpTo(maxLength)];
  // Where a date may have a time of day, reading it as a date would drop the time.
  const keepsTime =
    logicalType === "date" && dateAcceptsTimestamp && dateFormatOf(property, "date")?.parts.includes("hour");
  return [
    ...(physicalType ? physicalConversions(parseType(physicalType), zone) : []),
    ...(logicalType ? logicalConversions(keepsTime ? "timestamp" : logicalType, zone) : []),
  ].map((conversion) => {
    if (conversion === AS_TEXT) return conversion;
    const kind = logicalType === "integer" ? logicalType : logicalKindOf(parseCatalogType(conversion.type));
    const values = { kind, format: dateFormatOf(property, kind) };
    return afterRewriting(conversion, (text) => prepareText(text, values, numbers));
  });
}

/** Finds the first value that no conversion fits, and never quotes it. */
async function explainMismatch(
  connection: Connection,
  { column, allowed }: TypeSearch,
  declared: DeclaredValues,
  source: TextSource,
): Promise<string | undefined> {
  const causes = causesOf(declared, source.format === "csv");
  const isText = isJson(column) ? isJsonKind(rawOf(column), "string") : "true";
  const tests = causes.map(
    ({ pattern }) =>
      `CAST(${isText} AND regexp_matches(${textOf(column, AS_TEXT)}, ${quoteText(pattern)}) AS VARCHAR)`,
  );
  const [[number, ...matches] = []] = await connection.run(`
    SELECT ${['CAST(raw."#row" AS VARCHAR)', ...tests].join(", ")}
    FROM (SELECT ${rawOf(column)}, row_number() OVER () AS "#row" FROM ${source.sql} AS raw) AS raw
    WHERE ${rawOf(column)} IS NOT NULL AND NOT (${allowed.map((one) => fits(column, one)).join(" OR ")}) LIMIT 1`);
  let row = Number(number);
  for (const file of source.files) {
    if (row > file.rows) row -= file.rows;
    else if (row > 0) {
      const place = `The first other value is at ${placeOf(await file.findLine(row), row)} of ${basename(file.path)}`;
      const advice =
        causes[matches.indexOf("true")]?.advice ??
        (declared.format && `Values must be written as ${declared.format.written}`);
      return advice ? `${place}. ${advice}` : place;
    }
  }
  return undefined;
}

/** The columns are stacked into one, because DuckDB needs seconds to plan every conversion of each of 100 columns. */
async function narrowBySample(
  connection: Connection,
  all: readonly TypeSearch[],
  source: TextSource,
): Promise<void> {
  const searches = all.filter(({ column }) => isJson(column) === (source.format === "json"));
  const testOf = ({ column }: TypeSearch, conversion: TypeConversion): string =>
    allFit({ ...column, name: "cell" }, conversion);
  const tests = [
    ...new Set(searches.flatMap((search) => search.conversions.map((one) => testOf(search, one)))),
  ];
  const cells = `unnest([${searches.map(({ column }) => rawOf(column)).join(", ")}]) AS cell`;
  const stack = `SELECT ${cells}, unnest(range(${searches.length})) AS n FROM (FROM ${source.sql} LIMIT ${SAMPLE_ROWS}) AS raw`;
  const rows = await connection.run(
    `SELECT ${tests.join(", ")} FROM (${stack}) AS raw GROUP BY n ORDER BY n`,
  );
  for (const [n, search] of searches.entries()) {
    search.conversions = search.conversions.filter(
      (one) => rows[n]?.[tests.indexOf(testOf(search, one))] !== "false",
    );
  }
}

/** Drops those of each search's first `tried` conversions that some row doesn't fit. Returns the searches where one did fit. */
async function narrow(
  connection: Connection,
  searches: readonly TypeSearch[],
  source: TextSource,
  tried: number,
): Promise<TypeSearch[]> {
  const tests = searches.flatMap((search) =>
    search.conversions.slice(0, tried).map((conversion) => ({ search, conversion })),
  );
  if (tests.length === 0) return [];
  const list = tests.map(({ search, conversion }) => allFit(search.column, conversion));
  const [results = []] = await connection.run(`SELECT ${list.join(", ")} FROM ${source.sql} AS raw`);
  for (const [index, { search, conversion }] of tests.entries()) {
    search.hasValues ||= results[index] !== null;
    if (results[index] === "false")
      search.conversions = search.conversions.filter((other) => other !== conversion);
  }
  return tests.filter((_, index) => results[index] !== "false").map(({ search }) => search);
}

const isJson = (column: Column): boolean => column.type.kind === "json";
const rawOf = (column: Column): string => `raw.${quoteName(column.name)}`;

/** What a conversion is given: JSON itself where it wants JSON, else text. */
function textOf(column: Column, { json }: TypeConversion): string {
  const wantsJson = json === undefined || json === "object" || json === "array";
  return isJson(column) && !wantsJson ? `json_extract_string(${rawOf(column)}, '$')` : rawOf(column);
}

function fits(column: Column, conversion: TypeConversion): string {
  const kind = isJson(column) && conversion.json ? `${isJsonKind(rawOf(column), conversion.json)} AND ` : "";
  return `coalesce(${kind}${conversion.fits(textOf(column, conversion))}, false)`;
}

/** NULL where the column has no value. */
function allFit(column: Column, conversion: TypeConversion): string {
  return `CAST(bool_and(CASE WHEN ${rawOf(column)} IS NOT NULL THEN ${fits(column, conversion)} END) AS VARCHAR)`;
}

function valueOf({ column, declared, hasValues, allowed, conversions: [conversion] }: TypeSearch): string {
  if (conversion && (hasValues || declared)) return conversion.value(textOf(column, conversion));
  // JSON that fits no conversion stays JSON where a string was declared, since as text it would pass for one.
  return allowed.includes(AS_TEXT) ? rawOf(column) : textOf(column, AS_TEXT);
}
