import { appendFile, mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf, UserError } from "../../lib/errors.ts";
import type { Connection } from "../../warehouses/duckdb/connection.ts";
import { formatOf } from "../../warehouses/duckdb/files/formats.ts";
import { skippedTitleNote } from "../../warehouses/duckdb/files/reader/csv-header.ts";
import { assumedEncodingNote } from "../../warehouses/duckdb/files/reader/text.ts";
import { WarehouseError } from "../../warehouses/errors.ts";
import { type Batch, type Outputs, type Rejection, withoutInternalColumns } from "./batch/batch.ts";
import { type Input, openBatch } from "./batch/open.ts";
import { Output, STANDARD_STREAM } from "./batch/output.ts";
import { conclude } from "./conclude.ts";
import { reasonOf } from "./faults.ts";
import { type BatchReport, letsRowsThrough } from "./report.ts";
import { rowClassifier } from "./classify-rows.ts";
import { compileExpressions } from "./sql/expressions.ts";
import { planGate } from "./sql/plan.ts";
import { readFindings, checkRows, openEngine } from "./sql/bad-rows.ts";
import { type GateTerms, isExpressionCheck } from "./terms.ts";

export interface GateRequest {
  readonly terms: GateTerms;
  readonly input: Input;
  /** File names. */
  readonly out?: string;
  readonly rejects?: string;
  /** Whether to keep the rows' own fields in a CSV of rejects from starting a spreadsheet formula. */
  readonly escapesFormulas?: boolean;
  readonly signal?: AbortSignal;
}

const FORMAT_NAMES = { csv: "CSV", json: "JSON", parquet: "Parquet" };

async function refuseOverlap({ input, terms }: GateRequest, outputs: readonly Output[]): Promise<void> {
  const sources = [input.name, terms.contract.file].filter((name) => name !== STANDARD_STREAM);
  const taken = await Promise.all(sources.map((name) => realpath(name).catch(() => name)));
  for (const { name, path = name } of outputs) {
    if (taken.includes(path) && path !== "/dev/null")
      throw new UserError(
        `${name} is named twice, so one of the two would be lost. Give each file its own name.`,
      );
    taken.push(path);
  }
}

/** Rows are copied unchanged, so an output must have the format of the batch. */
function refuseConversion({ format }: Batch, outputs: readonly Output[]): void {
  const other = outputs.find(({ name }) => (formatOf(name) ?? format) !== format);
  if (other)
    throw new UserError(
      `It is ${FORMAT_NAMES[format]}, and rows are written as they were read. Give ${other.name} another extension.`,
    );
}

/** Lists the rows to quarantine in the file `rejections`. */
async function checkBatch(
  terms: GateTerms,
  batch: Batch,
  engine: Connection,
  rejections: string,
): Promise<BatchReport> {
  const refused = await compileExpressions(terms, engine, (alone) => planGate(alone, batch));
  const plan = planGate(terms, batch, refused);
  const counts = await checkRows(engine, plan, batch.parts);
  const classify = rowClassifier(terms, plan, counts);
  await writeFile(rejections, "");
  for await (const page of readFindings(engine, counts.rows)) {
    const bad = page.flatMap((findings) => classify(findings) ?? []);
    if (terms.mode !== "quarantine" || bad.length === 0) continue;
    const lines = bad.map(({ row, violations }) =>
      JSON.stringify({ row, reasons: violations.map(reasonOf) } satisfies Rejection),
    );
    await appendFile(rejections, `${lines.join("\n")}\n`);
  }
  return conclude(terms, counts, plan.settled);
}

function sourceName({ name }: Input): string {
  return name === STANDARD_STREAM ? "standard input" : name;
}

function notesOn({ decoding, titleLines, numbers }: Batch, source: string): string[] {
  const encoding = decoding?.encoding.isAssumed
    ? assumedEncodingNote(source, decoding.encoding.name)
    : undefined;
  const title = titleLines ? skippedTitleNote(source, titleLines) : undefined;
  return [encoding, title, numbers?.note].filter((note) => note !== undefined);
}

/** Says which batch it was, and what to do about SQL that DuckDB refuses. */
function explainFailure(error: unknown, { input, terms }: GateRequest, folder: string): unknown {
  const isSystemError = error instanceof Error && "code" in error;
  if (!(error instanceof UserError || error instanceof WarehouseError || isSystemError)) return error;
  const isSqlError =
    error instanceof WarehouseError && /Binder|Parser|Catalog|Conversion/.test(error.message);
  const advice = [
    terms.object.filter !== undefined &&
      " The filter must be SQL for DuckDB, on columns that the contract declares with their types.",
    terms.checks.some(isExpressionCheck) && " An expression must not fail on any row: use TRY_CAST for CAST.",
  ]
    .filter((sentence) => isSqlError && sentence)
    .join("");
  const message = withoutInternalColumns(messageOf(error)).replace(join(folder, "batch.parquet"), "The file");
  return new UserError(
    `Cannot gate ${sourceName(input)}. ${isSystemError ? `It can't be read: ${message}.` : message}${advice}`,
  );
}

/** Checks a batch, and writes its outputs if it lets any row through. They appear whole or not at all. */
export async function gateBatch(request: GateRequest): Promise<BatchReport> {
  const { terms, input, signal } = request;
  const folder = await realpath(await mkdtemp(join(tmpdir(), "contractd-gate-")));
  const prepare = async (name?: string): Promise<Output | undefined> =>
    name === undefined ? undefined : Output.prepare(name, folder);
  let files: Output[] = [];
  let engine: Connection | undefined;
  try {
    const outputs: Outputs = { rejects: await prepare(request.rejects), out: await prepare(request.out) };
    // The good rows come last, since their arrival may start the next job.
    files = [outputs.rejects, outputs.out].filter((file) => file !== undefined);
    await refuseOverlap(request, files);
    try {
      engine = await openEngine(folder, signal);
      const batch = await openBatch(input, terms, engine, folder);
      refuseConversion(batch, files);
      if (request.escapesFormulas && batch.format !== "csv")
        throw new UserError(
          `It is ${FORMAT_NAMES[batch.format]}, and --escape-formulas is for CSV. Leave it out.`,
        );
      const rejections = join(folder, "rejections.jsonl");
      const checked = await checkBatch(terms, batch, engine, rejections);
      const notes = notesOn(batch, sourceName(input));
      const report = notes.length > 0 ? { ...checked, notes } : checked;
      if (files.length === 0 || !letsRowsThrough(report)) return report;
      await batch.write({ ...outputs, escapesFormulas: request.escapesFormulas }, rejections);
      for (const file of files) await file.finish();
      signal?.throwIfAborted();
      for (const file of files) await file.publish();
      return report;
    } catch (error) {
      signal?.throwIfAborted();
      throw explainFailure(error, request, folder);
    }
  } finally {
    engine?.close();
    await Promise.all([...files.map((file) => file.discard()), rm(folder, { recursive: true, force: true })]);
  }
}
