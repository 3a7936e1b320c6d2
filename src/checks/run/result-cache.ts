import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../../lib/collections.ts";
import { shortDigest } from "../../lib/hash.ts";
import { HOUR } from "../../lib/time/units.ts";
import type { Check } from "../check.ts";
import { hasDeterministicFilter } from "../plan/deterministic-filter.ts";
import { objectsOf, type SourceFinder } from "../plan/plan.ts";
import type { MetricQuery, Probe } from "../plan/probe.ts";
import type { CachedResult, Status, TableSnapshot } from "../result.ts";
import { deadlines } from "../rules/deadline.ts";
import { ruleTypeOf, scopeOf } from "../rules/registry.ts";
import { evaluateOutcome } from "./evaluations.ts";
import type { FingerprintingSession } from "./fingerprints.ts";
import { type FullScan, measureInFull } from "./full-scans.ts";
import { type EarlierValue, measureIncrements } from "./increments.ts";
import { type CheckQuery, type Measured, orCheckError, type QueryCache, type QueryReply } from "./measure.ts";
import type { RunRequest } from "./run.ts";
import { mayShowAggregates } from "./samples.ts";
import type { RunSession } from "./session.ts";
import { isSameVersion, snapshotOf, type VersionedTable } from "./snapshots.ts";

// Just under a day, so that a daily run that starts a little earlier than yesterday's still scans.
const MAX_AGE_MS = 23.5 * HOUR;

function keyOf(query: MetricQuery): string {
  return shortDigest("select" in query ? { select: query.select, from: query.from } : query);
}

function isReusable(query: MetricQuery): boolean {
  return "by" in query ? query.isReusable : "select" in query && query.isReusable !== false;
}

/** By object, for those whose results may be cached. */
export async function readVersions(
  checks: readonly Check[],
  find: SourceFinder,
  session: RunSession,
  sendsQuery: (check: Check) => boolean = () => true,
): Promise<Map<string, Omit<VersionedTable, "definition">>> {
  const versions = new Map<string, Omit<VersionedTable, "definition">>();
  const measured = checks.filter(
    ({ rule }) => rule.kind !== "exists" && !ruleTypeOf(rule).readsUnknownTables,
  );
  for (const object of new Set(measured.flatMap(objectsOf))) {
    if (!measured.some((check) => objectsOf(check).includes(object) && sendsQuery(check))) continue;
    const source = orCheckError(() => find(object));
    if (!("table" in source) || orCheckError(() => hasDeterministicFilter(source)) !== true) continue;
    const version = await session.versionOf(source.table);
    if (version && "token" in version) versions.set(object, { ...version, table: source.table });
  }
  return versions;
}

/**
 * Caches query results between runs, by their SQL. A window that has moved changes the SQL, as does anything
 * else that depends on the current time, so those need no special case. Where a table has changed, and its version
 * says in which parts or rows, only those are measured.
 */
export class ResultCache implements QueryCache {
  readonly #request: RunRequest;
  readonly #session: FingerprintingSession;
  readonly #versions: Map<string, VersionedTable>;
  readonly #contract: string;
  readonly #bases = new Map<Check, string | undefined>();

  private constructor(
    request: RunRequest,
    session: FingerprintingSession,
    versions: ReadonlyMap<string, Omit<VersionedTable, "definition">>,
  ) {
    this.#request = request;
    this.#session = session;
    this.#contract = versions.size > 0 ? shortDigest([request.contract, request.server]) : "";
    this.#versions = new Map(
      [...versions].map(([object, version]) => [
        object,
        {
          ...version,
          definition: shortDigest([this.#contract, (version.parts ?? version.partsQuery)?.definition]),
        },
      ]),
    );
  }

  /**
   * Versions are read before the rows, so that a change during the scan invalidates what the scan found. None is
   * read for checks that send no query, since that may start a warehouse.
   */
  static async prepare(
    request: RunRequest,
    find: SourceFinder,
    session: FingerprintingSession,
    probeOf: (check: Check) => Probe,
  ): Promise<ResultCache> {
    const sendsQuery = (check: Check): boolean =>
      orCheckError(() => probeOf(check).queries.length > 0) === true;
    const versions = await readVersions(request.checkStates ? request.checks : [], find, session, sendsQuery);
    const cache = new ResultCache(request, session, versions);
    await cache.#listParts();
    return cache;
  }

  /** Not for a table that is unchanged, or that a window already keeps from being read as a whole. */
  async #listParts(): Promise<void> {
    const { checks, contract } = this.#request;
    for (const [object, version] of this.#versions) {
      if (!version.partsQuery || contract.objects.some(({ name, window }) => name === object && window))
        continue;
      const own = checks.filter((check) => check.object === object && this.#basisOf(check) !== undefined);
      const hasRowChecks = own.some(({ rule }) => scopeOf(rule) !== "schema");
      if (!hasRowChecks || own.some((check) => this.#candidateFor(check)?.basis === this.#basisOf(check)))
        continue;
      const result = await this.#session.query(version.partsQuery.sql);
      if ("rows" in result)
        this.#versions.set(object, { ...version, parts: version.partsQuery.read(result.rows) });
    }
  }

  /** The cheapest evidence comes first: the catalog, then what was written since, and last all the rows. */
  async resolve(wanted: readonly CheckQuery[]): Promise<Map<MetricQuery, QueryReply>> {
    const replies = new Map<MetricQuery, QueryReply>();
    const outdated: EarlierValue[] = [];
    for (const { check, probe, query } of wanted) {
      const cached = isReusable(query) ? this.#candidateFor(check) : undefined;
      const value = cached?.answers[keyOf(query)];
      if (!cached || value === undefined) continue;
      const { snapshots = [], partAnswers } = cached;
      const byPart = partAnswers?.[keyOf(query)];
      const versions = this.#tablesOf(check);
      const tables = versions.flatMap((version, at) =>
        snapshots[at] ? [{ version, before: snapshots[at] }] : [],
      );
      const isCurrent = versions.every(
        (version, at) => !version.rows || isSameVersion(version, snapshots[at]),
      );
      if (isCurrent && cached.basis === this.#basisOf(check))
        replies.set(query, { outcome: value, origin: "reused", byPart, snapshots: cached.snapshots });
      else if (tables.length === versions.length && (probe.method !== "metadata" || versions[0]?.rows))
        outdated.push({ query, value, byPart, tables });
    }
    for (const sharing of groupBy(outdated, ({ tables }) => tables[0]?.version).values())
      for (const [query, reply] of await measureIncrements(sharing, this.#session)) replies.set(query, reply);
    const scans = wanted.filter(({ query }) => !replies.has(query)).map((each) => this.#fullScanOf(each));
    return new Map([...replies, ...(await measureInFull(scans, this.#session))]);
  }

  /** Whether it uses a cached value of a table whose version may lag behind a load. */
  isUnconfirmed(check: Check, { queried }: Measured): boolean {
    return this.#mayLag(check) && queried.some(({ origin }) => origin !== "measured");
  }

  /** A cached result is measured again before it may fail a check. */
  async needsConfirming(check: Check, measured: Measured): Promise<boolean> {
    return (
      this.isUnconfirmed(check, measured) &&
      this.#candidateFor(check)?.status !== "fail" &&
      (await evaluateOutcome(check, measured, this.#request)).status === "fail"
    );
  }

  /** What to cache for the check's next run. */
  entryFor(check: Check, { queried }: Measured, status: Status): CachedResult | undefined {
    const basis = this.#basisOf(check);
    if (basis === undefined || queried.length === 0 || queried.some(({ query }) => !isReusable(query)))
      return undefined;
    const cachedBefore = queried.some(({ origin }) => origin !== "measured")
      ? this.#candidateFor(check)
      : undefined;
    const partAnswers = queried.flatMap(({ query, byPart }) =>
      byPart ? [[keyOf(query), byPart] as const] : [],
    );
    const tables = this.#tablesOf(check);
    // Where its queries saw different rows, only the version from before all of them holds for each.
    const snapshots = tables.map((table, at): TableSnapshot => {
      const [first, ...others] = queried.map((each) => each.snapshots?.[at]);
      return first && others.every((other) => isDeepStrictEqual(other, first)) ? first : snapshotOf(table);
    });
    return {
      basis,
      measuredAt: cachedBefore?.measuredAt ?? this.#request.now.toISOString(),
      status,
      answers: Object.fromEntries(queried.map(({ query, value }) => [keyOf(query), value])),
      ...(partAnswers.length > 0 && { partAnswers: Object.fromEntries(partAnswers) }),
      ...(tables.some(({ rows, parts, partsQuery }) => rows ?? parts ?? partsQuery) && { snapshots }),
    };
  }

  #fullScanOf({ check, probe, query }: CheckQuery): FullScan {
    const { samples, contract } = this.#request;
    // A maximum may be of the window's column, whatever property the check is on.
    const window = contract.objects.find(({ name }) => name === check.object)?.window;
    const mayStoreValues = [check, { ...check, property: window?.column }].every((each) =>
      mayShowAggregates(samples, each),
    );
    return {
      query,
      tables: this.#tablesOf(check),
      mayBeReused: this.#mayBeReused(check, query),
      readsRows: probe.method === "scan",
      mayKeepParts: mayStoreValues || !("select" in query && query.incremental?.isRowValue),
    };
  }

  /** SQL that has changed since the last run, as a sliding window's does, is likely to change again. */
  #mayBeReused(check: Check, query: MetricQuery): boolean {
    const basis = this.#basisOf(check);
    if (basis === undefined || !isReusable(query)) return false;
    const last = this.#request.checkStates?.get(check.id)?.reusable;
    const isComparable =
      last?.basis === basis ||
      this.#tablesOf(check).every(({ definition }, at) => definition === last?.snapshots?.[at]?.definition);
    return !last || !isComparable || keyOf(query) in last.answers;
  }

  /** All of the check's tables, or none if one has no version. */
  #tablesOf(check: Check): VersionedTable[] {
    const tables = objectsOf(check).map((object) => this.#versions.get(object));
    return !ruleTypeOf(check.rule).readsUnknownTables && tables.every((table) => table !== undefined)
      ? tables
      : [];
  }

  #basisOf(check: Check): string | undefined {
    if (!this.#bases.has(check)) this.#bases.set(check, this.#computeBasis(check));
    return this.#bases.get(check);
  }

  #computeBasis(check: Check): string | undefined {
    const tokens = objectsOf(check).map((object) => {
      const version = this.#versions.get(object);
      return version?.rows?.definition ?? version?.token;
    });
    return ruleTypeOf(check.rule).readsUnknownTables || tokens.includes(undefined)
      ? undefined
      : shortDigest([this.#contract, tokens]);
  }

  #mayLag(check: Check): boolean {
    return objectsOf(check).some((object) => {
      const version = this.#versions.get(object);
      return version?.mayLag && !version.rows;
    });
  }

  /** The check's cached result, if nothing rules it out. Its tables may have changed since. */
  #candidateFor(check: Check): CachedResult | undefined {
    const { checkStates, reuseIfUnchanged, now } = this.#request;
    const cached = checkStates?.get(check.id)?.reusable;
    if (!cached || !reuseIfUnchanged) return undefined;
    const acceptsLag =
      reuseIfUnchanged === "likely" ||
      (reuseIfUnchanged === "afterChange" && cached.basis !== this.#basisOf(check));
    if (this.#mayLag(check) && !acceptsLag) return undefined;
    const age = now.getTime() - Date.parse(cached.measuredAt);
    if (age < 0 || age >= MAX_AGE_MS || this.#basisOf(check) === undefined) return undefined;
    return this.#hasFallenDueSince(check, cached) ? undefined : cached;
  }

  #hasFallenDueSince({ rule }: Check, { measuredAt }: CachedResult): boolean {
    if (rule.kind !== "deadline") return false;
    const { contract, now } = this.#request;
    const [last] = deadlines(rule, contract.settings.calendar, now, -1);
    return last !== undefined && last.dueAt.toMillis() > Date.parse(measuredAt);
  }
}
