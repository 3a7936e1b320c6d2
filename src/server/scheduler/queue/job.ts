import type { JobInsert } from "pg-boss";
import type { TargetKey } from "../../../store/catalog/keys.ts";
import { digestOf } from "../../../lib/hash.ts";
import type { DueSchedules } from "../timetable.ts";

/**
 * A queued run, stored as the job's JSON payload. It names no version: it runs the one that is current when it starts.
 */
export type RunJob = TargetKey & { readonly warehouse: string; readonly scheduledFor: string } & (
    | { readonly trigger: "schedule" | "change" | "load"; readonly schedules: DueSchedules }
    | { readonly trigger: "recheck" }
    | { readonly trigger: "request"; readonly oldestRequest: string }
  );

// A deadline must be evaluated within a minute however long the queue is, and a pipeline waits for its request.
// Loads get no priority, so that however many there are, the schedules still run.
const PRIORITIES = { recheck: 2, request: 1, schedule: 0, change: 0, load: 0 };

export function singletonKeyOf(job: RunJob): string {
  const { contractId, major, server } = job;
  const isScheduled = job.trigger === "schedule" || job.trigger === "change";
  return digestOf(contractId, major, server, isScheduled ? job.schedules : job.trigger);
}

export function groupIdOf({ contractId, major, server }: TargetKey): string {
  return digestOf(contractId, major, server);
}

export function insertOf(job: RunJob): JobInsert<RunJob> {
  const singletonKey = singletonKeyOf(job);
  return {
    // Every replica computes the same id for a slot, so only the first to send it adds a job.
    id: digestOf(singletonKey, job.trigger === "request" ? job.oldestRequest : job.scheduledFor),
    // At most one job waits for each key, so a contract that is slower than its schedule doesn't pile up.
    singletonKey,
    // One job of a group runs at most, so a contract's runs never overlap.
    group: { id: groupIdOf(job) },
    priority: PRIORITIES[job.trigger],
    data: job,
  };
}
