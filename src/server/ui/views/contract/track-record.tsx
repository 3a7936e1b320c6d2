import type { Child } from "hono/jsx";
import { formatDuration, formatNumber } from "../../../../lib/text/format.ts";
import type { ContractDetail } from "../../../queries/contract.ts";
import { Icon } from "../../components/icon.tsx";
import {
  describeUnmeasured,
  Objective,
  attainmentPercent,
  describeDay,
  Strip,
  StripLegend,
} from "../../components/strip.tsx";
import { Ago } from "../../components/time.tsx";
import type { Html } from "../../page-request.ts";

export function TrackRecordCard({ compliance, figures, days, checkedAt, nextRunAt }: ContractDetail): Html {
  const budget = compliance?.budgetLeftSeconds ?? null;
  const unknown = compliance?.unknownPercent ?? 0;
  const { deadlines, availability = null, timeToRepair, plannedSeconds = 0 } = figures ?? {};
  const repair = timeToRepair?.medianSeconds ?? null;
  return (
    <section class="card record" aria-label="The last 30 days">
      <dl class="stats">
        <Stat label="30-day compliance" value={attainmentPercent(compliance)}>
          <Objective of={compliance} />
          {unknown >= 1 && <small>{describeUnmeasured(unknown)}</small>}
        </Stat>
        {budget !== null && (
          <Stat label="Error budget" value={formatDuration(Math.abs(budget))}>
            {budget < 0 ? <small class="missed">Overspent</small> : <small>Left</small>}
          </Stat>
        )}
        {plannedSeconds > 0 && (
          <Stat label="Planned work" value={formatDuration(plannedSeconds)}>
            <small>Not counted</small>
          </Stat>
        )}
        <Stat label="Available" value={attainmentPercent(availability)}>
          <Objective of={availability} />
        </Stat>
        {deadlines && deadlines.due > 0 && (
          <Stat
            label="Deadlines met"
            value={`${formatNumber(deadlines.met)} of ${formatNumber(deadlines.due)}`}
          >
            <small>{formatNumber(deadlines.late)} late</small>
          </Stat>
        )}
        {repair !== null && (
          <Stat label="Time to repair" value={formatDuration(repair)}>
            <small>Median</small>
          </Stat>
        )}
        <Stat label="Last run" value={checkedAt === null ? "Not yet" : <Ago at={checkedAt} />}>
          {nextRunAt !== null && (
            <small>
              Next due <Ago at={nextRunAt} />
            </small>
          )}
        </Stat>
      </dl>
      <Strip days={days} />
      <footer>
        <small>{days[0]?.day}</small>
        <StripLegend />
        <small>Today</small>
      </footer>
      <details class="fold values">
        <summary>
          Table of days <Icon name="chevron" />
        </summary>
        <div class="scroll" tabindex={0} role="group" aria-label="Each of the last 30 days">
          <table>
            <tbody>
              {days.toReversed().map((day) => (
                <tr>
                  <th scope="row">{day.day}</th>
                  <td>{describeDay(day)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      </details>
    </section>
  );
}

function Stat({ label, value, children }: { label: string; value: Child; children: Child }): Html {
  return (
    <div>
      <dt>{label}</dt>
      <dd>
        <b>{value}</b>
        {children}
      </dd>
    </div>
  );
}
