import type { Knex } from "knex";
import type { Consumer, Contract, Labels } from "../../contract/model.ts";
import { batchesOf } from "../../lib/collections.ts";
import { selectRows, toJson } from "../sql.ts";
import { invalidateWatches } from "../watches/polls.ts";
import { publishWatches, type WatchDefinition } from "../watches/watches.ts";
import { type NamedVersion, WITH_NAMES } from "./contract-names.ts";
import type { ContractKey, TargetKey } from "./keys.ts";
import { publishWaivers, type WaivedVersion } from "./waivers.ts";
import { type DeclaredLineage, saveDeclaredLineage } from "./lineage.ts";
import { parseContract } from "../../contract/parse.ts";

export interface ContractLocation {
  /** The configured path under which the file was found. */
  readonly source: string;
  readonly file: string;
}

/** A version as the store holds it, with its defaults merged in. */
export interface ContractText {
  readonly file: string;
  readonly text: string;
}

/** The current version of a contract: the one that all replicas run. */
export interface StoredContract extends ContractKey, ContractLocation {
  readonly version: string;
  readonly digest: string;
  readonly publishedAt: Date;
  readonly warehouses: readonly string[];
  /** False until its lineage is stored, which version 0.1.0 does not do. */
  readonly hasLineage: boolean;
  /** The same for its owners and the text to search. */
  readonly hasNames: boolean;
}

export interface Publication
  extends Omit<StoredContract, "publishedAt" | "warehouses" | "hasLineage" | "hasNames">, NamedVersion {
  readonly name: string | undefined;
  readonly status: string;
  readonly description: string | undefined;
  readonly owner: string | undefined;
  readonly labels: Labels | undefined;
  readonly consumers: readonly Consumer[];
  readonly text: string;
  readonly waivers?: WaivedVersion["waivers"];
  readonly checkIds: readonly string[];
  readonly targets: readonly {
    readonly server: string;
    readonly warehouse: string;
    readonly watch?: WatchDefinition;
  }[];
  readonly timetable: object;
  readonly lineage: DeclaredLineage;
}

const GIVEN = `given AS (
  SELECT "contractId" AS contract_id, * FROM jsonb_to_recordset(?) AS g (
    "contractId" text, major integer, version text, name text, status text, description text, owner text,
    consumers jsonb, source text, file text, text text, digest text, "checkIds" text[], targets jsonb,
    timetable jsonb)
)`;

const UPSERT = `
  WITH ${GIVEN}, published AS (
    INSERT INTO monitored_contracts
      (contract_id, major, version, name, status, description, owner, consumers, source, file, text, digest)
    SELECT contract_id, major, version, name, status, description, owner, consumers, source, file, text, digest
    FROM given
    ON CONFLICT (contract_id, major) DO UPDATE SET version = excluded.version, name = excluded.name,
      status = excluded.status, description = excluded.description, owner = excluded.owner,
      consumers = excluded.consumers, source = excluded.source, file = excluded.file, text = excluded.text,
      digest = excluded.digest, published_at = excluded.published_at
  )
  INSERT INTO targets (contract_id, major, server, warehouse, digest, timetable)
  SELECT contract_id, major, t.server, t.warehouse, digest, timetable
  FROM given, jsonb_to_recordset(given.targets) AS t (server text, warehouse text)
  ON CONFLICT (contract_id, major, server) DO UPDATE SET warehouse = excluded.warehouse,
    digest = excluded.digest, timetable = excluded.timetable, changed = true`;

const DELETE_STALE = `
  WITH ${GIVEN}, deleted_checks AS (
    DELETE FROM check_state s USING given g
    WHERE (s.contract_id, s.major) = (g.contract_id, g.major) AND s.check_id <> ALL (g."checkIds")
  )
  DELETE FROM targets t USING given g
  WHERE (t.contract_id, t.major) = (g.contract_id, g.major) AND t.digest <> g.digest
  RETURNING t.contract_id AS "contractId", t.major, t.server`;

const BATCH = 500;

export function listStoredContracts(db: Knex): Promise<StoredContract[]> {
  return selectRows(
    db,
    `SELECT contract_id AS "contractId", major, version, digest, source, file, published_at AS "publishedAt",
       lineage_digest IS NOT DISTINCT FROM digest AS "hasLineage", n.digest IS NOT NULL AS "hasNames",
       ARRAY(SELECT warehouse FROM targets WHERE (contract_id, major) = (c.contract_id, c.major)) AS warehouses
     FROM monitored_contracts c ${WITH_NAMES}`,
  );
}

export async function loadContractText(
  db: Knex,
  key: ContractKey,
): Promise<(ContractLocation & { text: string }) | undefined> {
  const [row] = await selectRows<ContractLocation & { text: string }>(
    db,
    "SELECT source, file, text FROM monitored_contracts WHERE contract_id = ? AND major = ?",
    [key.contractId, key.major],
  );
  return row;
}

/** What is monitored of a stored contract. */
export interface Coverage extends ContractKey {
  readonly text: string;
  /** The checks that have a result. */
  readonly checkIds: readonly string[];
  readonly servers: readonly string[];
}

export function listCoverage(db: Knex, keys: readonly ContractKey[]): Promise<Coverage[]> {
  return selectRows(
    db,
    `WITH ${GIVEN}
     SELECT contract_id AS "contractId", major, c.text,
       ARRAY(SELECT check_id FROM check_state WHERE (contract_id, major) = (c.contract_id, c.major)) AS "checkIds",
       ARRAY(SELECT server FROM targets WHERE (contract_id, major) = (c.contract_id, c.major)) AS servers
     FROM monitored_contracts c JOIN given USING (contract_id, major)`,
    [toJson(keys.map(({ contractId, major }) => ({ contractId, major })))],
  );
}

/** The text of each monitored major version of these contracts. */
export function listContractTexts(db: Knex, ids: string[]): Promise<ContractText[]> {
  return selectRows(db, "SELECT file, text FROM monitored_contracts WHERE contract_id = ANY (:ids)", { ids });
}

/** Makes these versions current and marks them for a run. Returns the targets that they no longer have. */
export async function publish(trx: Knex.Transaction, all: readonly Publication[]): Promise<TargetKey[]> {
  const dropped: TargetKey[] = [];
  if (all.length > 0) await invalidateWatches(trx);
  for (const batch of batchesOf(all, BATCH)) {
    await trx.raw(UPSERT, [toJson(batch)]);
    await publishWatches(trx, batch);
    await publishWaivers(trx, batch);
    // A separate statement also sees the results of a run that the upsert had to wait for.
    const lists = batch.map(({ contractId, major, digest, checkIds }) => ({
      contractId,
      major,
      digest,
      checkIds,
    }));
    dropped.push(...(await selectRows<TargetKey>(trx, DELETE_STALE, [toJson(lists)])));
  }
  await saveDeclaredLineage(trx, all);
  return dropped;
}

/** A file that only moved is no change, and causes no run. */
export async function relocate(
  trx: Knex.Transaction,
  moved: readonly (ContractKey & ContractLocation)[],
): Promise<void> {
  await trx.raw(
    `WITH ${GIVEN} UPDATE monitored_contracts c SET source = g.source, file = g.file
     FROM given g WHERE (c.contract_id, c.major) = (g.contract_id, g.major)`,
    [toJson(moved.map(({ contractId, major, source, file }) => ({ contractId, major, source, file })))],
  );
}

/** Ends these contracts' schedules and latest results. Their history stays. */
export async function withdraw(trx: Knex.Transaction, keys: readonly ContractKey[]): Promise<void> {
  if (keys.length > 0) await invalidateWatches(trx);
  await trx.raw(
    `WITH ${GIVEN} DELETE FROM monitored_contracts c
     USING given g WHERE (c.contract_id, c.major) = (g.contract_id, g.major)`,
    [toJson(keys.map(({ contractId, major }) => ({ contractId, major })))],
  );
}

/** The store holds only text that has loaded, though perhaps in a newer release. */
export function parseStored({ text, file }: ContractText): Contract {
  const { contract, problems } = parseContract(text, file);
  if (!contract) throw new Error(`This release can't read ${file}: ${problems[0]?.message}`);
  return contract;
}

/** The versions that this release can read. A newer one may have published the others. */
export function parseReadable(versions: readonly ContractText[]): Contract[] {
  return versions.flatMap(({ text, file }) => parseContract(text, file).contract ?? []);
}
