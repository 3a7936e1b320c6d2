import type { Contract } from "../../contract/model.ts";
import { UserError } from "../../lib/errors.ts";
import { NO_OBJECT, parseViolation } from "./conclude.ts";
import { reasonOf } from "./faults.ts";
import { RecordBatch } from "./records/record-batch.ts";
import { type Fields, isObject } from "./records/json.ts";
import { recordChecker } from "./records/record-checker.ts";
import { type BadRow, type BatchReport, letsRowsThrough, type Mode, type Violation } from "./report.ts";
import { batchSummary } from "./summary.ts";
import { type GateChoice, type GateTerms, termsOf } from "./terms.ts";

export interface ValidatorOptions extends GateChoice {
  /** Whether the contract covers a record. Needed where the object has a `filter`, which is SQL. */
  readonly covers?: (record: Fields) => boolean;
}

export interface RecordVerdict {
  /** Whether the record may be written, which under `warn` it always may. */
  readonly accepted: boolean;
  /** Why the record is bad. Warnings, rules with a tolerance and keys are checked on batches only. */
  readonly violations: readonly Violation[];
}

export interface BadRecord<Row> extends BadRow {
  readonly record: Row;
}

export interface ValidatedBatch<Row> {
  readonly report: BatchReport;
  /** What may be written, in its order: nothing where the batch is rejected, and everything under `warn`. */
  readonly accepted: Row[];
  /** Every bad row, in every mode. */
  readonly bad: BadRecord<Row>[];
}

export interface StreamOptions<Row> {
  /** Called for every bad row, in every mode. The stream waits for its promise. */
  readonly onBadRow?: (bad: BadRecord<Row>) => unknown;
  /** Called once the stream has ended or is rejected. */
  readonly onReport?: (report: BatchReport) => unknown;
}

export interface Validator {
  readonly onViolation: Mode;
  validate(record: unknown): RecordVerdict;
  validateAll<Row>(records: Iterable<Row>): ValidatedBatch<Row>;
  /**
   * Gives the rows that may be written, as they come. Throws a `BatchRejectedError` at the first bad row under
   * `reject`, and at the end where the batch fails as a whole, so write them in a transaction.
   */
  validateStream<Row>(
    records: AsyncIterable<Row> | Iterable<Row>,
    options?: StreamOptions<Row>,
  ): AsyncGenerator<Row>;
}

export class BatchRejectedError extends Error {
  override readonly name: string = "BatchRejectedError";
  /** Of the rows that had been read. */
  readonly report: BatchReport;

  constructor(report: BatchReport) {
    const failed = report.results.filter(({ status, severity }) => status === "fail" && severity === "error");
    super([batchSummary(report), ...failed.map((result) => `${reasonOf(result)}.`)].join(" "));
    this.report = report;
  }
}

const GOOD: RecordVerdict = Object.freeze({ accepted: true, violations: Object.freeze([]) });

/** A rule that can't be applied would stop every batch, so it throws now, when the service starts. */
function refuseUnusable({ contract, mode }: GateTerms, { results }: BatchReport): void {
  const broken = results.filter(({ status, severity }) => status === "error" && severity === "error");
  if (broken.length > 0 && mode !== "warn")
    throw new UserError(`The contract ${contract.id} can't be applied: ${broken.map(reasonOf).join("; ")}`);
}

function coverageOf({ object }: GateTerms, { covers }: ValidatorOptions): (record: Fields) => boolean {
  if (covers || object.filter === undefined) return covers ?? (() => true);
  throw new UserError(
    `${object.name} has the filter "${object.filter}", which is SQL. Give the same condition as the option "covers".`,
  );
}

/** Compiles one object's rules. A record is checked as `contractd gate` checks it in a file of JSON. */
export function createValidator(contract: Contract, options: ValidatorOptions = {}): Validator {
  if (!contract?.objects) throw new UserError('Give the "contract" of a file that loadContracts could read.');
  const terms = termsOf(contract, options);
  const { mode } = terms;
  const [checker, covers] = [recordChecker(terms), coverageOf(terms, options)];
  const begin = (): RecordBatch => new RecordBatch(terms, checker, covers);
  refuseUnusable(terms, begin().report());
  const verdictOnBad = (violations: readonly Violation[]): RecordVerdict => ({
    accepted: mode === "warn",
    violations,
  });

  return {
    onViolation: mode,

    validate(record) {
      if (!isObject(record)) return verdictOnBad([parseViolation(terms, NO_OBJECT)]);
      if (!covers(record)) return GOOD;
      const faults = checker.faultsOf(record);
      if (!faults.some(({ rejects }) => rejects)) return GOOD;
      return verdictOnBad(faults.filter(({ rejects }) => rejects).map(({ violation }) => violation));
    },

    validateAll<Row>(records: Iterable<Row>) {
      const [batch, passed, bad] = [begin(), [] as Row[], [] as BadRecord<Row>[]];
      for (const record of records) {
        const violations = batch.add(record);
        if (violations.length > 0) bad.push({ row: batch.rows, record, violations });
        if (violations.length === 0 || mode === "warn") passed.push(record);
      }
      const report = batch.report();
      return { report, accepted: letsRowsThrough(report) ? passed : [], bad };
    },

    async *validateStream(records, { onBadRow, onReport } = {}) {
      const batch = begin();
      for await (const record of records) {
        const violations = batch.add(record);
        if (violations.length > 0) await onBadRow?.({ row: batch.rows, record, violations });
        if (violations.length === 0 || mode === "warn") yield record;
        else if (mode === "reject") break;
      }
      const report = batch.report();
      await onReport?.(report);
      if (!letsRowsThrough(report)) throw new BatchRejectedError(report);
    },
  };
}
