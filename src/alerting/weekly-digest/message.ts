import type { Audience, Fact, Finding, Message } from "../../channels/notification.ts";
import { formatBytes } from "../../lib/text/byte-size.ts";
import {
  countOf,
  formatDuration,
  formatNumber,
  formatPercent,
  listOf,
  truncate,
} from "../../lib/text/format.ts";
import { DAY, type Instant } from "../../lib/time/units.ts";
import type { Attainment } from "../slo/attainment.ts";
import type { ContractReport } from "../slo/report.ts";
import type { ContractWeek, OpenIncident } from "./week.ts";
import { lengthOf, timeOf } from "../messages/phrases.ts";

// Five sections of this many lines fit in one Slack message.
const MAX_LINES = 5;
const MAX_LINE_LENGTH = 160;
// Each waiver is then in two digests before it ends.
const WAIVER_HORIZON_DAYS = 14;

export function weeklyDigestMessage(
  weeks: readonly ContractWeek[],
  audience: Audience,
  now: Instant,
): Message {
  const contracts = countOf(new Set(weeks.map(({ id }) => id)).size, "contract");
  const reports = weeks.flatMap((week) => week.reports);
  return {
    state: "info",
    severity: "warning",
    title: `Weekly digest of ${audience === "operator" ? "all" : "your"} data contracts`,
    summary: `The last seven days of ${contracts}. For the details, run: contractd report`,
    facts: [],
    findings: [
      sloSection(reports),
      incidentSection(weeks, now),
      waiverSection(weeks, now),
      noiseSection(weeks),
      costSection(reports),
    ].filter((each) => each !== undefined),
    mentions: [],
    actionable: false,
  };
}

/** `lines` come worst first. */
function section(title: string, text: string, lines: readonly Fact[]): Finding {
  const shown = lines
    .slice(0, MAX_LINES)
    .map((line) => ({ ...line, text: truncate(line.text, MAX_LINE_LENGTH) }));
  const omitted = lines.length - shown.length;
  return {
    title,
    text,
    facts: omitted > 0 ? [...shown, { label: "Not shown", text: `${formatNumber(omitted)} more` }] : shown,
  };
}

function sloSection(reports: readonly ContractReport[]): Finding {
  const all = reports.flatMap(({ contract, server, plannedSeconds, compliance, availability }) => {
    const about = { contract, server, plannedSeconds };
    return [
      { ...compliance, ...about, what: "compliant" },
      ...(availability.outcome === null ? [] : [{ ...availability, ...about, what: "available" }]),
    ];
  });
  const counts = (["met", "missed", "unknown"] as const).flatMap((outcome) => {
    const count = all.filter((each) => each.outcome === outcome).length;
    return count > 0 ? [`${formatNumber(count)} ${outcome}`] : [];
  });
  const lines = all
    .filter(({ outcome, percent }) => (outcome === null ? percent !== 100 : outcome !== "met"))
    .toSorted(
      (a, b) =>
        Number(b.outcome === "missed") - Number(a.outcome === "missed") ||
        (a.percent ?? 0) - (b.percent ?? 0),
    )
    .map(({ contract, server, what, plannedSeconds, ...attainment }) => {
      const planned =
        plannedSeconds > 0 ? `, apart from ${formatDuration(plannedSeconds)} of planned work` : "";
      return { label: contract, text: `${attainmentText(attainment, what)} on ${server}${planned}` };
    });
  return section("SLOs", counts.length > 0 ? `${listOf(counts)}.` : "No contract sets one.", lines);
}

function attainmentText({ percent, unknownPercent, target }: Attainment, what: string): string {
  if (percent === null) return "not measured";
  const notes = [
    target !== null && `target ${target}%`,
    Boolean(unknownPercent) && `${formatPercent(unknownPercent ?? 0, Math.ceil, 1)} of the time unknown`,
  ].filter(Boolean);
  return `${formatPercent(percent, Math.floor, 2)} ${what}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}`;
}

/** One fault may explain dozens of incidents, so those come after all that need an answer. */
function incidentSection(weeks: readonly ContractWeek[], now: Instant): Finding {
  const isExplained = ({ causedBy }: OpenIncident): boolean => causedBy !== null;
  const open = weeks
    .flatMap(({ id, openIncidents }) => openIncidents.map((incident) => ({ ...incident, contract: id })))
    .toSorted(
      (a, b) =>
        Number(isExplained(a)) - Number(isExplained(b)) ||
        a.severity.localeCompare(b.severity) ||
        a.openedAt - b.openedAt,
    );
  const lines = open.map((incident) => {
    const { contract, id, severity, openedAt, checks } = incident;
    const age = lengthOf(now - openedAt);
    const state = incidentState(incident, now);
    return { label: contract, text: `${severity} ${id}, open for ${age} and ${state}: ${listOf(checks, 3)}` };
  });
  const explained = open.filter(isExplained).length;
  const ofWhich = explained > 0 ? `, of which ${formatNumber(explained)} caused by another` : "";
  const text = open.length > 0 ? `${formatNumber(open.length)} in all${ofWhich}.` : "None.";
  return section("Open incidents", text, lines);
}

function incidentState({ causedBy, acknowledgedBy, silencedUntil }: OpenIncident, now: Instant): string {
  if (causedBy !== null) return `caused by ${causedBy}`;
  if (acknowledgedBy !== null) return `acknowledged by ${acknowledgedBy}`;
  return silencedUntil !== null && silencedUntil > now ? "silenced" : "not acknowledged";
}

function waiverSection(weeks: readonly ContractWeek[], now: Instant): Finding | undefined {
  const lines = weeks
    .flatMap(({ id, waivers }) => waivers.map((waiver) => ({ ...waiver, contract: id })))
    .filter(({ endsAt }) => endsAt > now && endsAt <= now + WAIVER_HORIZON_DAYS * DAY)
    .toSorted((a, b) => a.endsAt - b.endsAt)
    .map(({ contract, check, reason, endsAt }) => ({
      label: contract,
      text: `${check}, until ${timeOf(endsAt)}: ${reason}`,
    }));
  const text = `${countOf(lines.length, "waiver")} will end within ${WAIVER_HORIZON_DAYS} days.`;
  return lines.length > 0 ? section("Waivers that end", text, lines) : undefined;
}

function noiseSection(weeks: readonly ContractWeek[]): Finding | undefined {
  const lines = weeks
    .flatMap(({ id, failures }) => failures.map((each) => ({ ...each, contract: id })))
    .filter(({ count }) => count > 1)
    .toSorted((a, b) => b.count - a.count)
    .map(({ contract, check, count }) => ({ label: contract, text: `${countOf(count, "time")}: ${check}` }));
  const text = `${countOf(lines.length, "check")} started to fail more than once.`;
  return lines.length > 0 ? section("Noisiest checks", text, lines) : undefined;
}

function costSection(reports: readonly ContractReport[]): Finding {
  const total = (key: keyof ContractReport["cost"]): number =>
    reports.reduce((sum, { cost }) => sum + cost[key], 0);
  const lines = reports
    .filter(({ cost }) => cost.runs > 0)
    .toSorted(
      (a, b) => b.cost.bytesScanned - a.cost.bytesScanned || b.cost.querySeconds - a.cost.querySeconds,
    )
    .map(({ contract, server, cost }) => ({ label: contract, text: `${costText(cost)} on ${server}` }));
  const all = {
    runs: total("runs"),
    bytesScanned: total("bytesScanned"),
    querySeconds: total("querySeconds"),
  };
  return section("Cost", `${costText(all)}.`, lines.length > 1 ? lines : []);
}

/** Only some warehouses count bytes. */
function costText({ runs, bytesScanned, querySeconds }: Omit<ContractReport["cost"], "queries">): string {
  const bytes = bytesScanned >= 1 ? [`${formatBytes(bytesScanned)} scanned`] : [];
  return listOf([countOf(runs, "run"), `${formatDuration(querySeconds)} of query time`, ...bytes]);
}
