import pg from "pg";
import { messageOf } from "../../lib/errors.ts";
import { truncate } from "../../lib/text/format.ts";
import { SECOND } from "../../lib/time/units.ts";
import type { CommonSettings } from "../common-settings.ts";
import { type FailureKind, LockError, MissingTableError, timedOut, WarehouseError } from "../errors.ts";
import { resultTooLarge, TOO_LARGE_MARKER } from "../result-limits.ts";

/** By SQLSTATE, or by its class. None of these messages quotes data. */
const QUERY_KINDS: Record<string, FailureKind> = {
  "25006": "query",
  "22012": "query",
  "2201B": "query",
  // A standby cancels a query that holds up its replay with this.
  "40001": "transient",
  "42501": "permission",
};

const UNDEFINED_TABLE = "42P01";

/** A lock that was not granted in time, and a deadlock. */
const LOCK_CODES = new Set(["55P03", "40P01"]);

/** On a connection that still works, these are about another one that the query made. */
const REMOTE_CODES = /^(08|28|3D000|53300|57P)/;

const OLDEST_SUPPORTED = 13;

/** For a failure before the statement was sent, which stops every contract on the warehouse. */
export function classifyConnectionFailure(error: unknown, warehouse: string): WarehouseError {
  if (error instanceof WarehouseError) return error;
  const text = messageOf(error);
  if (!(error instanceof pg.DatabaseError)) {
    const kind = /password must be a/.test(text) ? "credentials" : "unreachable";
    return new WarehouseError(
      kind,
      `Could not connect to ${warehouse}: ${text}. Check its url, and that it is up.`,
    );
  }
  if (error.code === "42501")
    return new WarehouseError("credentials", `${warehouse} said: ${text}. Grant the role CONNECT on it.`);
  const kind = error.code?.startsWith("28") ? "credentials" : "unreachable";
  return new WarehouseError(kind, `${warehouse} said: ${text}.${adviceFor(kind, text)}`);
}

/** Where `version()` shows that a server speaks PostgreSQL's protocol, but is no PostgreSQL that can be checked. */
export function unsupportedServer(version: string, warehouse: string): WarehouseError | undefined {
  const major = Number(/^PostgreSQL (\d+)/.exec(version)?.[1]);
  if (major >= OLDEST_SUPPORTED) return undefined;
  // Redshift calls itself PostgreSQL 8.0.2, and ends with its own name.
  const actual = version.includes("Redshift")
    ? "Amazon Redshift"
    : truncate(version.split(" ", 2).join(" "), 60);
  const message = `${warehouse} is ${actual}, which contractd has no adapter for. \`type: postgres\` needs PostgreSQL ${OLDEST_SUPPORTED} or later, and another engine needs a plug-in.`;
  return new WarehouseError("unreachable", message);
}

/** For a statement that failed on a connection that still works. It is never an outage. */
export function classifyQueryFailure(error: unknown, settings: CommonSettings): WarehouseError {
  const { name, timeout } = settings;
  const text = messageOf(error);
  const { code = "", position, routine } = error instanceof pg.DatabaseError ? error : {};
  if (LOCK_CODES.has(code)) {
    const message = `The query did not run, because another session on ${name} has locked a table that it reads.`;
    return new LockError(message, timeout * SECOND);
  }
  if (code === "57014") {
    if (!text.includes("timeout"))
      return new WarehouseError("timeout", `The query was cancelled on ${name}.`);
    return timedOut(settings);
  }
  if (code === "22P02" && text.includes(TOO_LARGE_MARKER)) return resultTooLarge();
  if (REMOTE_CODES.test(code)) {
    const message = `${name} is up, but the query could not use another server, such as that of a foreign table (SQLSTATE ${code}).`;
    return new WarehouseError("query", message, text);
  }
  // The code has many causes, and the text is in the server's language.
  if (code === "55000" && routine === "ExecOpenScanRelation") {
    const message = `The query reads a materialized view on ${name} that is not populated. Run REFRESH MATERIALIZED VIEW.`;
    return new WarehouseError("query", message, text);
  }
  const kind = QUERY_KINDS[code];
  if (kind) return new WarehouseError(kind, `${name} said: ${text}.${adviceFor(kind, text)}`);
  // An error with a position was found in the SQL, before any row was read.
  const [message, engineText]: [string, string?] =
    position === undefined
      ? [`The query failed on ${name} with SQLSTATE ${code}.`, text]
      : [`${name} refused the query: ${text}.`];
  if (code === UNDEFINED_TABLE) return new MissingTableError(message, engineText);
  return new WarehouseError("query", message, engineText);
}

/** The query itself may be the cause. If the server is down, the next try fails to connect, and that is an outage. */
export function connectionLost(error: unknown, { name }: CommonSettings): WarehouseError {
  const message = `The connection to ${name} ended while this query ran. The server's log may say why.`;
  return new WarehouseError("transient", message, messageOf(error));
}

export function gaveWay({ name, timeout }: CommonSettings): LockError {
  const message = `The query was cancelled to give way to another session on ${name}, which was waiting for its lock.`;
  return new LockError(message, timeout * SECOND);
}

function adviceFor(kind: FailureKind, text: string): string {
  if (kind === "credentials") return " Check the user and the password in its url.";
  if (kind !== "permission") return "";
  return text.includes("row-level security")
    ? " Hidden rows would pass every check: give the role BYPASSRLS, or set `allowRowSecurity: true` on the warehouse."
    : " Grant the role USAGE on the schema and SELECT on the table.";
}
