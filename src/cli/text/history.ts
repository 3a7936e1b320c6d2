import { formatNumber } from "../../lib/text/format.ts";
import type { RecordedResult, RecordedRun } from "../../store/history/results.ts";
import { formatCounts, resultCell, statusCell, timeOf } from "./result-cells.ts";
import { formatTable } from "./table.ts";

export function runsText(runs: readonly RecordedRun[]): string {
  if (runs.length === 0) return "No run matches.";
  return formatTable(
    ["STARTED", "STATUS", "CONTRACT", "VERSION", "SERVER", "TRIGGER", "CHECKS"],
    runs.map(({ startedAt, status, contract, version, server, trigger, counts }) => [
      timeOf(startedAt),
      statusCell(status),
      contract,
      version,
      server,
      trigger,
      formatCounts(counts),
    ]),
  );
}

export function resultsText(results: readonly RecordedResult[]): string {
  if (results.length === 0) return "No result matches.";
  return formatTable(
    ["CHECKED", "STATUS", "CONTRACT", "SERVER", "VALUE", "MESSAGE"],
    results.map((result) => [
      timeOf(result.checkedAt),
      resultCell(result),
      result.contract,
      result.server,
      result.value === null ? "" : formatNumber(result.value),
      result.message,
    ]),
  );
}
