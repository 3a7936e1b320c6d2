import { connect } from "node:net";
import { json } from "node:stream/consumers";
import type { TestContext } from "vitest";
import { createDatabase, type Database } from "./postgres-server.ts";

export { databaseAt, startPostgres } from "./postgres-server.ts";
export type { Database, PostgresOptions, PostgresServer } from "./postgres-server.ts";

let createOwn: (() => Promise<Database>) | undefined;

/** Has `newDatabase` use another server than the shared one, for the rest of this process. */
export function takeDatabasesFrom(create: () => Promise<Database>): void {
  createOwn = create;
}

/** An empty database on the server that the whole test run shares. Roles are shared too: name them uniquely. */
export async function newDatabase(): Promise<Database> {
  if (createOwn) return createOwn();
  const broker = connect(Number(process.env.TEST_POSTGRES_BROKER_PORT), "127.0.0.1");
  const reply = (await json(broker)) as { url: string } | { error: string };
  if ("error" in reply) throw new Error(reply.error);
  return createDatabase(reply.url);
}

/** Makes databases that `fill` has been run on. On the shared server it runs once, and the rest are copies. */
export function databasesFilledBy(fill: (database: Database) => Promise<void>): () => Promise<Database> {
  let template: Promise<Database> | undefined;
  async function newFilled() {
    const database = await newDatabase();
    await fill(database);
    return database;
  }
  return async () => {
    // A pooler keeps connections to the template open, and PostgreSQL then refuses to copy it.
    if (createOwn) return newFilled();
    const source = await (template ??= newFilled());
    return createDatabase(new URL("/postgres", source.url).href, source);
  };
}

/** Some builds lack ICU, and so the collations that ignore case. */
export async function skipWithoutIcu({ skip }: Pick<TestContext, "skip">, sql: string): Promise<void> {
  if (!sql.includes("provider = icu")) return;
  const found = await (
    await newDatabase()
  ).query("SELECT FROM pg_collation WHERE collprovider = 'i' LIMIT 1");
  if (found.length === 0) skip("This build of PostgreSQL has no ICU.");
}

export async function majorVersionOf(database: Pick<Database, "query">): Promise<number> {
  const [row] = await database.query("SHOW server_version");
  return Number.parseInt(row!.server_version);
}
