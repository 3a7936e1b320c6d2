import type { Status } from "../../../checks/result.ts";
import { countOf, formatNumber } from "../../../lib/text/format.ts";
import type { ChartedCheck } from "../../queries/checks.ts";
import { Icon } from "../components/icon.tsx";
import { When } from "../components/time.tsx";
import type { Html } from "../page-request.ts";
import { pointLabels } from "./labels.ts";

export const OUTCOMES: Readonly<Record<Status, string>> = {
  pass: "Passed",
  fail: "Failed",
  error: "Not measured",
  skipped: "Skipped",
};

interface ValueRow {
  readonly from: string;
  to: string;
  readonly status: Status;
  readonly value: string;
  readonly expected: string;
}

/** Newest first. Neighbours that read the same share a row. */
function rowsOf(check: ChartedCheck): ValueRow[] {
  const rows: ValueRow[] = [];
  for (const point of check.history) {
    const { at, status } = point;
    const { value, expected } = pointLabels(point, check);
    const last = rows.at(-1);
    if (last?.status === status && last.value === value && last.expected === expected) last.to = at;
    else rows.push({ from: at, to: at, status, value, expected });
  }
  return rows.toReversed();
}

/** A chart's points as a table, for touch, keyboard and screen readers. */
export function Values({ check }: { check: ChartedCheck }): Html {
  const rows = rowsOf(check);
  const hasValues = rows.some(({ value }) => value !== "");
  const { history, totals } = check;
  return (
    <details class="fold values">
      <summary>
        Table of values <Icon name="chevron" />
      </summary>
      {history.length < totals.results && (
        <small>
          {formatNumber(history.length)} of {countOf(totals.results, "result")}. Of those close together, the
          first failure, the extremes and the last are kept.
        </small>
      )}
      <div class="scroll" tabindex={0} role="group" aria-label={`Values of ${check.check}`}>
        <table>
          <thead>
            <tr>
              <th scope="col">Time</th>
              <th scope="col">Result</th>
              {hasValues && <th scope="col">Value</th>}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ from, to, status, value, expected }) => (
              <tr class={status === "fail" ? "failed" : undefined}>
                <th scope="row">
                  <When at={to} />
                  {from !== to && (
                    <small>
                      since <When at={from} />
                    </small>
                  )}
                </th>
                <td>{OUTCOMES[status]}</td>
                {hasValues && (
                  <td>
                    {value}
                    {expected && <small>expected {expected}</small>}
                  </td>
                )}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </details>
  );
}
