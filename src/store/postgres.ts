import { Socket } from "node:net";
import type { Knex } from "knex";
import { messageOf, UserError } from "../lib/errors.ts";
import { MINUTE, SECOND } from "../lib/time/units.ts";
import { readConnectionUrl, weakSslModeOf } from "../warehouses/postgres/connection-url.ts";
import { connect } from "./connect.ts";
import { explainWriteFailure, isStoreOutage, MISSING_GRANT, sqlStateOf, StoreOutageError } from "./errors.ts";
import { migrate } from "./migrate.ts";
import type { Store } from "./open.ts";

const STATEMENT_SECONDS = 60;

/** Each new connection takes the present `url`, whose password may have been rotated. */
export async function openPostgresStore(url: () => string): Promise<Store> {
  // A migration of a long history may take any time, so it has connections of its own, with no time limit.
  const migrating = connectTo(url, 0);
  try {
    await migrate(migrating);
  } catch (error) {
    throw openFailureOf(error);
  } finally {
    await migrating.destroy();
  }
  const db = connectTo(url, STATEMENT_SECONDS);
  return { db, close: () => db.destroy() };
}

/** Release 0.1.0 verified the store's certificate and name under every `sslmode` but `disable` and `no-verify`. */
export function storeTlsWarning(url: string | undefined): string | undefined {
  const mode = weakSslModeOf(url ?? "");
  if (mode === undefined) return undefined;
  return (
    `With sslmode=${mode} the store's server is not fully verified, as it was by contractd 0.1.0. ` +
    `Set sslmode=verify-full in "store" to verify it, or add uselibpqcompat=true to accept this.`
  );
}

function openFailureOf(error: unknown): UserError {
  if (error instanceof UserError) return error;
  const refusal = explainWriteFailure(error);
  if (refusal !== undefined) {
    const message = `Can't open the store. ${refusal}`;
    return sqlStateOf(error) === MISSING_GRANT ? new UserError(message) : new StoreOutageError(message);
  }
  const message = `Can't open the store: ${messageOf(error)}. Check the "store" setting, and that its server is up.`;
  return isStoreOutage(error) ? new StoreOutageError(message) : new UserError(message);
}

function connectTo(url: () => string, statementSeconds: number): Knex {
  return connect({
    connection: () => ({
      application_name: "contractd",
      connectionTimeoutMillis: 10_000,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
      ...(readConnectionUrl(url()) as Knex.PgConnectionConfig),
      // A little longer than a statement may take, so that a server which answers reports its own timeout first.
      stream: () => socketWithIdleTimeout(1.25 * statementSeconds * SECOND),
      // The TLS files are read again from time to time, because they may have been renewed.
      expirationChecker: expiresIn(10 * MINUTE, url),
    }),
    pool: { min: 0, max: 10, idleTimeoutMillis: 30_000 },
    acquireConnectionTimeout: 30_000,
    settings: [
      `statement_timeout = '${statementSeconds}s'`,
      // A frozen replica must release its locks before the others take over its work.
      "idle_in_transaction_session_timeout = '15s'",
      // The locks that replicas take rely on each statement seeing what was committed before it.
      "default_transaction_isolation = 'read committed'",
    ],
  });
}

/** Also expires when the URL changes. */
function expiresIn(milliseconds: number, url: () => string): () => boolean {
  const [end, first] = [performance.now() + milliseconds, url()];
  return () => performance.now() > end || url() !== first;
}

/** After a failover the old server answers nothing, and TCP would take a quarter of an hour to give up on it. */
function socketWithIdleTimeout(milliseconds: number): Socket {
  const socket = new Socket();
  return socket.setTimeout(milliseconds, () => socket.destroy());
}
