import type { Knex } from "knex";
import { digestOf } from "../lib/hash.ts";

export const SCHEMA = "contractd";

/** The rows of a raw statement. knex reads each `?` in it as a binding, or each `:name` given an object. */
export async function selectRows<Row>(
  db: Knex,
  sql: string,
  bindings: readonly Knex.RawBinding[] | Knex.ValueDict = [],
): Promise<Row[]> {
  return (await db.raw<{ rows: Row[] }>(sql, bindings)).rows;
}

/** Waits for a lock that all replicas share, and holds it until the transaction ends. */
export async function lock(trx: Knex.Transaction, name: string): Promise<void> {
  await trx.raw("SELECT pg_advisory_xact_lock(hashtextextended(?, 0))", [`contractd ${name}`]);
}

/** Takes the locks named `kind` and each name that the query gives, in an order that is the same for every replica. */
export async function lockAll(
  trx: Knex.Transaction,
  kind: string,
  names: string,
  bindings: Knex.ValueDict,
): Promise<void> {
  await trx.raw(
    `SELECT pg_advisory_xact_lock(key) FROM (
       SELECT DISTINCT hashtextextended(:prefix || name, 0) AS key FROM (${names}) AS names (name) ORDER BY key) keys`,
    { ...bindings, prefix: `contractd ${kind} ` },
  );
}

/** PostgreSQL refuses NUL in text, and half a surrogate pair in JSON. Warehouse data can hold both. */
export function storable(text: string): string {
  return text.replaceAll("\0", "\uFFFD").replace(/\p{Surrogate}/gu, "\uFFFD");
}

// An index entry holds 2,700 bytes, which two such texts may have to share.
const MAX_KEY_BYTES = 1200;

/** Text for an indexed column. One that is too long keeps its start, and a digest keeps it distinct. */
export function indexable(text: string): string {
  const clean = storable(text);
  if (Buffer.byteLength(clean) <= MAX_KEY_BYTES) return clean;
  return `${storable(clean.slice(0, 100))}… (too long, ${digestOf(clean)})`;
}

/** JSON that PostgreSQL accepts, whatever its strings and keys hold. */
export function toJson(value: unknown): string {
  // JSON.stringify writes NUL and half a surrogate pair as escapes. An escaped backslash is matched to skip it.
  return JSON.stringify(value)?.replace(/\\(?:\\|u0000|ud[89a-f][\da-f]{2})/g, (escape) =>
    escape === "\\\\" ? escape : "\uFFFD",
  );
}

/** SQL that formats an instant like `toISOString`. The colons are quoted so that knex doesn't read them as bindings. */
export function iso(column: string): string {
  return `to_char(${column}, 'YYYY-MM-DD"T"HH24":"MI":"SS.MS"Z"')`;
}
