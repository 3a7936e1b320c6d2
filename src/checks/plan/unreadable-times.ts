import { pathName } from "../../contract/property-path.ts";
import { countOf } from "../../lib/text/format.ts";
import { countRowsWhere } from "../aggregates/counts.ts";
import type { Measurement } from "../measurement.ts";
import { type Field, fieldAt } from "./field.ts";
import { type Probe, readCount } from "./probe.ts";
import { mayBeInWindow } from "./scope.ts";
import { rowsOf, type Source } from "./source.ts";
import { asTime } from "./times.ts";

/** Also counts the rows whose time can't be read. The probe leaves those out, so with any it can't show a pass. */
export function countingUnreadable<M extends Measurement>(
  probe: Probe<M>,
  source: Source,
  field: Field,
  scope: readonly string[] = [],
): Probe<M> {
  const { encoding } = asTime(source, field);
  if (!encoding || probe.queries.length === 0) return probe;
  const { selects, exactMerger: incremental } = countRowsWhere(source, encoding.isUnreadable);
  const describe = (count: number): string =>
    `${countOf(count, "row is", "rows are")} left out, because ${source.object.name}.${pathName(field.path)} ` +
    `is no time in the format ${encoding.format.name} there. Correct the values, or set the property's timeFormat.`;
  const marked = (last: Probe<M>, read: M | Probe<M>, leftOut: string): Probe<M> => {
    if (!("queries" in read)) return { ...last, leftOut, queries: [], read: () => read };
    return { ...read, read: (values) => marked(read, read.read(values), leftOut) };
  };
  return {
    ...probe,
    queries: [...probe.queries, { select: selects.join(), from: rowsOf(source, scope), incremental }],
    read(values) {
      const [read, count] = [probe.read(values.slice(0, -1)), readCount(values.at(-1))];
      return count === 0 ? read : marked(probe, read, describe(count));
    },
  };
}

/** A row whose time can't be read is in no window. A declared `timeFormat` has a check of its own for such rows. */
export function guardWindow<M extends Measurement>(probe: Probe<M>, source: Source): Probe<M> {
  const { window, clauses } = source.object;
  if (!window || !probe.span || probe.queries.length === 0) return probe;
  const field = fieldAt(source, window.column);
  const hasOwnCheck = clauses !== undefined && field.property.timeFormat !== undefined;
  if (hasOwnCheck || !asTime(source, field).encoding) return probe;
  return countingUnreadable(probe, source, field, mayBeInWindow(source));
}
