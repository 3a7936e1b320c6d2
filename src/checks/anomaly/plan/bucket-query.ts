import { groupBy } from "../../../lib/collections.ts";
import type { QueryValue } from "../../../warehouses/adapter.ts";
import { type Aggregate, combine, readValue } from "../../aggregates/aggregate.ts";
import { countRows } from "../../aggregates/counts.ts";
import { extremeNumber, extremeText } from "../../aggregates/extremes.ts";
import { PlanError } from "../../plan/plan-error.ts";
import type { Source } from "../../plan/source.ts";
import { type BucketCounts, type CountsByPeriod, type Legend, withoutZeros } from "../model/baseline.ts";
import { type BinScale, finerScale, WIDE_SCALE } from "../model/bins.ts";
import type { Binned, MetricSql, Totals } from "./metric-sql.ts";

/** A row of the result: the key of its period, and then the values for `by` and for `aggregates`. */
export type PeriodRow = readonly QueryValue[];

/** The counts, or else a finer scale to run the query again with. */
type BucketResult =
  | { readonly counts: CountsByPeriod; readonly legend: Legend }
  | { readonly rescale: BinScale };

/** What to select for a metric, and how the result becomes bucket counts. */
export interface BucketQuery {
  readonly by: readonly string[];
  readonly aggregates: readonly string[];
  read(rows: readonly PeriodRow[]): BucketResult;
}

/** One bin of one period. */
interface BinRow<Value> {
  readonly period: string;
  readonly bin: string;
  readonly value: Value;
}

export function readPeriod(key: QueryValue | undefined): string {
  const number = Number(key ?? 0);
  if (Number.isFinite(number)) return String(number);
  throw new PlanError("error", "The warehouse returned a period's key that is not a number.");
}

/** Zeros are left out, and so is a period that has nothing else. */
function sparse(periods: readonly (readonly [period: string, counts: BucketCounts])[]): CountsByPeriod {
  return Object.fromEntries(
    periods
      .map(([period, counts]) => [period, withoutZeros(counts)] as const)
      .filter(([, counts]) => Object.keys(counts).length > 0),
  );
}

function totalsQuery(totals: Totals, legend: Legend): BucketQuery {
  return {
    by: [],
    aggregates: Object.values(totals.selects),
    read: (rows) => ({
      counts: sparse(rows.map(([key, ...values]) => [readPeriod(key), totals.read(values)])),
      legend,
    }),
  };
}

/** NULL is in no bin, and nor is a time at infinity. */
function readBin({ kind }: Binned, bin: QueryValue | undefined): string | undefined {
  if (bin === null || bin === undefined) return undefined;
  if (kind === "categories") return bin;
  return Number.isFinite(Number(bin)) ? String(Number(bin)) : undefined;
}

function histogramQuery<Value extends { readonly count: number }>(
  metric: Binned,
  scale: BinScale,
  aggregate: Aggregate<Value>,
  finish: (counts: CountsByPeriod, bins: readonly BinRow<Value>[]) => BucketResult,
): BucketQuery {
  return {
    by: [metric.bin(scale)],
    aggregates: aggregate.selects,
    read(rows) {
      const bins = rows.flatMap(([key, name, ...values]) => {
        const bin = readBin(metric, name);
        return bin === undefined
          ? []
          : [{ period: readPeriod(key), bin, value: readValue(aggregate, values) }];
      });
      const periods = [...groupBy(bins, ({ period }) => period)].map(
        ([period, own]) =>
          [period, Object.fromEntries(own.map(({ bin, value }) => [bin, value.count]))] as const,
      );
      return finish(sparse(periods), bins);
    },
  };
}

/** A bin has a label for as long as only one category is seen in it. */
function labelsOf(
  bins: readonly BinRow<{ readonly min: string | null; readonly max: string | null }>[],
  stored: Legend["labels"],
): Legend["labels"] {
  const labels = new Map(Object.entries(stored ?? {}));
  for (const [bin, own] of groupBy(bins, (each) => each.bin)) {
    const [label, another] = new Set(own.flatMap(({ value }) => [value.min, value.max]));
    if (typeof label === "string" && another === undefined) labels.set(bin, label);
    else labels.delete(bin);
  }
  return Object.fromEntries(labels);
}

export function bucketQueryOf(
  source: Source,
  metric: MetricSql,
  legend: Legend,
  showsValues: boolean,
): BucketQuery {
  if (metric.kind === "totals") return totalsQuery(metric, legend);
  const scale = legend.scale ?? WIDE_SCALE;
  const count = countRows();
  if (metric.kind === "categories" && showsValues) {
    const [min, max] = [extremeText("min", metric.value), extremeText("max", metric.value)];
    return histogramQuery(metric, scale, combine({ count, min, max }), (counts, bins) => ({
      counts,
      legend: { labels: labelsOf(bins, legend.labels) },
    }));
  }
  if (metric.kind === "numbers" && !legend.scale) {
    const [min, max] = [
      extremeNumber(source, "min", metric.value),
      extremeNumber(source, "max", metric.value),
    ];
    return histogramQuery(metric, scale, combine({ count, min, max }), (counts, bins) => {
      const rescale = finerScale(
        bins.map(({ bin, value }) => ({
          bin: Number(bin),
          count: value.count,
          low: Number(value.min),
          high: Number(value.max),
        })),
      );
      // Until a number is seen, any scale may be the right one.
      return rescale ? { rescale } : { counts, legend: bins.length > 0 ? { scale } : {} };
    });
  }
  return histogramQuery(metric, scale, combine({ count }), (counts) => ({ counts, legend }));
}
