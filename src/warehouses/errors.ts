import { formatDuration, truncate } from "../lib/text/format.ts";
import { MINUTE } from "../lib/time/units.ts";
import type { CommonSettings } from "./common-settings.ts";

export type FailureKind =
  /** No connection, or one that was lost. Retried, and then a system alert for the operators. */
  | "unreachable"
  /** The warehouse asks to try again: a rate limit, a conflict, a lock. Retried. */
  | "transient"
  | "credentials"
  | "permission"
  | "budget"
  | "timeout"
  /** The warehouse refused this SQL, or failed on the data. */
  | "query";

/** A query can raise an error of any length, which would otherwise be stored with each of its results. */
const MAX_MESSAGE_LENGTH = 4000;

/** A failure that an adapter has classified. Its message reaches alerts, so it holds no data and no secret. */
export class WarehouseError extends Error {
  override readonly name: string = "WarehouseError";
  readonly kind: FailureKind;
  /** The engine's own message, where it may contain data. It is treated as a sample. */
  readonly engineText: string | undefined;

  constructor(kind: FailureKind, message: string, engineText?: string) {
    super(truncate(message, MAX_MESSAGE_LENGTH));
    this.kind = kind;
    this.engineText = engineText && truncate(engineText, MAX_MESSAGE_LENGTH);
  }
}

export function timedOut({ name, timeout }: Pick<CommonSettings, "name" | "timeout">): WarehouseError {
  const advice = `Narrow the check with a window, or raise warehouses.${name}.timeout.`;
  return new WarehouseError("timeout", `The query was cancelled after ${formatDuration(timeout)}. ${advice}`);
}

/** Over a budget that all of a warehouse's contracts share, so the operators get one alert for them all. */
export class SharedBudgetError extends WarehouseError {
  constructor(message: string) {
    super("budget", message);
  }
}

/** The query names a table that does not exist, as custom SQL may while that table is rebuilt. */
export class MissingTableError extends WarehouseError {
  constructor(message: string, engineText?: string) {
    super("query", message, engineText);
  }
}

/** To skip an SLA with no column would end the incident of a table that was emptied, or has only grown staler. */
export function noLoadInHistory(table: string): WarehouseError {
  return new WarehouseError(
    "query",
    `The history of ${table} shows no load of its present rows: it has had none, or that has expired. ` +
      "Load it, or give the SLA a column as its `element`.",
  );
}

/** The query ran and was billed, but its result must not be used. */
export class UnusableResultError extends WarehouseError {
  /** Undefined where the warehouse withholds it. */
  readonly bytesScanned: number | undefined;

  constructor(message: string, bytesScanned: number | undefined) {
    super("permission", message);
    this.bytesScanned = bytesScanned;
  }
}

/** A rule that can't be put into this engine's SQL. The message says why, and what to write instead. */
export class UnsupportedError extends Error {
  override readonly name: string = "UnsupportedError";
}

/** How long a lock may keep a check from running before that is reported. */
export const LOCK_GRACE_MS: number = 5 * MINUTE;

/** Another session's lock kept a query from running, or the query was cancelled to let that session have one. */
export class LockError extends WarehouseError {
  /** How long a run that can't be put off keeps trying. */
  readonly retryForMs: number;

  constructor(message: string, retryForMs: number) {
    super("transient", message);
    this.retryForMs = Math.min(retryForMs, LOCK_GRACE_MS);
  }
}
