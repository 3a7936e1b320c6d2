import { once } from "node:events";
import { isSameTarget, type Target } from "../../alerting/incidents/incident.ts";
import type { Check } from "../../checks/check.ts";
import { ruleTypeOf } from "../../checks/rules/registry.ts";
import type { Lineage } from "../../contract/lineage.ts";
import { type Instant, MINUTE, SECOND } from "../../lib/time/units.ts";
import { targetKeyOf } from "../../store/catalog/keys.ts";
import { findTargets, type StoredTarget } from "../../store/catalog/targets.ts";
import { hasRunSince, listTargetResults } from "../../store/history/latest.ts";
import type { Monitored } from "../contract-sync/monitored.ts";
import type { RunTask } from "./run-target.ts";
import type { Runner } from "./runner.ts";
import { checksDue } from "./timetable.ts";

/** How long an alert waits for one table upstream, and for all of them. */
const LIMITS = { each: 20 * SECOND, all: 45 * SECOND };

/** The runs in progress, by target. Many tables that fail at once share one run of their source. */
const RUNNING = new WeakMap<Runner, Map<string, Promise<void>>>();

export interface UpstreamRequest {
  readonly targets: readonly Target[];
  readonly lineage: Lineage;
  /** The run that has found a new failure. */
  readonly task: RunTask;
  /** When that run ended, so the fault is no later. */
  readonly failedAt: Date;
}

/**
 * Runs and records what a failing target is built on, the sources first, so that the root's incident exists before
 * anyone is notified. A run that fails or takes too long is dropped, and then explains nothing.
 */
export async function measureUpstream(
  runner: Runner,
  request: UpstreamRequest,
  run: (task: RunTask) => Promise<unknown>,
  limits: { readonly each: number; readonly all: number } = LIMITS,
): Promise<void> {
  const { targets, lineage, task } = request;
  const wanted = targets.filter((target) => !task.covered?.some((other) => isSameTarget(other, target)));
  const covered = [...(task.covered ?? []), task.target, ...wanted];
  const running = RUNNING.get(runner) ?? new Map<string, Promise<void>>();
  RUNNING.set(runner, running);
  const deadline = performance.now() + limits.all;

  async function measureOne(target: StoredTarget): Promise<void> {
    const limit = Math.ceil(Math.min(limits.each, deadline - performance.now()));
    if (limit <= 0 || task.signal?.aborted) return;
    const selectChecks = await loadSelector(runner, target, await findCutoff(runner, target, request));
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(new Error("It took too long")), limit);
    const signal = task.signal ? AbortSignal.any([task.signal, timeout.signal]) : timeout.signal;
    const trigger = task.trigger === "once" ? "once" : "upstream";
    try {
      // A driver that hangs may not even answer to its signal.
      await Promise.race([
        run({
          target,
          trigger,
          scheduledFor: runner.now(),
          selectChecks,
          signal,
          covered,
          upstreamSince: task.upstreamSince,
        }),
        once(signal, "abort").then(() => signal.throwIfAborted()),
      ]);
    } catch (error) {
      const fields = { contract: target.contractId, server: target.server, error };
      runner.logger.warn(
        fields,
        `It could not be measured as a possible cause for ${task.target.contractId}`,
      );
    } finally {
      clearTimeout(timer);
    }
  }

  async function work(queue: StoredTarget[]): Promise<void> {
    for (let target = queue.shift(); target; target = queue.shift()) {
      const key = targetKeyOf(target);
      const shared = running.get(key) ?? measureOne(target).finally(() => running.delete(key));
      running.set(key, shared);
      await shared;
    }
  }

  for (const wave of upstreamFirst(await findTargets(runner.db, wanted), lineage)) {
    const warehouses = [...runner.config.warehouses.keys()];
    // One at a time on each warehouse. On the failing run's own, that takes the place in `concurrency` that it holds.
    await Promise.all(warehouses.map((name) => work(wave.filter(({ warehouse }) => warehouse === name))));
  }
  task.signal?.throwIfAborted();
}

/**
 * The time from which a target's results count as just measured. One from before the failure may be from before the
 * fault. But the failures of one slot share one run as a possible cause, so that many of them cost no more than one.
 */
async function findCutoff(
  { db }: Runner,
  target: StoredTarget,
  { task, failedAt }: UpstreamRequest,
): Promise<Instant> {
  if (task.upstreamSince) return task.upstreamSince.getTime();
  const slot = Math.max(task.scheduledFor.getTime(), failedAt.getTime() - MINUTE);
  return (await hasRunSince(db, target, "upstream", new Date(slot))) ? slot : failedAt.getTime();
}

/** All that a schedule would run today, so that the root's first alert is whole. Nothing where that has just been done. */
async function loadSelector(
  { db, config }: Runner,
  target: StoredTarget,
  since: Instant,
): Promise<RunTask["selectChecks"]> {
  const results = await listTargetResults(db, target);
  const checkedAt = new Map(results.map((result) => [result.check, Date.parse(result.checkedAt)]));
  const pause = (config.warehouses.get(target.warehouse)?.budget?.shortestInterval ?? 0) * SECOND;
  return ({ contract, checks }: Monitored, now: Date): readonly Check[] | undefined => {
    // A rule with a schedule of its own may be costly, so it runs only where it can explain something.
    const rules = checks.flatMap(({ schedule, rule }) =>
      schedule && ruleTypeOf(rule).explains ? schedule : [],
    );
    const due = checksDue(contract, checks, { contract: true, rules }, now);
    const recent = Math.min(since, now.getTime() - pause);
    return due.some(({ id }) => (checkedAt.get(id) ?? -Infinity) < recent) ? due : undefined;
  };
}

/** Waves in which each contract comes after those it is built on. A cycle is one wave, before what is built on it. */
export function upstreamFirst<Item extends { readonly contractId: string }>(
  items: readonly Item[],
  lineage: Lineage,
): Item[][] {
  const waves: Item[][] = [];
  for (let rest = [...items]; rest.length > 0;) {
    const pending = new Set(rest.map(({ contractId }) => contractId));
    const sourcesOf = (id: string): string[] =>
      lineage
        .edgesInto(id)
        .flatMap(({ upstream }) => (upstream !== id && pending.has(upstream) ? upstream : []));
    const isInFirstCycle = (id: string): boolean => {
      const downstream = new Set(lineage.downstreamOf(id));
      return lineage.upstreamOf(id).every((other) => !pending.has(other) || downstream.has(other));
    };
    const free = rest.filter(({ contractId }) => sourcesOf(contractId).length === 0);
    const wave = new Set(
      free.length > 0 ? free : rest.filter(({ contractId }) => isInFirstCycle(contractId)),
    );
    waves.push([...wave]);
    rest = rest.filter((item) => !wave.has(item));
  }
  return waves;
}
