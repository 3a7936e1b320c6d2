import type { PropertyPath } from "../../contract/model.ts";
import { pathName } from "../../contract/property-path.ts";
import { WarehouseError } from "../../warehouses/errors.ts";
import type { Check } from "../check.ts";
import { checksOf } from "../derive/checks-of.ts";
import { badRowsPlan } from "../diagnosis/bad-rows-plan.ts";
import { changePlan } from "../diagnosis/change-plan.ts";
import { type DiagnosisPlan, isExcluded } from "../diagnosis/diagnosis-plan.ts";
import type { Diagnosis } from "../diagnosis/diagnosis.ts";
import { type Dimension, dimensionsOf, timeColumnOf } from "../diagnosis/dimensions.ts";
import { locateFaults } from "../diagnosis/locate.ts";
import { diagnosisFrom, type Disclosure } from "../diagnosis/report.ts";
import { fieldAt } from "../plan/field.ts";
import type { Evaluation } from "../result.ts";
import { isSla } from "../rules/registry.ts";
import { isClassified, temporaryStandIn } from "../segments/stand-in.ts";
import type { Measured } from "./measure.ts";
import type { RunRequest } from "./run.ts";
import { mayShow, mayShowAggregates, standInOf } from "./samples.ts";
import type { RunSession } from "./session.ts";

export interface Undiagnosed extends Pick<Measured, "probe" | "measurement"> {
  readonly check: Check;
  readonly evaluation: Evaluation;
}

/** Why a failure is not diagnosed. */
const OMISSIONS = {
  oneRow: "One bad row is too few to point to a slice.",
  allRows: "Every row is bad, so no slice stands out.",
  noColumn:
    "There is no other column of few values to search. Declare some as properties, or name them in `dimensions`.",
  noComparison: "There is no earlier window, or no clear change from one, to compare by slice.",
  notFound: "The fault was not found again. The table may have changed since it was checked.",
} as const;
type Omission = keyof typeof OMISSIONS;

/** No slice can set apart one row, or all of them. */
export function omissionByCount(measurement: Undiagnosed["measurement"]): Omission | undefined {
  if (measurement.kind !== "rows") return undefined;
  if (measurement.count === 1) return "oneRow";
  return measurement.count > 0 && measurement.count === measurement.total ? "allRows" : undefined;
}

function planOf(
  { check, probe, measurement, evaluation }: Undiagnosed,
  request: RunRequest,
): DiagnosisPlan | Omission | undefined {
  const subject = probe.evidence?.subject;
  let plan: DiagnosisPlan | Omission | undefined;
  if (subject?.kind === "badRows" && measurement.kind === "rows" && measurement.count > 0)
    plan = omissionByCount(measurement) ?? badRowsPlan(subject, measurement);
  if (subject?.kind === "series" && measurement.kind === "series") {
    const field = check.property && fieldAt(subject.source, check.property);
    const showsValues = mayShowAggregates(request.samples, check);
    plan = changePlan(subject, field, measurement, evaluation, showsValues) ?? "noComparison";
  }
  if (typeof plan !== "object" || !check.property) return plan;
  return { ...plan, excluded: [...plan.excluded, check.property] };
}

/** Diagnoses the failures of one table together, and states no value that may not be shown. */
export async function diagnoseTable(
  failures: readonly Undiagnosed[],
  request: RunRequest,
  session: RunSession,
): Promise<[check: string, Diagnosis][]> {
  const planned = failures.map((failure) => ({ id: failure.check.id, plan: planOf(failure, request) }));
  const plans = planned.flatMap(({ plan }) => (typeof plan === "object" ? plan : []));
  const outcomes = await runPlans(plans, request, session);
  return planned.flatMap(({ id, plan }): [string, Diagnosis][] => {
    const outcome = typeof plan === "object" ? (outcomes.get(plan) ?? "noColumn") : plan;
    if (typeof outcome === "object") return [[id, outcome]];
    return outcome && request.diagnose?.explainsOmissions
      ? [[id, { summary: OMISSIONS[outcome], where: [] }]]
      : [];
  });
}

/** The result lacks the plans that have no column to search. */
async function runPlans(
  candidates: readonly DiagnosisPlan[],
  request: RunRequest,
  session: RunSession,
): Promise<Map<DiagnosisPlan, Diagnosis | Omission | undefined>> {
  const source = candidates[0]?.source;
  if (!source) return new Map();
  const dimensions = dimensionsOf(source);
  const plans = candidates.filter((plan) => dimensions.columns.some((column) => !isExcluded(plan, column)));
  if (plans.length === 0) return new Map();

  const standIn = standInOf(request);
  const mayQuote = ({ path }: { readonly path: PropertyPath }): boolean => !standIn || !isClassified(path);
  const { object } = source;
  const checks = checksOf(request.contract).filter((check) => check.object === object.name);
  const arrivalTimes = arrivalTimesOf(object.name, checks, request);
  const column = timeColumnOf(source, arrivalTimes);
  const time = column && mayQuote(column) ? column : undefined;
  const located = await locateFaults({
    plans,
    dimensions,
    time,
    mayQuote,
    async query(sql) {
      const result = await session.query(sql);
      if (result instanceof WarehouseError) throw result;
      return result.rows;
    },
  });
  const named = [...(object.dimensions ?? []), ...checks.flatMap(({ by = [] }) => by)];
  const context = {
    dimensions: dimensions.columns,
    time,
    // A timestamp that contractd picked may be anything, such as a time of birth.
    showsTimes:
      time !== undefined && disclosureOf(time.path, [...named, ...arrivalTimes], request) === "value",
    standIn: standIn ?? temporaryStandIn,
    disclosureOf: (dimension: Dimension) => disclosureOf(dimension.path, named, request),
  };
  return new Map(
    plans.map((plan) => {
      const found = located.get(plan);
      return [plan, found ? diagnosisFrom(plan, found, context) : "notFound"];
    }),
  );
}

/** The columns that the contract uses for when rows arrive: its window's, and then those of its SLAs. */
function arrivalTimesOf(name: string, checks: readonly Check[], { contract }: RunRequest): PropertyPath[] {
  const window = contract.objects.find((object) => object.name === name)?.window;
  const slas = checks.filter(({ rule }) => isSla(rule));
  return [window?.column, ...slas.map(({ property }) => property)].filter((path) => path !== undefined);
}

/** Naming a column in `dimensions` or `by` lets its values be shown. Of any other they are shown only as samples would be. */
function disclosureOf(
  path: PropertyPath,
  named: readonly PropertyPath[],
  { samples }: RunRequest,
): Disclosure {
  if (mayShow(samples, [path])) return "value";
  if (!named.some((each) => pathName(each) === pathName(path))) return "nameOnly";
  return isClassified(path) ? "standIn" : "value";
}
