import { WarehouseError } from "../errors.ts";
import type { Declarations, Inventory } from "../inventory.ts";
import type { Read } from "./catalog.ts";
import { readConnectionUrl } from "./connection-url.ts";
import { namesOf } from "./guarantees.ts";

const DEFAULT_PORT = 5432;

// A partition is covered by its parent, and what an extension brought isn't the producer's.
const TABLES = `
  SELECT relname FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
  WHERE nspname = $1 AND relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT relispartition
    AND has_table_privilege(c.oid, 'SELECT') = $2::boolean
    AND NOT EXISTS (SELECT FROM pg_catalog.pg_depend
      WHERE classid = 'pg_catalog.pg_class'::regclass AND objid = c.oid AND deptype = 'e')`;

// A key to a partitioned table is repeated for each of its partitions.
const DECLARATIONS = `
  SELECT json_strip_nulls(json_build_object(
    'comment', obj_description(c.oid, 'pg_class'),
    'columns', (SELECT json_agg(json_build_object(
        'name', attname, 'comment', col_description(c.oid, attnum), 'isRequired', attnotnull))
      FROM pg_catalog.pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped),
    'primaryKey', (SELECT ${namesOf("conrelid", "conkey")}
      FROM pg_catalog.pg_constraint WHERE conrelid = c.oid AND contype = 'p'),
    'uniqueKeys', (SELECT json_agg(${namesOf("conrelid", "conkey")} ORDER BY conname)
      FROM pg_catalog.pg_constraint WHERE conrelid = c.oid AND contype = 'u'),
    'foreignKeys', (SELECT json_agg(json_build_object('columns', ${namesOf("conrelid", "conkey")},
        'target', json_build_object('schema', nspname, 'name', target.relname, 'columns', ${namesOf("confrelid", "confkey")}))
        ORDER BY conname)
      FROM pg_catalog.pg_constraint JOIN pg_catalog.pg_class target ON target.oid = confrelid
        JOIN pg_catalog.pg_namespace n ON n.oid = target.relnamespace
      WHERE conrelid = c.oid AND contype = 'f' AND conparentid = 0)))
  FROM pg_catalog.pg_class c WHERE c.oid = $1::regclass`;

/** `schema` is as the catalog spells it, or undefined where the server's is not there. */
export function postgresInventory(read: Read, url: string, schema: string | undefined): Inventory {
  async function list(isGranted: boolean): Promise<string[]> {
    if (schema === undefined) throw new WarehouseError("query", "The database has no such schema.");
    return (await read(TABLES, [schema, String(isGranted)])).flatMap(([name]) => name ?? []);
  }

  return {
    listTables: () => list(true),
    listForbiddenTables: () => list(false),
    async declarationsOf(table) {
      return JSON.parse((await read(DECLARATIONS, [table.sql]))[0]?.[0] ?? "{}") as Declarations;
    },
    async serverEntry() {
      const { host, port } = readConnectionUrl(url);
      const database = (await read("SELECT current_database()"))[0]?.[0] ?? undefined;
      return {
        type: "postgres",
        host: host || "localhost",
        port: port || DEFAULT_PORT,
        database,
        schema,
      };
    },
  };
}
