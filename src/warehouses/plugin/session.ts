import { formatDuration } from "../../lib/text/format.ts";
import { SECOND } from "../../lib/time/units.ts";
import type { Session, SessionContext, Warehouse } from "../adapter.ts";
import type { Redact } from "../engine.ts";
import { WarehouseError } from "../errors.ts";
import { classifyFailure, type Stage } from "./failures.ts";
import { shapeProblem } from "./shapes.ts";

export interface Guard {
  /** Seconds. */
  readonly timeout: number;
  readonly redact: Redact;
}

/** Time for the plug-in's own timeout to cancel the query and report it. */
const GRACE_SECONDS = 5;

/** A plug-in that never answers must not hold its contract's runs for ever. */
export async function withinDeadline<T>(work: () => Promise<T>, timeout: number): Promise<T> {
  const timedOut = new WarehouseError(
    "timeout",
    `The plug-in gave no answer within ${formatDuration(timeout)}`,
  );
  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise<never>((_, reject) => {
    timer = setTimeout(reject, (timeout + GRACE_SECONDS) * SECOND, timedOut);
  });
  try {
    return await Promise.race([work(), deadline]);
  } finally {
    clearTimeout(timer);
  }
}

export function checked<T>(type: Parameters<typeof shapeProblem>[0], value: T): T {
  const problem = shapeProblem(type, value);
  if (problem === undefined) return value;
  throw new WarehouseError("query", `The plug-in's answer doesn't fit the adapter types. ${problem}`);
}

export async function guardedCall<T>(
  work: () => Promise<T>,
  { timeout, redact }: Guard,
  stage: Stage = "querying",
): Promise<T> {
  try {
    return await withinDeadline(work, timeout);
  } catch (error) {
    throw classifyFailure(error, stage, redact);
  }
}

/** Opens a session whose results are checked, and whose failures are classified and redacted. */
export async function openGuarded(
  warehouse: Warehouse,
  context: SessionContext,
  guard: Guard,
): Promise<Session> {
  const call = <T>(work: () => Promise<T>, stage?: Stage): Promise<T> => guardedCall(work, guard, stage);
  const session = checked("Session", await call(() => warehouse.open(context), "connecting"));
  const lastChangedAt = session.lastChangedAt?.bind(session);
  const replicaLag = session.replicaLag?.bind(session);
  const versionOf = session.versionOf?.bind(session);
  const estimate = session.estimate?.bind(session);
  const { inventory } = session;
  return {
    inventory: inventory && {
      listTables: async () => checked("TableNames", await call(() => inventory.listTables())),
      declarationsOf: async (table) =>
        checked("Declarations", await call(() => inventory.declarationsOf(table))),
      serverEntry: async () => checked("ServerEntry", await call(() => inventory.serverEntry())),
    },
    async describe(request) {
      const found = await call(() => session.describe(request));
      return checked("missing" in Object(found) ? "MissingTable" : "Table", found);
    },
    query: async (sql) => checked("QueryResult", await call(() => session.query(sql))),
    lastChangedAt: lastChangedAt && ((table) => call(() => lastChangedAt(table))),
    versionOf: versionOf && (async (table) => checked("TableVersion", await call(() => versionOf(table)))),
    estimate: estimate && (async (sql) => checked("Estimate", await call(() => estimate(sql)))),
    replicaLag: replicaLag && (() => call(replicaLag)),
    close: () => call(() => session.close()),
  };
}
