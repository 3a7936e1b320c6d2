import type { Operation } from "../../../access/authorize.ts";
import type { CheckPage } from "../../../queries/checks.ts";
import type { IncidentDetail } from "../../../queries/incident.ts";
import type { RequestOutcome } from "../../../../store/run-requests.ts";
import { Chart } from "../../chart/chart.tsx";
import { Acknowledge, MarkExpected, MissingButtons, RunNow } from "../../components/actions.tsx";
import { RunBanner } from "../../components/run-banner.tsx";
import { SilenceIncident, Silences } from "../../components/silences.tsx";
import { Facts, Heading, Panel, Section, separated, Link } from "../../components/blocks.tsx";
import { placeOf } from "../../components/incident-table.tsx";
import { Layout } from "../../components/layout.tsx";
import { Badge, styleOfIncident } from "../../components/status.tsx";
import { Ago, Duration, When } from "../../components/time.tsx";
import { consumerPath, contractPath, incidentPath } from "../../paths.ts";
import type { Html } from "../../page-request.ts";
import { Causes } from "./causes.tsx";
import { ENDINGS, Timeline } from "./timeline.tsx";

interface Props {
  readonly incident: IncidentDetail;
  /** Undefined where the contract is no longer monitored. */
  readonly charts: CheckPage | undefined;
  readonly request: RequestOutcome | undefined;
}

export function IncidentView({ incident, charts, request }: Props): Html {
  const { id, name, object, openedAt, resolvedAt, failing, ended, silences } = incident;
  const title = `${kindOf(incident)}: ${placeOf(name, object)}`;
  return (
    <Layout title={title} section="Incidents">
      <Heading
        above={
          <>
            <Link to="incidents">Incidents</Link> / {id}
          </>
        }
        title={title}
        badge={<Badge {...styleOfIncident(incident)} />}
        actions={resolvedAt === null && <Actions {...incident} />}
      >
        Opened <Ago at={openedAt} />
        {resolvedAt !== null && (
          <>
            , and lasted <Duration from={openedAt} to={resolvedAt} />
          </>
        )}
        .
      </Heading>
      {resolvedAt === null && (
        <MissingButtons contract={incident.contract} operations={operationsOf(incident)} />
      )}
      <RunBanner request={request} />
      <Silences silences={silences} />
      <div class="columns">
        <div>
          {failing.length > 0 && (
            <Section id="failing" title="What is wrong">
              {failing.map((each) => (
                <Finding
                  {...each}
                  note={
                    <>
                      Since <When at={each.since} />{" "}
                      {each.silencedUntil !== null && <span class="tag">silenced</span>}{" "}
                      {each.causedBy !== null && <span class="tag">explained</span>}{" "}
                      {each.waitingUntil !== null && (
                        <>
                          <span class="tag">waiting</span> Nobody is notified unless it still fails{" "}
                          <When at={each.waitingUntil} />
                        </>
                      )}
                    </>
                  }
                  charts={charts}
                />
              ))}
            </Section>
          )}
          {ended.length > 0 && (
            <Section id="ended" title="What was wrong">
              {ended.map((each) => (
                <Finding
                  {...each}
                  note={
                    <>
                      {ENDINGS[each.how]}, <When at={each.at} />
                    </>
                  }
                  charts={charts}
                />
              ))}
            </Section>
          )}
          <Section id="timeline" title="Timeline">
            <Timeline {...incident} />
          </Section>
        </div>
        <aside aria-label="Details">
          <Details {...incident} isMonitored={charts !== undefined} />
          <Causes {...incident} />
        </aside>
      </div>
    </Layout>
  );
}

function kindOf({ kind, severity }: IncidentDetail): string {
  if (kind === "violation") return severity === "error" ? "Contract broken" : "Contract warning";
  return kind === "risk" ? "SLA at risk" : "Can’t be checked";
}

function operationsOf({ kind, state }: IncidentDetail): Operation[] {
  if (kind !== "violation") return ["run"];
  return state === "open" ? ["acknowledge", "silence", "run"] : ["silence", "run"];
}

function Actions(incident: IncidentDetail): Html {
  const { kind, state, contract, server } = incident;
  return (
    <>
      {kind === "violation" && state === "open" && <Acknowledge {...incident} />}
      {incident.failing.some(({ markable }) => markable) && <MarkExpected {...incident} />}
      {kind === "violation" && <SilenceIncident {...incident} />}
      <RunNow contract={contract} server={server} />
    </>
  );
}

interface FindingProps extends Pick<Props, "charts"> {
  readonly check: string;
  readonly note: Html;
  readonly message: string | null;
  readonly sql: string | null;
  readonly facts?: IncidentDetail["failing"][number]["facts"];
  readonly diagnosisSql?: string | null;
}

function Finding({ check, note, message, sql, facts = [], diagnosisSql, charts }: FindingProps): Html {
  const charted = charts?.checks.find((each) => each.check === check);
  return (
    <article class="card check">
      <header>
        <h3>
          <code>{check}</code>
        </h3>
        <small>{note}</small>
      </header>
      {message && <p>{message}</p>}
      <Facts of={facts.map(({ label, text }) => [label, text])} />
      {charts && charted && <Chart check={charted} period={charts} />}
      {sql && <Sql caption="SQL to see the rows" sql={sql} />}
      {diagnosisSql && <Sql caption="SQL to see which values they have" sql={diagnosisSql} />}
    </article>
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

function Details({ isMonitored, ...incident }: IncidentDetail & { isMonitored: boolean }): Html {
  const { name, version, server, object, severity, owners, acknowledgedBy, consumers, upstream } = incident;
  return (
    <Panel title="Details">
      <Facts
        of={[
          [
            "Contract",
            <>
              {isMonitored ? <Link to={contractPath(incident)}>{name}</Link> : name} {version}
            </>,
          ],
          ["Server", server],
          ["Object", object && <code>{object}</code>],
          ["Severity", severity],
          ["Owner", owners.join(", ")],
          ["Acknowledged by", acknowledgedBy],
          ["Note", incident.note && `${incident.note.text} (${incident.note.by})`],
          ["Affects", separated(consumers.map((each) => <Link to={consumerPath(each)}>{each}</Link>))],
          ["Also read by", incident.readers.join(", ")],
          [
            "Upstream",
            separated(
              upstream.map((each) => <Link to={incidentPath(each.incident)}>{each.contract} is broken</Link>),
            ),
          ],
        ]}
      />
    </Panel>
  );
}
