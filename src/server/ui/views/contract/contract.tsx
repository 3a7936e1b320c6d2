import { countOf } from "../../../../lib/text/format.ts";
import type { AuditPage } from "../../../queries/audit-log.ts";
import type { CheckPage, CheckSummary } from "../../../queries/checks.ts";
import type { ContractDetail } from "../../../queries/contract.ts";
import type { ContractTerms } from "../../../queries/terms.ts";
import type { RequestOutcome } from "../../../../store/run-requests.ts";
import { MissingButtons, RunNow } from "../../components/actions.tsx";
import { Facts, Heading, Section, separated, Link } from "../../components/blocks.tsx";
import { GroupName, groupByReason } from "../../components/finding.tsx";
import { IncidentTable } from "../../components/incident-table.tsx";
import { Layout } from "../../components/layout.tsx";
import { RunBanner } from "../../components/run-banner.tsx";
import { SilenceContract } from "../../components/silences.tsx";
import { Badge, HEALTH_STYLES } from "../../components/status.tsx";
import { withQuery } from "../../paths.ts";
import type { Html } from "../../page-request.ts";
import { AuditLog } from "./audit-log.tsx";
import { Banners } from "./banners.tsx";
import { Checks, type ChecksQuery } from "./checks.tsx";
import { Fields } from "./fields.tsx";
import { Readers } from "./readers.tsx";
import { SchemaChanges } from "./schema-changes.tsx";
import { TrackRecordCard } from "./track-record.tsx";
import { TermPanels } from "./terms.tsx";

interface Props {
  readonly contract: ContractDetail;
  /** All of its checks, of which `checks` is one page. */
  readonly states: readonly CheckSummary[];
  readonly checks: CheckPage;
  readonly auditLog: AuditPage;
  readonly query: ChecksQuery;
  readonly request: RequestOutcome | undefined;
}

const PARTS = {
  checks: "Checks",
  fields: "Fields",
  readers: "Readers",
  schema: "Schema changes",
  unenforced: "Not enforced",
  incidents: "Incidents",
  audit: "Audit log",
  terms: "Terms",
};

export function ContractView({ contract, states, checks, auditLog, query, request }: Props): Html {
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
        below={<Byline {...contract} />}
      >
        {terms.description}
      </Heading>
      <MissingButtons contract={id} operations={["silence", "run"]} />
      <RunBanner request={request} />
      <Banners contract={contract} states={states} />
      <Guidance {...terms} />
      <TrackRecordCard {...contract} />
      <nav class="tabs" aria-label="On this page">
        {Object.entries(PARTS)
          .filter(([part]) => part !== "readers" || contract.readers.length > 0)
          .map(([part, label]) => (
            <a href={`#${part}`}>{label}</a>
          ))}
      </nav>
      <div class="columns">
        <div>
          <Checks states={states} page={checks} query={query} />
          <Section id="fields" title="Fields">
            {terms.objects.map((object) => (
              <Fields {...object} states={states} />
            ))}
          </Section>
          <Readers tables={contract.readers} />
          <SchemaChanges changes={contract.schemaChanges} />
          <Unenforced states={states} checkedAt={contract.checkedAt} />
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

function Byline({ team, terms }: ContractDetail): Html {
  const links = terms.owners.map((owner) => <Link to={withQuery("", { owner })}>{owner}</Link>);
  return (
    <>
      <span>
        <span class="muted">Owner</span> {separated(links, " · ") ?? "Nobody is named"}
      </span>
      {team !== null && (
        <span>
          <span class="muted">Team</span> {team}
        </span>
      )}
      {terms.support.length > 0 && (
        <span>
          <span class="muted">Support</span> {terms.support.join(", ")}
        </span>
      )}
    </>
  );
}

function Guidance({ usage, limitations }: ContractTerms): Html | null {
  if (usage === null && limitations === null) return null;
  return (
    <div class="card padded guidance">
      <Facts
        of={[
          ["Usage", usage],
          ["Limitations", limitations],
        ]}
      />
    </div>
  );
}

function Unenforced({
  states,
  checkedAt,
}: {
  states: readonly CheckSummary[];
  checkedAt: string | null;
}): Html {
  const skipped = groupByReason(states.filter(({ status }) => status === "skipped"));
  const errors = states.filter(({ status }) => status === "error").length;
  return (
    <Section id="unenforced" title="Not enforced">
      {skipped.length + errors === 0 ? (
        <p class="card padded muted">
          {checkedAt === null ? "Not known until the first run." : "Every rule of this contract is enforced."}
        </p>
      ) : (
        <ul class="card findings">
          {errors > 0 && (
            <li>{countOf(errors, "check")} could not be measured. The top of the page says why.</li>
          )}
          {skipped.map((group) => (
            <li>
              <span>
                <GroupName of={group} /> {group[0].message}
                {group.length > 1 && <small>{group.map(({ check }) => check).join(", ")}</small>}
              </span>
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}
