import { randomBytes } from "node:crypto";
import { afterAll, beforeAll } from "vitest";
import type { Server } from "../../../src/contract/model.ts";
import type { Session, SessionContext, Table, Warehouse } from "../../../src/warehouses/adapter.ts";
import { type Settings, TrinoClient } from "../../../src/warehouses/trino/client.ts";
import { trinoWarehouse } from "../../../src/warehouses/trino/warehouse.ts";
import { startTrino, type TrinoServer } from "./server.ts";

export const FORMATS = ["iceberg", "delta"] as const;

/** Each is also the name of its catalog. */
export type Format = (typeof FORMATS)[number];

export interface Trino {
  server: TrinoServer;
  /** This run's own, in each catalog. */
  readonly schema: string;
  /** Runs statements as a user who may do anything, and gives the last one's rows. Bare names are Iceberg's. */
  admin(...statements: string[]): Promise<readonly (readonly (string | null)[])[]>;
  /** By default as the user with the least grants. It is closed when the run ends. */
  warehouse(settings?: Partial<Settings>): Warehouse;
  serverIn(catalog: string): Server;
  /** For `verifyBody`, with `table` in place of the contract's `t`. */
  target(catalog: string, table: string): { warehouse: Warehouse; server: Server };
  session(settings?: Partial<Settings>, catalog?: string): Promise<Session>;
}

/** One Trino for all the tests of a file. CONTRACTD_TEST_TRINO may hold a running one's `TrinoServer` as JSON. */
export function useTrino(): Trino {
  const schema = `test_${randomBytes(4).toString("hex")}`;
  const opened: { close(): Promise<void> }[] = [];
  const settingsOf = (own: Partial<Settings> = {}): Settings => ({
    name: "lake",
    timeout: 100,
    concurrency: 2,
    baseDir: ".",
    url: trino.server.http,
    user: "contractd",
    ...own,
  });
  let client: TrinoClient;
  const trino: Trino = {
    server: undefined!,
    schema,
    async admin(...statements) {
      let rows;
      for (const sql of statements)
        ({ rows } = await client.run(sql, { contract: "seed", catalog: "iceberg", schema }));
      return rows;
    },
    warehouse(settings) {
      const warehouse = trinoWarehouse(settingsOf(settings), (text) => text);
      opened.push(warehouse);
      return warehouse;
    },
    serverIn: (database) => ({ name: "lake", type: "trino", database, schema }),
    target(catalog, name) {
      const real = trino.warehouse();
      async function open(context: SessionContext) {
        const session = await real.open(context);
        const describe = session.describe.bind(session);
        return Object.assign(session, { describe: () => describe({ name }) });
      }
      return { warehouse: { ...real, open }, server: trino.serverIn(catalog) };
    },
    session: (settings, catalog = "iceberg") =>
      trino.warehouse(settings).open({ contract: "test", server: trino.serverIn(catalog) }),
  };
  beforeAll(async () => {
    const running = process.env.CONTRACTD_TEST_TRINO;
    const started = running ? undefined : await startTrino();
    trino.server = started ?? JSON.parse(running!);
    client = new TrinoClient(settingsOf({ user: "admin" }), (text) => text);
    opened.push(client, { close: async () => started?.stop() });
    await trino.admin(...[...FORMATS, "pg"].map((catalog) => `CREATE SCHEMA ${catalog}.${schema}`));
  }, 1_500_000);
  afterAll(() => Promise.all(opened.map((each) => each.close())));
  return trino;
}

export async function tableIn(session: Session, name: string): Promise<Table> {
  const table = await session.describe({ name });
  if ("missing" in table) throw new Error(table.missing);
  return table;
}
