import type { ReplayedAlert, ReplayedRun, ReplayReport } from "../../tools/replay/report.ts";
import { oneLine, paint } from "../../lib/terminal.ts";
import { countOf, formatDuration, formatNumber, listOf } from "../../lib/text/format.ts";
import { SECOND } from "../../lib/time/units.ts";
import { timeOf } from "./result-cells.ts";
import { formatTable } from "./table.ts";

function alertRow({ openedAt, resolvedAt, severity, check, message }: ReplayedAlert): string[] {
  const lasted = resolvedAt
    ? formatDuration((Date.parse(resolvedAt) - Date.parse(openedAt)) / SECOND)
    : "still open";
  return [timeOf(openedAt), lasted, severity, check, message];
}

function runText(run: ReplayedRun, { from, to }: ReplayReport): string {
  const { contract, version, server, alerts, checks, notReplayed } = run;
  const period = `from ${timeOf(from)} to ${timeOf(to)}`;
  const counts = checks.map(({ check, alerts: count, pass, fail, skipped, error, message = "" }) => [
    check,
    ...[count, pass, fail, skipped, error].map(formatNumber),
    message,
  ]);
  return [
    `${paint("bold", oneLine(`${contract} ${version} on ${server}`))}: ${countOf(alerts.length, "alert")} ${period}`,
    alerts.length > 0 &&
      formatTable(["opened", "lasted", "severity", "check", "message"], alerts.map(alertRow)),
    formatTable(["check", "alerts", "passed", "failed", "skipped", "errors", ""], counts),
    notReplayed.length > 0 && oneLine(`Not replayed, since no window limits them: ${listOf(notReplayed, 4)}`),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function replayText(report: ReplayReport): string {
  return report.runs.map((run) => runText(run, report)).join("\n\n") || "Nothing was replayed.";
}
