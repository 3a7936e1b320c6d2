/*
 * The only functions that the stand-in runs. The transpiler passes on any name that it doesn't know, and DuckDB would
 * run many that Snowflake lacks. Look a function up in Snowflake's reference before you add it.
 */

/** The transpiler's rendering of these behaves as the reference says. */
export const TRANSPILED = new Set(
  "ABS AVG COALESCE CONCAT COUNT FLOOR GENERATOR GREATEST LEAST LN LOWER MAX MD5 MIN MOD NULLIF PERCENTILE_CONT PERCENTILE_DISC ROW_NUMBER SEQ4 STDDEV_POP STDDEV_SAMP SUBSTR SUM VAR_POP VAR_SAMP".split(
    " ",
  ),
);

const JSON_NUMBERS = "('BIGINT', 'UBIGINT', 'DOUBLE')";
const ELEMENTS = {
  YYYY: "%Y",
  MM: "%m",
  DD: "%d",
  HH24: "%H",
  MI: "%M",
  SS: "%S",
  FF6: "%f",
  "TZH:TZM": "Z",
};

/** The lambda names the timestamp once, since DuckDB binds a macro's argument anew wherever it appears. */
function formatted(timestamp: string): string {
  const parts = `string_split(strftime(${timestamp}, '${Object.values(ELEMENTS).join(" ")}'), ' ')`;
  const filled = Object.keys(ELEMENTS).reduce(
    (text, element, index) => `replace(${text}, '${element}', parts[${index + 1}])`,
    `replace(format, '"', '')`,
  );
  return `list_transform([${parts}], lambda parts: ${filled})[1]`;
}

/** AUTO reads digits as seconds and slashes as month/day/year, and takes a space before an offset. After a T it takes only +HH:MM. */
const AUTO = `CASE
  WHEN format <> 'AUTO' THEN error('The stand-in reads only the format AUTO')
  WHEN regexp_full_match(x, '\\d+') THEN to_timestamp(x::DOUBLE)::VARCHAR
  WHEN regexp_full_match(x, '\\d\\d/\\d\\d/\\d{4}') THEN try_strptime(x, '%m/%d/%Y')::VARCHAR
  WHEN regexp_matches(x, 'T[\\d:.]+( [+-].*|[+-]\\d+)$') THEN 'not recognized'
  WHEN regexp_matches(x, '^.{16}[Z+-]') THEN left(x, 16) || ':00' || x[17:]
  ELSE regexp_replace(x, ' ([+-]\\d\\d:?\\d\\d)$', '\\1') END`;

/** Snowflake's behaviour as DuckDB macros, where the transpiler has it wrong. A VARIANT is stored as JSON. */
export const MACROS: Readonly<Record<string, string>> = {
  ARRAY_SIZE: "(v) AS CASE WHEN json_type(v) = 'ARRAY' THEN json_array_length(v)::BIGINT END",
  AS_ARRAY: "(v) AS CASE WHEN json_type(v) = 'ARRAY' THEN v END",
  AS_DOUBLE: `(v) AS CASE WHEN json_type(v) IN ${JSON_NUMBERS} THEN v::VARCHAR::DOUBLE END`,
  RANDOM: "() AS system.main.random()",
  UNIFORM: "(low, high, draw) AS low + (high - low) * draw",
  COLLATE: "(x, specification) AS CASE WHEN specification = '' THEN x ELSE error('No collations here') END",
  CONVERT_TIMEZONE: "(source, target, x) AS timezone(target, timezone(source, x::TIMESTAMP))",
  DATE_PART: `(part, x) AS CASE WHEN part = 'epoch_second' THEN floor(epoch(x))::BIGINT
    ELSE error('The stand-in knows only epoch_second') END`,
  FLATTEN: "(v) AS TABLE SELECT unnest(json_extract(v, '$[*]')::JSON[]) AS value",
  GET: `(v, k) AS CASE WHEN json_type(v) = 'OBJECT'
    THEN json_extract(v, '/' || replace(replace(k, '~', '~0'), '/', '~1')) END`,
  IS_NULL_VALUE: "(v) AS json_type(v) = 'NULL'",
  LENGTH: "(x) AS length(x::VARCHAR)",
  PARSE_JSON: "(x) AS json(x)",
  REGEXP_LIKE: "(x, p) AS regexp_full_match(x, p), (x, p, flags) AS regexp_full_match(x, p, flags)",
  REGEXP_REPLACE: "(x, p, replacement) AS regexp_replace(x, p, replacement, 'g')",
  REGEXP_SUBSTR: "(x, p) AS CASE WHEN regexp_matches(x, p) THEN regexp_extract(x, p) END",
  TO_DATE: `(x, format) AS left(${AUTO}, 10)::DATE`,
  TO_JSON: "(v) AS json(v)::VARCHAR",
  TO_TIME: `(x, format) AS (${AUTO})::TIME`,
  TO_TIMESTAMP_LTZ: `(x, format) AS (${AUTO})::TIMESTAMPTZ`,
  TO_TIMESTAMP_NTZ: `(x, format) AS (${AUTO})::TIMESTAMP`,
  // With a number, the second argument is its scale.
  TO_TIMESTAMP_TZ: `(x VARCHAR, format VARCHAR) AS (${AUTO})::TIMESTAMPTZ,
    (x DOUBLE, scale INTEGER) AS to_timestamp(x / 10 ** scale)`,
  TO_VARCHAR: `(x) AS CASE typeof(x)
      WHEN 'JSON' THEN coalesce(x::VARCHAR ->> '$', x::VARCHAR)
      WHEN 'DOUBLE' THEN replace(printf('%.10g', x::VARCHAR::DOUBLE), 'nan', 'NaN')
      ELSE x::VARCHAR END,
    (x, format) AS CASE typeof(x)
      WHEN 'DOUBLE' THEN CASE WHEN format <> 'TME' THEN error('The stand-in writes a float only as TME')
        WHEN isfinite(x::VARCHAR::DOUBLE) THEN replace(printf('%.16E', x::VARCHAR::DOUBLE), 'E+', 'E')
        ELSE replace(x::VARCHAR, 'nan', 'NaN') END
      WHEN 'BLOB' THEN hex(x::VARCHAR::BLOB)
      WHEN 'TIME' THEN ${formatted("('2000-01-01 ' || x::VARCHAR)::TIMESTAMP")}
      WHEN 'TIMESTAMP WITH TIME ZONE' THEN ${formatted("timezone('UTC', x::VARCHAR::TIMESTAMPTZ)")}
      ELSE ${formatted("x::VARCHAR::TIMESTAMP")} END`,
  TRY_TO_DATE: `(x, format) AS TRY_CAST(${AUTO} AS DATE)`,
  TRY_TO_DOUBLE: "(x) AS TRY_CAST(x AS DOUBLE)",
  TRY_TO_TIMESTAMP_NTZ: `(x, format) AS TRY_CAST(${AUTO} AS TIMESTAMP)`,
  TRY_TO_TIMESTAMP_TZ: `(x, format) AS TRY_CAST(${AUTO} AS TIMESTAMPTZ)`,
  TYPEOF: `(v) AS CASE
    WHEN json_type(v) = 'NULL' THEN 'NULL_VALUE'
    WHEN json_type(v) NOT IN ${JSON_NUMBERS} THEN json_type(v)
    WHEN regexp_full_match(v::VARCHAR, '-?\\d+') THEN 'INTEGER'
    WHEN regexp_full_match(v::VARCHAR, '-?[\\d.]+') THEN 'DECIMAL'
    WHEN v IS NOT NULL THEN 'DOUBLE' END`,
};

/** A macro can't take a lambda, so FILTER becomes these two around DuckDB's own. */
export const FILTER_MACROS = {
  ITEMS: "(v) AS json_extract(v, '$[*]')::JSON[]",
  ARRAY: "(items) AS to_json(items)",
};
