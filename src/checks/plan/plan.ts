import type { MissingTable } from "../../warehouses/adapter.ts";
import type { Check } from "../check.ts";
import { ruleTypeOf, scopeOf } from "../rules/registry.ts";
import type { PlanContext } from "../rules/rule-type.ts";
import { probeSegments } from "../segments/probe.ts";
import { segmentationOf } from "../segments/segmentation.ts";
import { isClassified } from "../segments/stand-in.ts";
import { planFiltered } from "./check-filter.ts";
import { MissingSourceError, PlanError } from "./plan-error.ts";
import { known, type Probe } from "./probe.ts";
import type { Source } from "./source.ts";
import { sweptSource } from "./sweep.ts";
import { guardWindow } from "./unreadable-times.ts";

export interface MissingSource extends MissingTable {
  /** Whether the contract has the object, and so an `exists` check that fails. */
  readonly isDeclared: boolean;
}

export type SourceFinder = (object: string) => Source | MissingSource;

/** The objects whose tables must be described before the check can be planned. */
export function objectsOf({ object, rule }: Check): string[] {
  if (object === null || scopeOf(rule) === "none") return [];
  return [object, ...(ruleTypeOf(rule).otherObjects?.(rule) ?? [])];
}

interface PlanOptions extends Partial<Pick<PlanContext, "baseline" | "counterpart">> {
  /** For the check's own rows, and not those that it compares them with. */
  readonly narrowing?: Pick<Source, "condition" | "counted">;
}

/** How to measure a check. Throws a `PlanError` or an `UnsupportedError` where it can't be measured. */
export function plan(check: Check, find: SourceFinder, options: PlanOptions = {}): Probe {
  const { object, property, rule, filter } = check;
  if (rule.kind === "unenforced") throw new PlanError(rule.status, rule.reason);
  if (object === null) throw new PlanError("error", "This rule is on no object. Move it to one.");
  const type = ruleTypeOf(rule);
  const found = find(object);
  const missing = "missing" in found && type.onMissingTable?.(found.missing, property);
  if (missing) return known(missing);
  const source = { ...present(object, found), ...options.narrowing };
  const planOn = (rows: Source): Probe => planRule(check, rows, find, options);
  return filter === undefined ? planOn(source) : planFiltered(source, filter, planOn);
}

function planRule(
  { property, rule, sweep, by }: Check,
  source: Source,
  find: SourceFinder,
  { baseline = {}, counterpart }: PlanOptions,
): Probe {
  const type = ruleTypeOf(rule);
  const context: PlanContext = {
    source: { ...(sweep ? sweptSource(source) : source), ...(by && { isSegmented: true }) },
    property,
    find: (other) => present(other, find(other)),
    baseline,
    counterpart,
  };
  if (!by) return guardWindow(type.plan(rule, context), context.source);
  const segmentation = segmentationOf(context.source, by);
  const listsRows = type.scope === "row";
  const probe =
    type.bySegment?.plan?.(rule, context, segmentation) ??
    probeSegments({
      source: context.source,
      by: segmentation,
      probeOf: (narrowed) => type.plan(rule, { ...context, source: narrowed }),
      listsRows,
      // The aggregate of a small segment may be one row's value.
      mayStoreValues: listsRows || !property || !isClassified(property),
    });
  return guardWindow(probe, context.source);
}

function present(object: string, found: Source | MissingSource): Source {
  if (!("missing" in found)) return found;
  throw found.isDeclared
    ? new MissingSourceError("skipped", `${object} is missing`)
    : new MissingSourceError("error", found.missing);
}
