import type { AuditPage } from "../../../queries/audit-log.ts";
import type { CheckPage } from "../../../queries/checks.ts";
import type { ContractDetail } from "../../../queries/contract.ts";
import type { RequestOutcome } from "../../../../store/run-requests.ts";
import { MissingButtons, RunNow } from "../../components/actions.tsx";
import { RunBanner } from "../../components/run-banner.tsx";
import { SilenceContract, Silences } from "../../components/silences.tsx";
import { Heading, Section, Link } from "../../components/blocks.tsx";
import { IncidentTable } from "../../components/incident-table.tsx";
import { Layout } from "../../components/layout.tsx";
import { Badge, HEALTH_STYLES, styleOfResult, Banner } from "../../components/status.tsx";
import { When } from "../../components/time.tsx";
import { incidentPath, withQuery } from "../../paths.ts";
import type { Html } from "../../page-request.ts";
import { AuditLog } from "./audit-log.tsx";
import { Checks, type ChecksQuery } from "./checks.tsx";
import { Fields } from "./fields.tsx";
import { Readers } from "./readers.tsx";
import { SchemaChanges } from "./schema-changes.tsx";
import { TrackRecordCard } from "./track-record.tsx";
import { TermPanels } from "./terms.tsx";

interface Props {
  readonly contract: ContractDetail;
  readonly checks: CheckPage;
  readonly auditLog: AuditPage;
  readonly query: ChecksQuery;
  readonly request: RequestOutcome | undefined;
}

const PARTS = {
  checks: "Checks",
  fields: "Fields",
  schema: "Schema changes",
  unenforced: "Not enforced",
  incidents: "Incidents",
  audit: "Audit log",
  terms: "Terms",
};

export function ContractView({ contract, checks, auditLog, query, request }: Props): Html {
  const { contract: id, name, version, server, status, terms, incidents } = contract;
  const actions = (
    <>
      <SilenceContract contract={id} server={server} warehouse={contract.warehouse} />
      <RunNow contract={id} server={server} />
    </>
  );
  return (
    <Layout title={name ?? id} section="Contracts">
      <Heading
        above={
          <>
            <Link to="">Contracts</Link> / {id} {version} on {server}
          </>
        }
        title={name ?? id}
        badge={<Badge {...HEALTH_STYLES[status]} />}
        actions={actions}
      >
        {terms.description}
      </Heading>
      <MissingButtons contract={id} operations={["silence", "run"]} />
      <RunBanner request={request} />
      <Banners {...contract} />
      <TrackRecordCard {...contract} />
      <nav class="tabs" aria-label="On this page">
        {Object.entries(PARTS).map(([part, label]) => (
          <a href={`#${part}`}>{label}</a>
        ))}
      </nav>
      <div class="columns">
        <div>
          <Checks page={checks} query={query} />
          <Section id="fields" title="Fields">
            {terms.objects.map((object) => (
              <Fields {...object} />
            ))}
          </Section>
          <Readers tables={contract.readers} />
          <SchemaChanges changes={contract.schemaChanges} />
          <Unenforced {...contract} />
          <Section
            id="incidents"
            title="Incidents"
            aside={incidents.length > 0 && <Link to={withQuery("incidents", { contract: id })}>See all</Link>}
          >
            {incidents.length > 0 ? (
              <IncidentTable incidents={incidents} />
            ) : (
              <p class="card padded muted">None so far.</p>
            )}
          </Section>
          <AuditLog contract={id} page={auditLog} />
        </div>
        <aside id="terms" aria-label="Terms">
          <TermPanels {...contract} />
        </aside>
      </div>
    </Layout>
  );
}

function Banners({
  major,
  overdueSince,
  incidents,
  silences,
  maintenanceUntil,
  versions,
  lifecycle,
  terms,
}: ContractDetail): Html {
  const endOfLife = versions.find((each) => each.major === major)?.endOfLife;
  return (
    <>
      {overdueSince !== null && (
        <Banner tone="warning" icon="clock" label="The monitor is behind.">
          A run has been missing since <When at={overdueSince} />, so these results may be out of date.
        </Banner>
      )}
      {incidents
        .filter(({ state }) => state !== "resolved")
        .toSorted((a, b) => Number(b.severity === "error") - Number(a.severity === "error"))
        .map((incident) => {
          const {
            id,
            object,
            failing: [first, ...others],
            acknowledgedBy,
          } = incident;
          return (
            <Banner
              {...styleOfResult({ status: "fail", severity: incident.severity })}
              label={`${first?.check ?? object}:`}
              action={
                <Link to={incidentPath(id)} class="button small">
                  View incident
                </Link>
              }
            >
              {first?.message}
              {others.length > 0 && ` (and ${others.length} more)`}
              {acknowledgedBy !== null && <small>Acknowledged by {acknowledgedBy}</small>}
            </Banner>
          );
        })}
      <Silences silences={silences} />
      {terms.waivers.map(({ check, description, reason }) => (
        <Banner tone="info" icon="silence" label={`${check} has a waiver`}>
          {description}.<small>{reason}</small>
        </Banner>
      ))}
      {maintenanceUntil !== null && (
        <Banner tone="info" icon="silence" label="This is a maintenance window.">
          No alert is sent until <When at={maintenanceUntil} />.
        </Banner>
      )}
      {lifecycle === "deprecated" && (
        <Banner {...HEALTH_STYLES.warning} label="This version is deprecated.">
          {endOfLife && (
            <>
              It ends at <When at={endOfLife} />.
            </>
          )}
        </Banner>
      )}
      {terms.alerts === "shadow" && (
        <Banner tone="info" icon="silence" label="This contract is in shadow mode.">
          It is checked, but nobody is alerted.
        </Banner>
      )}
    </>
  );
}

function Unenforced({ unenforced, checkedAt }: ContractDetail): Html {
  return (
    <Section id="unenforced" title="Not enforced">
      {unenforced.length === 0 ? (
        <p class="card padded muted">
          {checkedAt === null ? "Not known until the first run." : "Every rule of this contract is enforced."}
        </p>
      ) : (
        <ul class="card findings">
          {unenforced.map(({ check, message }) => (
            <li>
              <span>
                <code>{check}</code> {message}
              </span>
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}
