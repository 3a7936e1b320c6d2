import { countOf, formatNumber } from "../../lib/text/format.ts";
import type { RowsCounted } from "../measurement.ts";
import { rowsOf } from "../plan/source.ts";
import { ALWAYS, anyOf, countWhere, positionsOf } from "../plan/sql.ts";
import { badRowsModel } from "./bad-rows-model.ts";
import { type Part, SAMPLE_ROWS } from "./cell-query.ts";
import type { DiagnosisPlan, SliceFinding } from "./diagnosis-plan.ts";
import type { Totals } from "./search.ts";
import type { BadRowsSubject } from "./subject.ts";

/** Fewer may well share a value by chance, and so are not called scattered where none is named. */
const FEW_BAD_ROWS = 10;
const NEARLY_ALL = 0.9;

/** Diagnoses a count of bad rows. Its totals are the rows, and the bad ones. */
export function badRowsPlan(subject: BadRowsSubject, { count, total }: RowsCounted): DiagnosisPlan {
  const { source, scope, isBad, join, fields } = subject;
  const checkedRows = rowsOf(source, scope);
  const where = (...own: string[]): Part["from"] => {
    return (conditions) => rowsOf(source, [...scope, ...conditions, ...own]);
  };
  // The check doesn't count the first row of each key. It is counted here, since it may be the wrong one.
  const noun = join === "repeats" ? "rows that share a key" : "bad rows";
  const sharedCondition = join === undefined && count <= SAMPLE_ROWS ? isBad : undefined;

  function badPart(peers: readonly DiagnosisPlan[], isSampled: boolean): Part {
    const sampledFrom = isSampled ? String(count) : undefined;
    if (!sharedCondition) return { from: where(isBad), sums: ["COUNT(*)"], timesWhere: ALWAYS, sampledFrom };
    const conditions = peers.flatMap(
      (peer) => (peer.checkedRows === checkedRows && peer.sharedCondition) || [],
    );
    return {
      from: where(anyOf([...new Set(conditions)])),
      sums: [countWhere(source, isBad)],
      timesWhere: isBad,
    };
  }

  return {
    source,
    checkedRows,
    excluded: fields.map(({ path }) => path),
    sharedCondition,
    partsOf(peers, isSampled) {
      const known = peers.find((peer) => peer.checkedRows === checkedRows && peer.rowCount !== undefined);
      const rows = String(known?.rowCount ?? `(SELECT COUNT(*) FROM ${checkedRows})`);
      const all = { from: where(), sums: ["COUNT(*)"], sampledFrom: isSampled ? rows : undefined };
      return [all, badPart(peers, isSampled)];
    },
    rowCount: total,
    modelOf(all) {
      const [, bad = 0] = all;
      return bad > 0 ? badRowsModel(all, join === "repeats" ? Math.min(1, count / bad) : 1) : undefined;
    },
    countsOf: ([rows = 0, bad = 0]) => ({ badRows: bad, rows }),
    describe: (finding) =>
      describeSlices(finding, noun) +
      (join === "repeats" ? " The first row of each key is counted too." : doubtOf(finding)),
    describeScattered(columns, period) {
      if (period)
        return `The ${noun} are from ${period}, and within that time no value of ${columns} sets them apart.`;
      return count < FEW_BAD_ROWS
        ? `The ${noun} are too few to point to a value of ${columns}.`
        : `The ${noun} are scattered: no value of ${columns} sets them apart.`;
    },
    breakdownSql: (columns) =>
      `SELECT ${columns.join(", ")}, COUNT(*) AS bad_rows FROM ${where(isBad)([])}\n` +
      `GROUP BY ${positionsOf(columns)} ORDER BY bad_rows DESC LIMIT 20`,
  };
}

function shareOf([rows = 0, bad = 0]: Totals): string {
  return bad >= rows
    ? `all ${countOf(rows, "such row")}`
    : `${formatNumber(bad)} of ${countOf(rows, "such row")}`;
}

/** Slices that have good rows and also miss bad ones are what a cause in another, correlated column would give. */
function doubtOf({ within: [rows = 0, found = 0], all: [, bad = 0] }: SliceFinding): string {
  return found < NEARLY_ALL * Math.min(rows, bad)
    ? " The fit is loose, so the cause may be something else that is common among those rows."
    : "";
}

function describeSlices({ slices, within, all, first }: SliceFinding, noun: string): string {
  const [found = 0, bad = 0] = [within[1], all[1]];
  const subject =
    found === bad
      ? `All ${formatNumber(bad)} ${noun}`
      : `${formatNumber(found)} of the ${formatNumber(bad)} ${noun}`;
  const since = first === undefined ? "" : `, and the first is from ${first}`;
  const [only, another] = slices;
  if (only && !another) return `${subject} have ${only.name}${since}. That is ${shareOf(only.totals)}.`;
  const each = slices.map(({ name, totals }) => `${name} (${shareOf(totals)})`);
  return `${subject} have ${each.join(", or ")}${since}.`;
}
