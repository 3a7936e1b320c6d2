import { countOf, formatInstant, formatNumber, listOf } from "../../../lib/text/format.ts";
import type { ChartedCheck, CheckPage } from "../../queries/checks.ts";
import { styleOfResult } from "../components/status.tsx";
import type { Html } from "../page-request.ts";
import { pointLabels, timeLabels } from "./labels.ts";
import { type PlacedPoint, plotOf } from "./plot.ts";
import { OUTCOMES, Values } from "./values.tsx";

interface Props {
  readonly check: ChartedCheck;
  readonly period: Pick<CheckPage, "from" | "to">;
  /** Leaves out the text on hover, which is most of a chart's size. */
  readonly isPlain?: boolean;
}

/** The room for the axis's labels, by their length. The page allows no inline style, so these are classes. */
const GUTTERS = [
  [16, "widest"],
  [11, "wider"],
  [7, "wide"],
] as const;

/** Only the lines are stretched to the chart's width, so words and marks keep their size on any screen. */
export function Chart({ check, period, isPlain = false }: Props): Html {
  if (check.history.length === 0) return <p class="chart blank muted">No results in this period</p>;
  const { ticks, limits, line, band, points } = plotOf(check.history, check, period);
  const { tone } = styleOfResult({ status: "fail", severity: check.severity });
  const longest = Math.max(...ticks.map(({ label }) => label.length));
  const gutter = GUTTERS.find(([length]) => longest >= length)?.[1] ?? "";
  return (
    <>
      <figure class={`chart ${gutter}`}>
        <svg role="img" aria-label={summaryOf(check)}>
          {ticks.map(({ y, label }) => (
            <>
              <line class="grid" x2="100%" y1={`${y}%`} y2={`${y}%`} />
              <text x="-8" y={`${y}%`} dy="4" text-anchor="end">
                {label}
              </text>
            </>
          ))}
          {limits.map(({ y }) => (
            <line class="limit" x2="100%" y1={`${y}%`} y2={`${y}%`} />
          ))}
          <svg viewBox="0 0 100 100" preserveAspectRatio="none">
            {band && <path class="band" d={band} />}
            <path class="line" d={line} />
          </svg>
          {points.map((point, index) => (
            <Marker {...point} tone={tone} isLast={index === points.length - 1} />
          ))}
          {timeLabels(period).map((label, index) => (
            <text x={`${index * 50}%`} y="100%" dy="20" text-anchor={["start", "middle", "end"][index]}>
              {label}
            </text>
          ))}
          {!isPlain && <Tooltips points={points} check={check} />}
        </svg>
        <figcaption>
          {check.segments && <span class="key series">Failing segments</span>}
          {limits.length > 0 && (
            <span class="key limit">
              {limits.length > 1 ? "Limits" : "Limit"}{" "}
              {listOf(limits.toSorted((a, b) => b.y - a.y).map(({ label }) => label))}
            </span>
          )}
          {band && <span class="key band">Expected range</span>}
          {points.some(({ status }) => status === "fail") && <span class={`key failed ${tone}`}>Failed</span>}
          {points.some(({ status }) => status === "error") && (
            <span class="key unmeasured">Not measured</span>
          )}
        </figcaption>
      </figure>
      <Values check={check} />
    </>
  );
}

function Marker({
  x,
  y,
  status,
  tone,
  isLast,
}: PlacedPoint & { tone: string; isLast: boolean }): Html | null {
  const [left, top] = [`${x}%`, `${y ?? 100}%`];
  if (status === "error") return <circle class="unmeasured" cx={left} cy={top} r="3" />;
  if (status !== "fail")
    return isLast && y !== null ? <circle class="latest" cx={left} cy={top} r="3" /> : null;
  return (
    <svg x={left} y={top}>
      <path class={`failed ${tone}`} d="M0-4.5l4.5 4.5-4.5 4.5-4.5-4.5z" />
    </svg>
  );
}

/** A column for each point, reaching halfway to its neighbours, that shows its values on hover. */
function Tooltips({ points, check }: { points: readonly PlacedPoint[]; check: ChartedCheck }): Html {
  return (
    <g class="tooltips">
      {points.map((point, index) => {
        const left = (point.x + (points[index - 1]?.x ?? point.x - 2)) / 2;
        const right = (point.x + (points[index + 1]?.x ?? point.x + 2)) / 2;
        return (
          <rect x={`${left.toFixed(1)}%`} width={`${(right - left).toFixed(1)}%`} height="100%">
            <title>{tooltipOf(point, check)}</title>
          </rect>
        );
      })}
    </g>
  );
}

function tooltipOf(point: PlacedPoint, check: ChartedCheck): string {
  const { value, expected } = pointLabels(point, check);
  const parts = [value, OUTCOMES[point.status].toLowerCase(), expected && `expected ${expected}`];
  return `${formatInstant(new Date(point.at))}: ${parts.filter(Boolean).join(", ")}`;
}

function summaryOf(check: ChartedCheck): string {
  const { results, failures } = check.totals;
  const sorted = check.history
    .filter(({ value }) => value !== null)
    .toSorted((a, b) => Number(a.value) - Number(b.value));
  const [least, most] = [sorted[0], sorted.at(-1)].map((point) => point && pointLabels(point, check).value);
  const range = least ? `, from ${least} to ${most}` : "";
  return `History of ${check.check}: ${countOf(results, "result")}${range}; ${formatNumber(failures)} failed`;
}
