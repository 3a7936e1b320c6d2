import type { Knex } from "knex";
import { Lineage, type LineageEdge } from "../../contract/lineage.ts";
import { batchesOf } from "../../lib/collections.ts";
import { selectRows, storable, toJson } from "../sql.ts";
import type { ContractKey, TargetKey } from "./keys.ts";
import { bindingsOf, IS_TARGET } from "./targets.ts";

/** Where one of a contract's objects is on one of its servers. */
export interface ContractTable {
  readonly server: string;
  readonly object: string;
  readonly environment?: string | null;
  readonly database?: string | null;
  readonly schema?: string | null;
  readonly name: string;
  /** By a column's physical name in lower case, the contract's name for it, where that is another. */
  readonly renamed: Readonly<Record<string, string>>;
}

/** What a contract says of its place in the lineage. */
export interface DeclaredLineage {
  readonly dependsOn: readonly string[];
  readonly tables: readonly ContractTable[];
}

type Declaration = ContractKey & { readonly digest: string; readonly lineage: DeclaredLineage };

const GIVEN = `given AS (
  SELECT "contractId" AS contract_id, major, digest, lineage
  FROM jsonb_to_recordset(?) AS g ("contractId" text, major integer, digest text, lineage jsonb)
)`;

const REPLACE = `
  WITH ${GIVEN}, current AS (
    UPDATE monitored_contracts c SET lineage_digest = c.digest FROM given g
    WHERE (c.contract_id, c.major, c.digest) = (g.contract_id, g.major, g.digest) RETURNING g.*
  ), old_dependencies AS (
    DELETE FROM contract_dependencies WHERE (contract_id, major) IN (SELECT contract_id, major FROM current)
  ), old_tables AS (
    DELETE FROM contract_tables WHERE (contract_id, major) IN (SELECT contract_id, major FROM current)
  ), old_views AS (
    DELETE FROM view_edges e USING current c WHERE (e.contract_id, e.major) = (c.contract_id, c.major)
      AND NOT c.lineage -> 'tables' @> jsonb_build_array(jsonb_build_object('object', e.body -> 'object'))
  ), dependencies AS (
    INSERT INTO contract_dependencies SELECT DISTINCT contract_id, major, upstream_id
    FROM current, jsonb_array_elements_text(lineage -> 'dependsOn') AS upstream_id WHERE upstream_id <> contract_id
  )
  INSERT INTO contract_tables (contract_id, major, server, object, environment, database, schema, name, renamed)
  SELECT contract_id, major, t.* FROM current, jsonb_to_recordset(lineage -> 'tables')
    AS t (server text, object text, environment text, database text, schema text, name text, renamed jsonb)`;

const BATCH = 500;

/** Stores what these versions declare. One that is not the current version of its contract is left out. */
export async function saveDeclaredLineage(trx: Knex.Transaction, all: readonly Declaration[]): Promise<void> {
  const given = all.map(({ contractId, major, digest, lineage }) => ({ contractId, major, digest, lineage }));
  for (const batch of batchesOf(given, BATCH)) await trx.raw(REPLACE, [toJson(batch)]);
}

const EDGES = `(
  SELECT contract_id, upstream_id, NULL::jsonb AS body FROM contract_dependencies
  UNION ALL SELECT contract_id, upstream_id, body FROM view_edges) edges`;

const EDGE_FIELDS = "DISTINCT upstream_id AS upstream, contract_id AS downstream, body AS view";

const walk = (from: string, to: string): string => `
  WITH RECURSIVE reached (id) AS (
    SELECT unnest(CAST(:ids AS text[])) UNION SELECT ${to} FROM reached JOIN ${EDGES} ON ${from} = id)
  SELECT ${EDGE_FIELDS} FROM reached JOIN ${EDGES} ON ${from} = id ORDER BY 1, 2, 3`;

/** The part of the lineage that lies on one side of some contracts. */
export type LineageSide =
  | { readonly upstreamOf: readonly string[] }
  | { readonly downstreamOf: readonly string[] };

/** The lineage of the monitored contracts: all of it, or one side's. */
export async function loadLineage(db: Knex, side?: LineageSide): Promise<Lineage> {
  const [sql, ids] = !side
    ? [`SELECT ${EDGE_FIELDS} FROM ${EDGES} ORDER BY 1, 2, 3`, []]
    : "upstreamOf" in side
      ? [walk("contract_id", "upstream_id"), side.upstreamOf]
      : [walk("upstream_id", "contract_id"), side.downstreamOf];
  const rows = await selectRows<LineageEdge>(db, sql, { ids: ids.map(storable) });
  return new Lineage(rows.map((edge) => ({ ...edge, view: edge.view ?? undefined })));
}

/** The objects on a warehouse whose tables have one of these names, in any case and any schema. */
export function findContractTables(
  db: Knex,
  warehouse: string,
  names: readonly string[],
): Promise<(ContractKey & ContractTable)[]> {
  return selectRows(
    db,
    `SELECT contract_id AS "contractId", major, server, object, database, schema, name, renamed
     FROM contract_tables JOIN targets USING (contract_id, major, server)
     WHERE warehouse = :warehouse AND lower(name) = ANY (ARRAY(SELECT lower(unnest(CAST(:names AS text[])))))
     ORDER BY contract_id, major, server, object`,
    { warehouse, names: names.map(storable) },
  );
}

/** Replaces the edges into these objects of a target. It writes only those that differ. */
export async function saveViewEdges(
  trx: Knex.Transaction,
  target: TargetKey,
  objects: readonly string[],
  edges: readonly LineageEdge[],
): Promise<void> {
  await trx.raw(
    `WITH given AS (SELECT * FROM jsonb_to_recordset(:edges) AS g (upstream text, view jsonb)), gone AS (
       DELETE FROM view_edges WHERE ${IS_TARGET} AND body ->> 'object' = ANY (:objects)
         AND (upstream_id, body) NOT IN (TABLE given)
     )
     INSERT INTO view_edges SELECT CAST(:contractId AS text), CAST(:major AS integer), CAST(:server AS text), *
     FROM (TABLE given EXCEPT SELECT upstream_id, body FROM view_edges WHERE ${IS_TARGET}) added`,
    { ...bindingsOf(target), objects: objects.map(storable), edges: toJson(edges) },
  );
}
