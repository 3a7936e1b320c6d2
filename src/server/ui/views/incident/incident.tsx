import type { RequestOutcome } from "../../../../store/run-requests.ts";
import type { Operation } from "../../../access/authorize.ts";
import type { CheckPage } from "../../../queries/checks.ts";
import type { IncidentLineage } from "../../../queries/incident-lineage.ts";
import type { IncidentDetail } from "../../../queries/incident.ts";
import { Acknowledge, MarkExpected, MissingButtons, RunNow } from "../../components/actions.tsx";
import { Facts, Heading, Link, Panel, Section, separated } from "../../components/blocks.tsx";
import { Owners, Period, placeOf } from "../../components/incident-table.tsx";
import { Layout } from "../../components/layout.tsx";
import { RunBanner } from "../../components/run-banner.tsx";
import { SilenceIncident, Silences } from "../../components/silences.tsx";
import { Badge, Banner, HEALTH_STYLES, styleOfIncident } from "../../components/status.tsx";
import { Duration, When } from "../../components/time.tsx";
import type { Html } from "../../page-request.ts";
import { consumerPath, contractPath, incidentPath } from "../../paths.ts";
import { Causes } from "./causes.tsx";
import { CurrentFindings, PastFindings } from "./findings.tsx";
import { Timeline } from "./timeline.tsx";

interface Props {
  readonly incident: IncidentDetail;
  /** Undefined where the contract is no longer monitored. */
  readonly charts: CheckPage | undefined;
  readonly lineage: IncidentLineage;
  readonly request: RequestOutcome | undefined;
}

export function IncidentView({ incident, charts, lineage, request }: Props): Html {
  const { id, contract, name, object, openedAt, resolvedAt, passingSince, silences } = incident;
  const title = `${kindOf(incident)}: ${placeOf(name, object)}`;
  const isOpen = resolvedAt === null;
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
        actions={isOpen && <Actions {...incident} />}
      >
        <Period {...incident} />
        {passingSince === null && (
          <>
            , {isOpen ? "for" : "after"} <Duration from={openedAt} to={resolvedAt} />
          </>
        )}
        . <Owners {...incident} />.
      </Heading>
      {isOpen && <MissingButtons contract={contract} operations={operationsOf(incident)} />}
      <RunBanner request={request} />
      <HeldOpenBanner {...incident} />
      <CauseBanner {...incident} />
      <Silences silences={silences} />
      <div class="columns">
        <div>
          <CurrentFindings incident={incident} charts={charts} />
          <PastFindings incident={incident} charts={charts} />
          <Causes incident={incident} lineage={lineage} />
          <Section id="timeline" title="Timeline">
            <Timeline {...incident} />
          </Section>
        </div>
        <aside aria-label="Details">
          <Details {...incident} isMonitored={charts !== undefined} />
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
  const operations = operationsOf(incident);
  return (
    <>
      {operations.includes("acknowledge") && <Acknowledge {...incident} />}
      {incident.failing.some(({ markable }) => markable) && <MarkExpected {...incident} />}
      {operations.includes("silence") && <SilenceIncident {...incident} />}
      <RunNow contract={incident.contract} server={incident.server} />
    </>
  );
}

function HeldOpenBanner({ passingSince, failing }: IncidentDetail): Html | null {
  const passes = failing.flatMap(({ passing }) => passing ?? []);
  const resolvesAt = passes
    .map((each) => each.resolvesAt)
    .toSorted()
    .at(-1);
  if (passingSince === null || resolvesAt === undefined) return null;
  const style = passes.every(({ how }) => how === "repaired")
    ? { ...HEALTH_STYLES.pass, label: "The data passes now." }
    : { ...HEALTH_STYLES.unknown, label: "No check fails now, but not all was repaired." };
  return (
    <Banner {...style}>
      The incident is held open because it has been flapping. It ends at the first run from{" "}
      <When at={resolvesAt} />, unless it fails again.
    </Banner>
  );
}

function CauseBanner({ causedBy, causes, contract, state }: IncidentDetail): Html | null {
  const root = causes.find(({ incident }) => incident === causedBy);
  if (!root || state === "resolved") return null;
  const place =
    root.contract === contract ? "another incident of this contract" : `upstream, in ${root.table}`;
  return (
    <Banner
      tone="info"
      icon="search"
      label={`The cause ${root.isResolved ? "was" : "is"} ${place}.`}
      action={
        <Link to={incidentPath(root.incident)} class="button small">
          View the cause
        </Link>
      }
    >
      {root.isResolved ? (
        "That has ended, and this has not passed yet."
      ) : (
        <>
          <Owners {...root} />.
        </>
      )}
    </Banner>
  );
}

function Details({ isMonitored, ...incident }: IncidentDetail & { isMonitored: boolean }): Html {
  const { name, version, server, object, severity, owners, openedAt, acknowledgedBy, consumers } = incident;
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
          ["Opened", <When at={openedAt} />],
          ["Owner", owners.join("; ")],
          ["Acknowledged by", acknowledgedBy],
          ["Note", incident.note && `${incident.note.text} (${incident.note.by})`],
          ["Consumers", separated(consumers.map((each) => <Link to={consumerPath(each)}>{each}</Link>))],
          ["Also read by", incident.readers.join(", ")],
        ]}
      />
    </Panel>
  );
}
