import { ruleTypeNamed } from "../../checks/rules/registry.ts";
import { groupBy } from "../../lib/collections.ts";
import { escapeRegExp } from "../../lib/text/escape-regexp.ts";
import { type Incident, type IncidentCheck, isSameTarget, type Target } from "../incidents/incident.ts";
import { type LineageTable, linksInto, type TableLink, type Upstream } from "./upstream.ts";

/** A failing check, with its incident. */
export interface Fault {
  readonly incident: Incident;
  readonly problem: IncidentCheck;
}

/** Where a fault has arrived. `column` is the one there that comes from the faulty column, if any does. */
interface Arrival {
  readonly table: LineageTable;
  readonly column?: string;
}

/** Finds the faults among `incidents` that can explain a failure of the target. */
export type Explainer = (failure: Fault, incidents: readonly Incident[]) => Fault[];

export function explainerFor(target: Target, upstream: Upstream): Explainer {
  const linksFrom = groupBy(linksInto(target, upstream), ({ from }) => from);
  const results = groupBy(upstream.results, tableKey);
  const tables = new Map(upstream.tables.map((table) => [tableKey(table), table]));
  const cycle = new Set(upstream.isMeasured ? upstream.lineage.downstreamOf(target.contractId) : []);
  const traced = new WeakMap<IncidentCheck, Arrival[]>();

  /** A fault goes no further than a table that passes the same rule. */
  function trace({ incident, problem }: Fault): Arrival[] {
    const start = tables.get(tableKey({ ...incident.target, object: incident.object }));
    if (!start) return [];
    const column = columnOf(problem);
    const hasResult = (table: LineageTable, status: string, on: string | undefined): boolean =>
      (results.get(tableKey(table)) ?? []).some(
        (result) =>
          result.metric === problem.metric &&
          result.status === status &&
          (column === undefined || isSameName(result.property ?? undefined, on)),
      );
    const isFailingIn = (other: Target): boolean =>
      upstream.results.some(
        (result) =>
          isSameTarget(result, other) && result.metric === problem.metric && result.status === "fail",
      );
    // Some table of a cycle has to be recorded first, while the others' results are still from before the fault.
    const isAwaited = (table: LineageTable): boolean =>
      cycle.has(table.contractId) &&
      !results.get(tableKey(table))?.some(({ checkedAt }) => checkedAt >= problem.since);
    const arrivals = new Map<string, Arrival>();
    const queue: Arrival[] = [{ table: start, column }];
    for (const at of queue) {
      for (const link of linksFrom.get(at.table) ?? []) {
        if (!link.alternatives.every(isFailingIn)) continue;
        const isPassedOn = !link.view && isAwaited(link.to);
        for (const arrival of isPassedOn ? [{ ...at, table: link.to }] : follow(link, at.column)) {
          const key = JSON.stringify([tableKey(arrival.table), arrival.column]);
          if (arrivals.has(key)) continue;
          arrivals.set(key, arrival);
          const isLost = column !== undefined && arrival.column === undefined;
          if (!isLost && (isPassedOn || !hasResult(arrival.table, "pass", arrival.column)))
            queue.push(arrival);
        }
      }
    }
    return [...arrivals.values()];
  }

  /** Without a view's definition, a column comes from the one of the same name. */
  function follow({ to: table, view }: TableLink, column: string | undefined): Arrival[] {
    if (column === undefined) return [{ table }];
    const [top = column] = column.split(/[.[]/);
    if (!view) {
      const isDeclared = results
        .get(tableKey(table))
        ?.some(({ property }) => isSameName(property ?? undefined, top));
      return isDeclared ? [{ table, column }] : [];
    }
    if (view.columns && !view.columns.some((name) => isSameName(name, top))) return [];
    const copies = Object.entries(view.copies ?? {});
    const names = copies.filter(([, origin]) => isSameName(origin, top)).map(([name]) => name);
    if (!copies.some(([name]) => isSameName(name, top))) names.push(top);
    return names.length > 0
      ? names.map((name) => ({ table, column: name + column.slice(top.length) }))
      : [{ table }];
  }

  return (failure, incidents) =>
    incidents
      .filter(({ kind, resolved, id }) => kind !== "error" && !resolved && id !== failure.incident.id)
      .flatMap((incident) => incident.problems.map((problem): Fault => ({ incident, problem })))
      .filter((fault) => {
        if (isSameTable(fault.incident, failure.incident)) return isOneFault(fault, failure);
        const arrivals = traced.get(fault.problem) ?? trace(fault);
        traced.set(fault.problem, arrivals);
        return arrivals.some(
          ({ table, column }) =>
            isSameTarget(table, target) &&
            table.object === failure.incident.object &&
            explains(fault, failure, column),
        );
      });
}

export function isSameTable(a: Incident, b: Incident): boolean {
  return isSameTarget(a.target, b.target) && a.object === b.object;
}

/** In one table it does not matter which failure follows from the other: the more severe one leads. */
function isOneFault(a: Fault, b: Fault): boolean {
  const { symptom } = a.problem;
  if (!coversSegments(a.problem, b.problem)) return false;
  return (
    (symptom !== undefined && symptom !== "missing" && symptom === b.problem.symptom) ||
    explains(a, b, columnOf(a.problem)) ||
    (b.incident.kind === "violation" && explains(b, a, columnOf(b.problem)))
  );
}

function explains(fault: Fault, { incident, problem }: Fault, derived: string | undefined): boolean {
  const isUnmeasured = incident.kind === "error";
  const column = columnOf(problem);
  // A rule's own SQL is on no property, but its error names the column that it can't find.
  const namesColumn = (name: string): boolean =>
    new RegExp(`\\b${escapeRegExp(name)}\\b`, "i").test(problem.evidence.text);
  const failure = {
    symptom: problem.symptom,
    isSameRule: !isUnmeasured && problem.metric === fault.problem.metric,
    isOnDerivedColumn:
      derived !== undefined && (isWithin(column, derived) || (isUnmeasured && namesColumn(derived))),
    isOfTable: column === undefined,
  };
  return (
    coversSegments(fault.problem, problem) &&
    (ruleTypeNamed(fault.problem.metric)?.explains?.(failure) ?? false)
  );
}

/** A fault in some segments explains none in others. Nor does it explain a whole table that is stale. */
function coversSegments(fault: IncidentCheck, failure: IncidentCheck): boolean {
  if (!fault.segments) return true;
  const failing = new Set(fault.segments.failing);
  return failure.segments?.failing.every((id) => failing.has(id)) ?? failure.symptom !== "late";
}

/** An SLA and a key are measured on a column, but what is wrong is the table's rows. */
function columnOf({ property, metric }: IncidentCheck): string | undefined {
  const scope = ruleTypeNamed(metric)?.scope;
  return scope === "sla" || scope === "key" ? undefined : property;
}

function isSameName(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && a.toLowerCase() === b?.toLowerCase();
}

function isWithin(path: string | undefined, parent: string): boolean {
  return (
    isSameName(path?.slice(0, parent.length), parent) && /^($|[.[])/.test(path?.slice(parent.length) ?? "")
  );
}

function tableKey({
  contractId,
  major,
  server,
  object,
}: Target & { readonly object: string | null }): string {
  return JSON.stringify([contractId, major, server, object]);
}
