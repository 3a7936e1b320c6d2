import { messageOf, UserError } from "../lib/errors.ts";

export class NotFoundError extends UserError {}

/** The store's server did not respond, or takes no writes for now, so a retry may succeed. */
export class StoreOutageError extends UserError {}

/** A daemon holds the embedded store, and answers the HTTP API on a socket in its folder. */
export class StoreHeldError extends UserError {
  readonly folder: string;
  readonly socket: string;

  constructor(folder: string, socket: string) {
    super(
      `A running contractd holds the embedded store in ${folder}, which allows one process. ` +
        `Stop that one, or set "store" to a PostgreSQL URL so that several can share it.`,
    );
    this.folder = folder;
    this.socket = socket;
  }
}

// Node's network errors, and SQLSTATEs for a lost session, a server that is starting or stopping, or a full one.
const OUTAGE_CODE = /^(E(CONN\w+|TIMEDOUT|PIPE|NOTFOUND|AI_AGAIN|\w+UNREACH)|08...|57P0.|53300|25P03)$/;
// pg and knex give these no code.
const OUTAGE_TEXT = /Connection terminated|not queryable|timeout expired|Timeout acquiring a connection/;

// PgBouncer gives every refusal the code of a protocol violation, so only its words show that a setting is wrong.
const WRONG_SETTING = /authentication failed|does not exist|no such (database|user)/;

export function isStoreOutage(error: unknown): boolean {
  if (error instanceof StoreOutageError) return true;
  if (WRONG_SETTING.test(messageOf(error))) return false;
  return OUTAGE_CODE.test(sqlStateOf(error)) || OUTAGE_TEXT.test(messageOf(error));
}

export const GRANT_ADVICE: string =
  "contractd needs the role that owns the schema contractd, or one with USAGE on it and SELECT, INSERT, UPDATE and " +
  "DELETE on all its tables. A role that may only read the views is for SQL clients.";

const DISK_FULL = "53100";
export const MISSING_GRANT = "42501";

/** By SQLSTATE: the failures that stop every write, and not just one statement. */
const WRITE_FAILURES: Readonly<Record<string, (reason: string) => string>> = {
  [DISK_FULL]: (reason) =>
    `The store's disk is full: ${reason}. Free some space or enlarge it, and keep the store's files.`,
  "25006": (reason) =>
    `The store is read-only: ${reason}. Make it writable, or point "store" at the primary server.`,
  [MISSING_GRANT]: (reason) => `The store's role lacks a grant: ${reason}. ${GRANT_ADVICE}`,
  "58030": (reason) => `The store's disk fails: ${reason}. See the log of its server.`,
};

export function sqlStateOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}

/** Why the store refuses writes and what to do about it, or undefined for any other error. */
export function explainWriteFailure(error: unknown): string | undefined {
  const code = sqlStateOf(error);
  return WRITE_FAILURES[["ENOSPC", "EDQUOT"].includes(code) ? DISK_FULL : code]?.(messageOf(error));
}
