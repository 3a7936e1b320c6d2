import type { Method } from "../../checks/result.ts";
import { groupBy } from "../../lib/collections.ts";
import { oneLine, paint, printable } from "../../lib/terminal.ts";
import { formatBytes } from "../../lib/text/byte-size.ts";
import { countOf, listOf } from "../../lib/text/format.ts";
import type { Estimate } from "../../warehouses/adapter.ts";
import type {
  ExplainedCheck,
  ExplainedDiagnosis,
  ExplainedQuery,
  ExplainedRun,
  ExplainReport,
} from "./explain-contracts.ts";
import type { Warning } from "./warnings.ts";

const METHODS_WITHOUT_QUERY: Partial<Record<Method, string>> = {
  catalog: "From the catalog",
  constraint: "By constraints",
  metadata: "From metadata",
};

function block(heading: string, checks: readonly string[], more: readonly string[] = []): string {
  const lines = checks.length > 0 ? [oneLine(listOf(checks, 4)), ...more] : more;
  return [`  ${heading}`, ...lines.map((line) => `    ${line}`)].join("\n");
}

function sizeOf({ bytes, rows, bound }: Estimate = {}): string {
  const sizes = [bytes !== undefined && formatBytes(bytes), rows !== undefined && countOf(rows, "row")];
  const qualifier = bound ? { upper: "at most", lower: "at least" }[bound] : "about";
  return sizes.some(Boolean) ? `${qualifier} ${sizes.filter(Boolean).join(", ")}` : "no estimate";
}

function totalOf(queries: readonly ExplainedQuery[]): Estimate {
  const sum = (measure: "bytes" | "rows"): number | undefined =>
    queries.every(({ estimate }) => estimate?.[measure] !== undefined)
      ? queries.reduce((total, { estimate }) => total + (estimate?.[measure] ?? 0), 0)
      : undefined;
  // A sum of limits is a limit too, if they are all on the same side.
  const [bound, ...others] = new Set(queries.map(({ estimate }) => estimate?.bound));
  return { bytes: sum("bytes"), rows: sum("rows"), bound: others.length === 0 ? bound : undefined };
}

/** The checks that need no query, grouped by their method or by why they can't run. */
function withoutQuery(checks: readonly ExplainedCheck[]): string[] {
  const groups = groupBy(checks, ({ method, status, message }) =>
    method ? METHODS_WITHOUT_QUERY[method] : `Not measured (${status}): ${message}`,
  );
  return [...groups].flatMap(([heading, own]) =>
    heading
      ? block(
          paint("bold", oneLine(heading)),
          own.map(({ check }) => check),
        )
      : [],
  );
}

function queryText(query: ExplainedQuery, number: number, { checks }: ExplainedRun): string {
  const methods = new Set(
    checks.flatMap(({ check, method }) => (query.checks.includes(check) ? (method ?? []) : [])),
  );
  return block(
    paint(
      "bold",
      `Query ${number}${query.server === undefined ? "" : ` on ${oneLine(query.server)}`} (${[...methods].join(", ")}): ${sizeOf(query.estimate)}`,
    ),
    query.checks,
    [
      ...(query.error === undefined ? [] : [paint("red", oneLine(query.error))]),
      ...printable(query.sql)
        .split("\n")
        .map((line) => paint("cyan", line)),
    ],
  );
}

function incrementalText(checks: readonly ExplainedCheck[]): string[] {
  const ids = checks.filter(({ incremental }) => incremental).map(({ check }) => check);
  const heading = "Incremental in the daemon: after a load, only the new rows are measured";
  return ids.length > 0 ? [block(paint("bold", heading), ids)] : [];
}

function maintenanceText({ maintenance }: ExplainedRun): string[] {
  const heading = "Maintenance: the daemon still runs these queries, but sends no alert";
  return maintenance.length > 0 ? [block(paint("bold", heading), [], maintenance.map(oneLine))] : [];
}

function diagnosisText({ object, checks, dimensions }: ExplainedDiagnosis): string {
  const columns = dimensions ? listOf(dimensions) : "its columns of few values";
  const heading = `Diagnosis of ${object} when a check starts to fail: at most two more queries, by ${columns}`;
  return block(paint("bold", oneLine(heading)), checks);
}

function upstreamText({ upstream }: ExplainedRun): string[] {
  const heading = "Upstream: when a check starts to fail, the daemon runs these first to find the cause";
  return upstream.length > 0 ? [block(paint("bold", heading), upstream)] : [];
}

function warningText({ message, checks }: Warning): string {
  return block(`${paint("yellow", "Warning:")} ${oneLine(message)}`, checks);
}

function runText(run: ExplainedRun): string {
  const { contract, version, server, checks, queries, warnings, notes } = run;
  const work = `${countOf(checks.length, "check")}, ${countOf(queries.length, "query", "queries")}`;
  const size = queries.length > 0 ? `, ${sizeOf(totalOf(queries))}` : "";
  return [
    `${paint("bold", oneLine(`${contract} ${version} on ${server}`))}: ${work}${size}`,
    ...withoutQuery(checks),
    ...queries.map((query, index) => queryText(query, index + 1, run)),
    ...incrementalText(checks),
    ...maintenanceText(run),
    ...run.diagnoses.map(diagnosisText),
    ...upstreamText(run),
    ...warnings.map(warningText),
    ...notes.map((note) => block(`${paint("bold", "Note:")} ${oneLine(note.message)}`, note.checks)),
  ].join("\n\n");
}

export function explainText({ runs }: ExplainReport): string {
  return runs.map(runText).join("\n\n") || "Nothing was explained.";
}
