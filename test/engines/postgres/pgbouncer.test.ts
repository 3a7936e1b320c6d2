import { afterAll, beforeEach } from "vitest";
import { startPgBouncer } from "../../support/pgbouncer.ts";
import { startPostgres, takeDatabasesFrom } from "../../support/postgres.ts";
import { describePostgres } from "./suite.ts";

const server = await startPostgres();
// Each test has a database and so a pool of its own, whose connections would soon fill the server.
const pooler = await startPgBouncer(server.url, { default_pool_size: 20, server_idle_timeout: 3 });
afterAll(() => pooler.stop().finally(server.crash));

// contractd is given the `url`, and a test's own statements go straight to the server.
takeDatabasesFrom(async () => {
  const database = await server.newDatabase();
  return { ...database, url: pooler.through(database.url) };
});

// These expect prepared statements, which contractd does without behind a pooler.
beforeEach(({ task, skip }) => skip(/^(keeps the plans|prepares a statement once)/.test(task.name)));

// These start servers or poolers of their own.
describePostgres("postgres behind pgbouncer", /(tls|pooler|readers\/postgres)\.test/);
