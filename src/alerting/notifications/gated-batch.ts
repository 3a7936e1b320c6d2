import { mentionsAmong } from "../../channels/contact.ts";
import type { Message, Notification } from "../../channels/notification.ts";
import type { CheckResult } from "../../tools/check/report.ts";
import type { Contract } from "../../contract/model.ts";
import { ownersOf } from "../../contract/owners.ts";
import { type Channels, ownerRoute } from "./routing.ts";
import { findingsOf } from "../../tools/check/report/findings.ts";
import { countOf, formatNumber, listOf } from "../../lib/text/format.ts";
import { type BatchReport, letsRowsThrough } from "../../tools/gate/report.ts";
import { batchSummary } from "../../tools/gate/summary.ts";
import { factsOf } from "../messages/phrases.ts";
import { digestOf } from "../../lib/hash.ts";

/** The prefix of the threads about batches. */
export const BATCH_THREADS = "batch:";

export interface GatedBatch {
  readonly contract: Contract;
  /** The file's name. */
  readonly source: string;
  readonly report: BatchReport;
}

function isUnsuccessful({ status }: CheckResult): boolean {
  return status === "fail" || status === "error";
}

function hasErrorSeverity({ results }: BatchReport): boolean {
  return results.some((result) => isUnsuccessful(result) && result.severity === "error");
}

/** The batch's outcome, as one more result for the history. Its value is the number of rejected rows. */
export function outcomeResult({ source, report }: GatedBatch): CheckResult {
  const { object, outcome, rejected } = report;
  const status = outcome === "accepted" ? "pass" : outcome === "error" ? "error" : "fail";
  const about = {
    check: `${object}.batch`,
    object,
    property: null,
    metric: "batch",
    severity: "error",
  } as const;
  return {
    ...about,
    status,
    value: rejected,
    expected: "none",
    message: `${source}: ${batchSummary(report)}`,
  };
}

function titleOf({ contract, report }: GatedBatch): string {
  const batch = `batch for ${report.object} of ${contract.name ?? contract.id}`;
  if (report.outcome === "quarantined")
    return `${countOf(report.rejected, "row")} quarantined from a ${batch}`;
  if (report.outcome === "accepted") return `A ${batch} was let through with violations`;
  return `A ${batch} was ${report.outcome === "error" ? "held back" : "rejected"}`;
}

function batchMessage(batch: GatedBatch, now: Date): Message {
  const { contract, source, report } = batch;
  const owners = ownersOf(contract, now);
  const facts = factsOf({
    Contract: `${contract.id} ${contract.version}`,
    Batch: source,
    "First bad rows": listOf(report.firstBadRows.map(({ row }) => formatNumber(row))),
    Owner: listOf(owners),
  });
  return {
    // Nothing will ever resolve it, so it must not page anyone.
    state: "info",
    severity: hasErrorSeverity(report) ? "error" : "warning",
    title: titleOf(batch),
    summary: `${batchSummary(report)}${letsRowsThrough(report) ? "" : " Nothing was written."}`,
    facts,
    findings: findingsOf({ results: report.results.filter(isUnsuccessful) }).map(({ title, result }) => ({
      title,
      text: result.message,
      facts: [],
    })),
    mentions: hasErrorSeverity(report) ? mentionsAmong(owners) : [],
    actionable: false,
  };
}

/** The owner's notifications about a batch. The same file with the same findings has the same thread. */
export function batchNotifications(batch: GatedBatch, channels: Channels, now: Date): Notification[] {
  const { contract, source, report } = batch;
  if (contract.settings.alerts === "shadow" || !report.results.some(isUnsuccessful)) return [];
  const findings = [report.firstBadRows.map(({ row }) => row), report.results.map(({ message }) => message)];
  const thread =
    BATCH_THREADS + digestOf(contract.id, contract.version, report.object, source, report.outcome, findings);
  const { audience, recipients } = ownerRoute(contract, channels, now);
  const message = batchMessage(batch, now);
  return recipients.map((recipient) => ({
    thread,
    incidentId: null,
    audience,
    recipient,
    reason: "batch",
    message,
  }));
}
