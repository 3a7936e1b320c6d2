import type { Objectives } from "../../contract/model.ts";
import { compareText } from "../../lib/text/compare.ts";
import { SECOND } from "../../lib/time/units.ts";
import type { SloPeriod } from "./period.ts";
import { type Attainment, attainmentOf, percentOf } from "./attainment.ts";
import { type Counter, elapsedMs, sumOf } from "./counters.ts";
import { type Timing, timingOf, type Wait } from "./timing.ts";

/** How long an incident waited for each step, from its opening. */
export interface ResponseTimes {
  /** Null where no notification was due, as under a silence. */
  readonly notify: Wait | null;
  /** Null where the incident ended without an acknowledgement. */
  readonly acknowledge: Wait | null;
  readonly repair: Wait;
}

export interface ReportInput extends SloPeriod {
  readonly incidents: readonly ResponseTimes[];
}

export interface SloMetrics {
  readonly compliance: Attainment;
  readonly availability: Attainment;
  /** The time of planned work, which those two leave out. */
  readonly plannedSeconds: number;
  readonly deadlines: Readonly<Record<"due" | "met" | "late" | "unknown", number>>;
  readonly timeToDetect: Timing;
  readonly timeToNotify: Timing;
  readonly timeToAcknowledge: Timing;
  readonly timeToRepair: Timing;
  readonly cost: Readonly<Record<"runs" | "queries" | "bytesScanned" | "querySeconds", number>>;
}

export interface ContractReport
  extends SloMetrics, Pick<SloPeriod, "contract" | "name" | "version" | "server" | "owners"> {
  readonly days: readonly {
    readonly day: string;
    readonly compliantPercent: number | null;
    readonly unknownPercent: number | null;
    readonly plannedSeconds: number;
  }[];
}

export interface OwnerReport extends SloMetrics {
  /** Null for the contracts that nobody owns. */
  readonly owner: string | null;
}

export interface Report {
  readonly at: string;
  readonly days: number;
  readonly contracts: readonly ContractReport[];
  readonly owners: readonly OwnerReport[];
}

export function contractReport(input: ReportInput): ContractReport {
  const { contract, name, version, server, owners, daily } = input;
  const days = daily.map((each) => ({
    day: each.day,
    compliantPercent: percentOf(each.compliantMs, each.compliantMs + each.violatedMs),
    unknownPercent: percentOf(each.unknownMs, elapsedMs(each)),
    plannedSeconds: each.plannedMs / SECOND,
  }));
  return { contract, name, version, server, owners, ...metricsOf([input]), days };
}

/** A contract with several owners counts in full for each. Owners are compared without regard to case. */
export function ownerReports(inputs: readonly ReportInput[]): OwnerReport[] {
  const byOwner = new Map<string, { owner: string | null; owned: Set<ReportInput> }>();
  for (const input of inputs) {
    for (const owner of input.owners.length > 0 ? input.owners : [null]) {
      const key = owner?.toLowerCase() ?? "";
      const group = byOwner.get(key) ?? { owner, owned: new Set() };
      group.owned.add(input);
      byOwner.set(key, group);
    }
  }
  return [...byOwner]
    .toSorted(([a], [b]) => compareText(a, b))
    .map(([, { owner, owned }]) => ({ owner, ...metricsOf([...owned]) }));
}

function metricsOf(inputs: readonly ReportInput[]): SloMetrics {
  const sum = sumOf(inputs.map(({ total }) => total));
  const { deadlinesDue: due, deadlinesMet: met, deadlinesLate: late } = sum;
  const { runs, queries, bytesScanned, querySeconds } = sum;
  return {
    compliance: attainment(inputs, "slo", "compliantMs", "violatedMs"),
    availability: attainment(inputs, "availability", "availableMs", "unavailableMs"),
    plannedSeconds: sum.plannedMs / SECOND,
    deadlines: { due, met, late, unknown: due - met - late },
    timeToDetect: timing(inputs, detections, "timeToDetect"),
    timeToNotify: timing(inputs, waitsFor("notify"), "timeToNotify"),
    timeToAcknowledge: timing(inputs, waitsFor("acknowledge")),
    timeToRepair: timing(inputs, waitsFor("repair"), "timeToRepair"),
    cost: { runs, queries, bytesScanned, querySeconds },
  };
}

function attainment(
  inputs: readonly ReportInput[],
  objective: "slo" | "availability",
  good: Counter,
  bad: Counter,
): Attainment {
  return attainmentOf(
    inputs.map(({ state, total }) => ({
      target: state?.objectives[objective],
      good: total[good],
      bad: total[bad],
      elapsed: elapsedMs(total),
    })),
  );
}

function timing(
  inputs: readonly ReportInput[],
  waitsOf: (input: ReportInput) => Wait[],
  objective?: keyof Objectives,
): Timing {
  return timingOf(
    inputs.map((input) => ({
      objective: objective && input.state?.objectives[objective],
      waits: waitsOf(input),
    })),
  );
}

function detections({ secondsToDetect }: ReportInput): Wait[] {
  return secondsToDetect.map((seconds) => ({ seconds, isDone: true }));
}

function waitsFor(step: keyof ResponseTimes): (input: ReportInput) => Wait[] {
  return ({ incidents }) => incidents.flatMap((incident) => incident[step] ?? []);
}
