import { truncate } from "../../lib/text/format.ts";
import { WarehouseError } from "../../warehouses/errors.ts";
import type { Check } from "../check.ts";
import type { Evaluation } from "../result.ts";
import { objectsOf, type SourceFinder } from "../plan/plan.ts";
import type { EvidenceSql } from "../plan/probe.ts";
import { orCheckError } from "./measure.ts";
import type { RunSession } from "./session.ts";
import type { RunRequest } from "./run.ts";
import { mayShow } from "./samples.ts";

/** Adds to a failure the SQL for its rows, and its samples, which are fetched only when it begins. */
export async function withEvidence(
  evaluation: Evaluation,
  check: Check,
  whole: EvidenceSql | undefined,
  { find, request, session }: { find: SourceFinder; request: RunRequest; session: RunSession },
): Promise<Evaluation> {
  const failing = evaluation.segments?.flatMap(({ key, status }) => (status === "fail" ? [key] : [])) ?? [];
  // An engine may have no literal for a key, and the SQL then covers every segment.
  const narrowed = failing.length > 0 ? orCheckError(() => whole?.inSegments?.(failing)) : undefined;
  const evidence = !narrowed || narrowed instanceof Error ? whole : narrowed;
  if (evaluation.status !== "fail" || !evidence)
    return { ...evaluation, state: { ...evaluation.state, samples: undefined } };
  const samples =
    evidence.samples && mayShow(request.samples, evidence.samples.of)
      ? (request.checkStates?.get(check.id)?.samples ?? (await fetchSamples(evidence.samples.sql, session)))
      : undefined;
  const sources = [...new Set(objectsOf(check))].map(find);
  const setup = sources.flatMap((source) =>
    "table" in source ? (source.table.setupSql?.replace(/;\s*$/, "") ?? []) : [],
  );
  return {
    ...evaluation,
    failingRowsSql: [...setup, evidence.rowsSql].join(";\n"),
    samples,
    state: { ...evaluation.state, samples },
  };
}

async function fetchSamples(sql: string, session: RunSession): Promise<string[] | undefined> {
  const result = await session.query(sql);
  // The check fails with or without samples.
  if (result instanceof WarehouseError) return undefined;
  return result.rows.map((row) => row.map((value) => truncate(value ?? "NULL", 100)).join(", "));
}
