import type { IncidentSearch } from "../../../store/incidents/list.ts";
import type { IncidentList } from "../../queries/incident.ts";
import type { Paging } from "../../queries/paging.ts";
import { Empty, Heading, Link, Pager, PastTheEnd } from "../components/blocks.tsx";
import { Icon } from "../components/icon.tsx";
import { IncidentTable } from "../components/incident-table.tsx";
import { Layout } from "../components/layout.tsx";
import { type Html, usePageRequest } from "../page-request.ts";

interface Props {
  readonly list: IncidentList;
  readonly query: Paging & IncidentSearch;
  /** Those of any incident. */
  readonly owners: readonly string[];
}

const STATES = { unresolved: "Unresolved", open: "Open", acknowledged: "Acknowledged", resolved: "Resolved" };
const SEVERITIES = { error: "Errors", warning: "Warnings" };

export function IncidentsView({ list: { incidents, more }, query, owners }: Props): Html {
  const { contract, q, state, severity, owner, offset } = query;
  const title = contract === undefined ? "Incidents" : `Incidents of ${contract}`;
  const isNarrowed = [contract, q, state, severity, owner].some(Boolean);
  const chosen = owners.find((each) => each.toLowerCase() === owner?.toLowerCase()) ?? owner;
  return (
    <Layout title={title} section="Incidents">
      <Heading title={title}>The unresolved first, and then the newest.</Heading>
      <form class="filters" role="search" action={`${usePageRequest().root}incidents`}>
        <div class="search">
          <Icon name="search" />
          <input
            type="search"
            name="q"
            value={q}
            aria-label="Search"
            placeholder="Search contracts, columns and messages"
          />
        </div>
        <Filter name="state" all="All states" options={Object.entries(STATES)} chosen={state} />
        <Filter name="severity" all="All severities" options={Object.entries(SEVERITIES)} chosen={severity} />
        <Filter
          name="owner"
          all="All owners"
          options={[...new Set([...owners, ...(chosen ? [chosen] : [])])].map((each) => [each, each])}
          chosen={chosen}
        />
        {contract !== undefined && <input type="hidden" name="contract" value={contract} />}
        <button class="button">Apply</button>
        {isNarrowed && <Link to="incidents">Clear</Link>}
      </form>
      {incidents.length > 0 ? (
        <IncidentTable incidents={incidents} />
      ) : offset > 0 ? (
        <PastTheEnd />
      ) : isNarrowed ? (
        <Empty title="No incident matches">Try fewer words, or clear the filters.</Empty>
      ) : (
        <Empty title="No incidents">One opens when a check fails.</Empty>
      )}
      <Pager {...query} more={more} />
    </Layout>
  );
}

interface FilterProps {
  readonly name: string;
  readonly all: string;
  readonly options: readonly (readonly [value: string, label: string])[];
  readonly chosen: string | undefined;
}

function Filter({ name, all, options, chosen }: FilterProps): Html {
  return (
    <select name={name} aria-label={`Filter by ${name}`}>
      <option value="">{all}</option>
      {options.map(([value, label]) => (
        <option value={value} selected={value === chosen}>
          {label}
        </option>
      ))}
    </select>
  );
}
