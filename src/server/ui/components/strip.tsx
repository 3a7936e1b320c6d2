import { countOf, formatDuration, formatPercent } from "../../../lib/text/format.ts";
import type { Attainment } from "../../../alerting/slo/attainment.ts";
import type { TrackRecord } from "../../queries/track-record.ts";
import type { Html } from "../page-request.ts";

type Day = TrackRecord["days"][number];

/** Each kind has its own bar height, so that none depends on colour alone. */
const KINDS = {
  compliant: "Compliant",
  violated: "Violated",
  gaps: "Partly measured",
  blank: "Not measured",
} as const;

function kindOf({ compliantPercent, unknownPercent }: Day, isElsewhere: boolean): keyof typeof KINDS {
  if (compliantPercent === null) return "blank";
  if (compliantPercent < 100 && !isElsewhere) return "violated";
  return (unknownPercent ?? 0) >= 1 ? "gaps" : "compliant";
}

/** Rounded up, but never to all of the time where some was measured. */
export function describeUnmeasured(percent: number): string {
  return `${percent > 99 && percent < 100 ? "over 99%" : formatPercent(percent, Math.ceil, 0)} not measured`;
}

export function describeDay({ compliantPercent, unknownPercent, plannedSeconds }: Day): string {
  const planned = plannedSeconds > 0 ? `, ${formatDuration(plannedSeconds)} of planned work` : "";
  if (compliantPercent === null) return `not measured${planned}`;
  const unknown = unknownPercent ? `, ${describeUnmeasured(unknownPercent)}` : "";
  return `${formatPercent(compliantPercent, Math.floor, 1)} compliant${unknown}${planned}`;
}

interface StripProps extends Pick<TrackRecord, "days"> {
  /** In a consumer's strip these don't count as violated. */
  readonly daysViolatedElsewhere?: readonly string[] | undefined;
}

export function Strip({ days, daysViolatedElsewhere = [] }: StripProps): Html {
  const bars = days.map((day) => {
    const isElsewhere = daysViolatedElsewhere.includes(day.day);
    const text = isElsewhere ? "violated only in what this consumer doesn’t use" : describeDay(day);
    return { kind: kindOf(day, isElsewhere), title: `${day.day}: ${text}` };
  });
  const summary = Object.entries(KINDS).flatMap(([kind, label]) => {
    const count = bars.filter((bar) => bar.kind === kind).length;
    return count > 0 ? `${countOf(count, "day")} ${label.toLowerCase()}` : [];
  });
  return (
    <span class="strip" role="img" aria-label={summary.join(", ")}>
      {bars.map(({ kind, title }) => (
        <i class={kind} title={title} />
      ))}
    </span>
  );
}

export function StripLegend(): Html {
  return (
    <p class="legend" aria-hidden="true">
      {Object.entries(KINDS).map(([kind, label]) => (
        <span>
          <span class="strip">
            <i class={kind} />
          </span>
          {label}
        </span>
      ))}
    </p>
  );
}

export function attainmentPercent(attainment: Attainment | null): string {
  const percent = attainment?.percent ?? null;
  return percent === null ? "–" : formatPercent(percent, Math.floor, 2);
}

export function Objective({ of }: { of: Attainment | null }): Html {
  if (!of || of.target === null) return <small>No target</small>;
  const outcome = { met: "Meets", missed: "Misses", unknown: "Target" }[of.outcome ?? "unknown"];
  return <small class={of.outcome === "missed" ? "missed" : undefined}>{`${outcome} ${of.target}%`}</small>;
}
