import { type FailureKind, MissingTableError, WarehouseError } from "../errors.ts";

/** The `error` of a reply. */
export interface QueryError {
  readonly errorName: string;
  readonly message?: string | null;
  readonly errorLocation?: unknown;
}

const NOT_FOUND = new Set(["CATALOG_NOT_FOUND", "SCHEMA_NOT_FOUND", "TABLE_NOT_FOUND"]);

/** The errors that are about the cluster or its limits, so that their text holds no data. */
const KINDS: Readonly<Record<string, FailureKind>> = {
  PERMISSION_DENIED: "permission",
  SERVER_STARTING_UP: "unreachable",
  SERVER_SHUTTING_DOWN: "unreachable",
  NO_NODES_AVAILABLE: "unreachable",
  QUERY_QUEUE_FULL: "transient",
  CLUSTER_OUT_OF_MEMORY: "transient",
  ADMINISTRATIVELY_PREEMPTED: "transient",
  ABANDONED_QUERY: "transient",
  EXCEEDED_TIME_LIMIT: "timeout",
  // Whoever stopped the query does not want it sent again.
  ADMINISTRATIVELY_KILLED: "timeout",
  USER_CANCELED: "timeout",
  EXCEEDED_CPU_LIMIT: "budget",
  EXCEEDED_SCAN_LIMIT: "budget",
  EXCEEDED_GLOBAL_MEMORY_LIMIT: "query",
  EXCEEDED_LOCAL_MEMORY_LIMIT: "query",
  QUERY_HAS_TOO_MANY_STAGES: "query",
  QUERY_REJECTED: "query",
  QUERY_TEXT_TOO_LARGE: "query",
};

/** A worker was lost, or a connector could not reach its metastore or its files. */
const TRANSIENT =
  /^(REMOTE_|PAGE_TRANSPORT_|TOO_MANY_REQUESTS_FAILED|ABANDONED_TASK)|_(METASTORE_ERROR|CATALOG_ERROR|FILESYSTEM_ERROR|CANNOT_OPEN_SPLIT)$/;

export function queryFailure({ errorName, message, errorLocation }: QueryError): WarehouseError {
  const text = message ?? errorName;
  if (NOT_FOUND.has(errorName)) return new MissingTableError(text.replace(/^line \d+:\d+: /, ""));
  const kind = KINDS[errorName];
  if (kind) return new WarehouseError(kind, `Trino says: ${text}`);
  // An error with a place in the SQL was found before any row was read. Others may quote a row.
  if (errorLocation) return new WarehouseError("query", text);
  return new WarehouseError(
    TRANSIENT.test(errorName) ? "transient" : "query",
    `The query failed with Trino's error ${errorName}.`,
    text,
  );
}
