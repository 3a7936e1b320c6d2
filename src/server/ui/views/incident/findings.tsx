import type { Child } from "hono/jsx";
import { isDiagnosis, MORE_SEGMENTS } from "../../../../alerting/incidents/evidence.ts";
import { describeSegment } from "../../../../checks/segments/key.ts";
import { MAX_LISTED_SEGMENTS, withoutSegmentList } from "../../../../checks/segments/summary.ts";
import type { CheckPage } from "../../../queries/checks.ts";
import type { FailureDetail } from "../../../queries/incident-checks.ts";
import type { IncidentDetail } from "../../../queries/incident.ts";
import { Chart } from "../../chart/chart.tsx";
import { Facts, Link, Section } from "../../components/blocks.tsx";
import { CheckName } from "../../components/finding.tsx";
import { FoldedList } from "../../components/folded-list.tsx";
import { Icon } from "../../components/icon.tsx";
import { sinceLabelOf } from "../../components/incident-table.tsx";
import { When } from "../../components/time.tsx";
import type { Html } from "../../page-request.ts";
import { incidentPath } from "../../paths.ts";
import { ENDINGS } from "./timeline.tsx";

interface Props {
  readonly incident: IncidentDetail;
  /** Undefined where the contract is no longer monitored. */
  readonly charts: CheckPage | undefined;
}

type Failing = IncidentDetail["failing"][number];

/** The checks that fail now. */
export function CurrentFindings({ incident, charts }: Props): Html | null {
  const current = incident.failing.filter(({ passing }) => passing === null);
  if (current.length === 0) return null;
  return (
    <Section id="failing" title="What is wrong">
      {current.map((each) => (
        <Finding
          {...each}
          object={incident.object}
          charts={charts}
          isCurrent={each.unmeasured === null}
          when={
            <>
              {sinceLabelOf(incident)} <When at={each.since} />
            </>
          }
          notes={<Notes {...each} />}
        />
      ))}
    </Section>
  );
}

/** The checks that have ended, and those that pass and are only held in the incident for flapping. */
export function PastFindings({ incident: { object, failing, ended }, charts }: Props): Html | null {
  const held = failing.flatMap(({ passing, ...each }) => (passing ? { ...each, passing } : []));
  if (held.length + ended.length === 0) return null;
  return (
    <Section id="ended" title="What was wrong">
      {held.map(({ passing: { since, how, resolvesAt }, ...each }) => (
        <Finding
          {...each}
          object={object}
          charts={charts}
          when={
            <>
              {how === "repaired" ? "Passing since" : `${ENDINGS[how]},`} <When at={since} />
            </>
          }
          notes={
            <small>
              It last failed at <When at={each.lastFailedAt} />. It has been flapping, so it stays in the
              incident until <When at={resolvesAt} />.
            </small>
          }
        />
      ))}
      {ended.map((each) => (
        <Finding
          {...each}
          object={object}
          charts={charts}
          when={
            <>
              {ENDINGS[each.how]}, <When at={each.at} />
            </>
          }
          notes={
            <small>
              It began at <When at={each.since} />.
            </small>
          }
        />
      ))}
    </Section>
  );
}

function Notes({ unmeasured, lastFailedAt, silencedUntil, waitingUntil, causedBy }: Failing): Html {
  return (
    <>
      {unmeasured !== null && (
        <small>
          It last failed at <When at={lastFailedAt} />, and is no longer measured: {unmeasured}
        </small>
      )}
      {waitingUntil !== null && (
        <small>
          <span class="tag">waiting</span> Nobody is notified unless it still fails at{" "}
          <When at={waitingUntil} />.
        </small>
      )}
      {silencedUntil !== null && (
        <small>
          <span class="tag">silenced</span> until <When at={silencedUntil} />
        </small>
      )}
      {causedBy !== null && (
        <small>
          <span class="tag">explained</span> by the incident{" "}
          <Link to={incidentPath(causedBy)}>{causedBy}</Link>
        </small>
      )}
    </>
  );
}

interface FindingProps extends FailureDetail, Pick<Failing, "check" | "property">, Pick<Props, "charts"> {
  readonly object: string | null;
  readonly message: string | null;
  /** Whether the message is of the check's latest result. */
  readonly isCurrent?: boolean;
  readonly when: Child;
  readonly notes: Child;
}

function Finding(props: FindingProps): Html {
  const { check, message, isCurrent, when, notes, facts, segments, sql, diagnosisSql, charts } = props;
  const charted = charts?.checks.find((each) => each.check === check);
  const diagnosis = facts.find(isDiagnosis);
  const isListed = segments.length > 0;
  const others = facts.filter((fact) => fact !== diagnosis && !(isListed && fact.label === MORE_SEGMENTS));
  return (
    <article class="card check finding">
      <header>
        <h3>
          <CheckName {...props} />
        </h3>
        <small>{when}</small>
      </header>
      <div>
        {message && (
          <p>
            {!isCurrent && <span class="muted">Last failure: </span>}
            {withoutSegmentList(message, segments)}
          </p>
        )}
        {notes}
      </div>
      {isListed && <Segments segments={segments} />}
      {diagnosis && (
        <div class="diagnosis">
          <Icon name="search" />
          <p>
            <b>{diagnosis.label}</b> {diagnosis.text}
          </p>
        </div>
      )}
      <Facts of={others.map(({ label, text }) => [label, text])} />
      {charts && charted && <Chart check={charted} period={charts} />}
      {sql && <Sql caption="SQL to see the rows" sql={sql} />}
      {diagnosisSql && <Sql caption="SQL to see which values they have" sql={diagnosisSql} />}
    </article>
  );
}

function Segments({ segments }: Pick<FailureDetail, "segments">): Html {
  const items = segments.map(({ key, status, message }) => (
    <li>
      <code>{describeSegment(key)}</code>{" "}
      <span>
        {status === "error" && "Can’t be checked: "}
        {message}
      </span>
    </li>
  ));
  return (
    <div class="failing-segments">
      <h4>
        {segments.length < MAX_LISTED_SEGMENTS
          ? "Segments, worst first"
          : `The worst ${segments.length} segments`}
      </h4>
      <FoldedList items={items} />
    </div>
  );
}

function Sql({ caption, sql }: { caption: string; sql: string }): Html {
  return (
    <figure class="sql">
      <figcaption>{caption}</figcaption>
      <pre>
        <code>{sql}</code>
      </pre>
    </figure>
  );
}
