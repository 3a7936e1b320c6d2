import { ownerRoute } from "../../alerting/notifications/routing.ts";
import { decideWeeklyDigests, digestDueAt } from "../../alerting/weekly-digest/decide.ts";
import type { ContractWeek } from "../../alerting/weekly-digest/week.ts";
import { contractWaivers } from "../../checks/waivers.ts";
import { batchesOf, groupBy } from "../../lib/collections.ts";
import { DAY, MINUTE } from "../../lib/time/units.ts";
import { listContractTexts, parseReadable } from "../../store/catalog/contracts.ts";
import { keyOf } from "../../store/catalog/keys.ts";
import { enqueue } from "../../store/outbox/enqueue.ts";
import { readReport } from "../../store/slo/read-report.ts";
import {
  claimDigest,
  countCheckFailures,
  isDigestEnqueued,
  listOpenIncidents,
} from "../../store/weekly-digests.ts";
import { type BackgroundTask, backgroundTask } from "../background-task.ts";
import type { DaemonContext } from "../context.ts";

const DAYS = 7;
// Parsing blocks the process, so runs and probes get their turn between batches.
const BATCH = 100;

async function loadWeeks(
  { db, config }: DaemonContext,
  now: Date,
  stop?: AbortSignal,
): Promise<ContractWeek[]> {
  // The SLO is kept by day. Ending with yesterday puts each day in exactly one digest.
  const report = await readReport(db, { days: DAYS, now: now.getTime() - DAY }, {});
  const reports = groupBy(report.contracts, ({ contract }) => contract);
  const incidents = groupBy(await listOpenIncidents(db), keyOf);
  const failures = groupBy(await countCheckFailures(db, new Date(now.getTime() - DAYS * DAY)), keyOf);
  const weeks: ContractWeek[] = [];
  for (const ids of batchesOf([...reports.keys()], BATCH)) {
    stop?.throwIfAborted();
    for (const contract of parseReadable(await listContractTexts(db, ids))) {
      const { id, major, version, settings } = contract;
      const key = keyOf({ contractId: id, major });
      weeks.push({
        id,
        route: settings.alerts === "shadow" ? undefined : ownerRoute(contract, config, now),
        reports: reports.get(id)?.filter((each) => each.version === version) ?? [],
        openIncidents: incidents.get(key) ?? [],
        failures: failures.get(key) ?? [],
        waivers: contractWaivers(contract).map(({ check, reason, endsAt }) => ({
          check,
          reason,
          endsAt: endsAt.getTime(),
        })),
      });
    }
  }
  return weeks;
}

/** Puts the week's digests in the outbox if they are due and no replica has done so. Returns how many. */
export async function enqueueWeeklyDigests(context: DaemonContext, stop?: AbortSignal): Promise<number> {
  const { db, config } = context;
  const now = context.now();
  const dueAt = config.weeklyDigest && digestDueAt(config.weeklyDigest, now);
  if (!dueAt || (await isDigestEnqueued(db, dueAt))) return 0;
  const notifications = decideWeeklyDigests(await loadWeeks(context, now, stop), config, { dueAt, now });
  return db.transaction(async (trx) => {
    if (!(await claimDigest(trx, dueAt))) return 0;
    await enqueue(trx, notifications, now);
    return notifications.length;
  });
}

export function startWeeklyDigests(context: DaemonContext, deliver: () => void): BackgroundTask {
  const options = { name: "Writing the weekly digests", logger: context.logger, pause: () => MINUTE };
  return backgroundTask(options, async (stop) => {
    if ((await enqueueWeeklyDigests(context, stop)) > 0) deliver();
  });
}
