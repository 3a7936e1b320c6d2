import { countOf, formatNumber, listOf } from "../../../lib/text/format.ts";
import type { MonitorState } from "../../queries/monitor.ts";
import { FACETS, type Overview, type OverviewQuery } from "../../queries/overview.ts";
import { type Health, HEALTHS } from "../../../store/history/health.ts";
import { Empty, Heading, Pager, PastTheEnd, Link } from "../components/blocks.tsx";
import { ContractTable } from "../components/contract-table.tsx";
import { Icon } from "../components/icon.tsx";
import { Layout } from "../components/layout.tsx";
import { HEALTH_STYLES, Banner } from "../components/status.tsx";
import { StripLegend } from "../components/strip.tsx";
import { When } from "../components/time.tsx";
import { consumerPath, withQuery } from "../paths.ts";
import { type Html, usePageRequest } from "../page-request.ts";

interface Props {
  readonly overview: Overview;
  readonly query: OverviewQuery;
}

export function OverviewView({ overview, query }: Props): Html {
  const { contracts, statuses, monitor } = overview;
  const isNarrowed = [query.q, ...FACETS.map((facet) => query[facet])].some(Boolean);
  const isFiltered = isNarrowed || query.status !== undefined;
  return (
    <Layout title="Contracts" section="Contracts">
      <Heading title={headlineOf(statuses, query.status, isNarrowed)} />
      <MonitorBanners {...monitor} />
      {overview.consumer && <ConsumerBanner {...overview.consumer} />}
      <Tiles overview={overview} query={query} />
      <Filters overview={overview} query={query} canClear={isFiltered} />
      {contracts.length > 0 && <ContractTable rows={contracts} />}
      {contracts.length > 0 && <StripLegend />}
      {contracts.length === 0 && overview.total > 0 && <PastTheEnd />}
      {overview.total === 0 && isFiltered && (
        <Empty title="Nothing to show">
          {query.q ? "Try fewer words, or" : "Choose another filter, or"} <Link to="">clear the filters</Link>
          .
        </Empty>
      )}
      {overview.total === 0 && !isFiltered && (
        <Empty title="Nothing is monitored yet">
          Add an active contract to the folder that <code>contracts</code> names, or run{" "}
          <code>contractd doctor</code>.
        </Empty>
      )}
      <Pager {...query} more={overview.more} total={overview.total} />
    </Layout>
  );
}

/** What is said of the contracts with each status: of one, and of several. */
const PREDICATES: Readonly<Record<Health, readonly [string, string]>> = {
  fail: ["is broken", "are broken"],
  error: ["has unmeasured checks", "have unmeasured checks"],
  unknown: ["has no recent result", "have no recent result"],
  warning: ["has a warning", "have warnings"],
  pass: ["is healthy", "are healthy"],
};

/** It is about the status that is filtered for, else the worst. `isNarrowed` says whether another filter is set. */
export function headlineOf(
  statuses: Overview["statuses"],
  status: Health | undefined,
  isNarrowed: boolean,
): string {
  const noun = isNarrowed ? "matching contract" : "contract";
  const all = HEALTHS.reduce((sum, health) => sum + statuses[health], 0);
  const subject = status ?? HEALTHS.find((health) => statuses[health] > 0);
  if (all === 0 || subject === undefined) return isNarrowed ? "No contract matches" : "Contracts";
  const [count, [one, many]] = [statuses[subject], PREDICATES[subject]];
  if (count === 0) return `No ${noun} ${one}`;
  if (subject === "pass" && count === all)
    return all === 1 ? `The one ${noun} ${one}` : `All ${countOf(all, noun)} ${many}`;
  return `${formatNumber(count)} of ${countOf(all, noun)} ${count === 1 ? one : many}`;
}

function ConsumerBanner({ consumer, status, withdrawn }: NonNullable<Overview["consumer"]>): Html {
  const { label, ...style } = HEALTH_STYLES[status];
  const action = (
    <Link to={consumerPath(consumer)} class="button small">
      View consumer
    </Link>
  );
  return (
    <Banner {...style} label={`${consumer}: ${label}.`} action={action}>
      Each status below counts only what this consumer reads.
      {withdrawn.map(({ contract, results }) => (
        <p>
          <code>{contract}</code> is not listed: {results[0]?.message}.
        </p>
      ))}
    </Banner>
  );
}

function MonitorBanners({ storeFailure, overdue, undelivered, troubles }: MonitorState): Html {
  const style = { tone: "warning", icon: "clock" } as const;
  return (
    <>
      {storeFailure !== undefined && (
        <Banner {...HEALTH_STYLES.error} label="Results are not being recorded.">
          {storeFailure}
        </Banner>
      )}
      {overdue && (
        <Banner {...style} label="The monitor is behind.">
          {countOf(overdue.count, "contract has", "contracts have")} missed a run, the first at{" "}
          <When at={overdue.since} />. What is shown may be out of date.
        </Banner>
      )}
      {undelivered && (
        <Banner {...style} label="Alerts are delayed.">
          {countOf(undelivered.count, "alert is", "alerts are")} waiting to be sent, the oldest since{" "}
          <When at={undelivered.since} />.
        </Banner>
      )}
      {troubles.length > 0 && (
        <Banner {...HEALTH_STYLES.warning} label="The monitor needs attention.">
          {listOf(
            troubles.map(({ title }) => title),
            3,
          )}
        </Banner>
      )}
    </>
  );
}

function Tiles({ overview: { statuses }, query }: Props): Html {
  const { here } = usePageRequest();
  return (
    <nav class="tiles" aria-label="Filter by status">
      {HEALTHS.map((health) => {
        const { tone, icon, label } = HEALTH_STYLES[health];
        const isCurrent = query.status === health;
        const to = withQuery(here, { status: isCurrent ? undefined : health, offset: undefined });
        return (
          <Link to={to} class={`card tile ${statuses[health] > 0 ? tone : "none"}`} isCurrent={isCurrent}>
            <span>
              <Icon name={icon} />
              {label}
            </span>{" "}
            <b>{formatNumber(statuses[health])}</b>
          </Link>
        );
      })}
    </nav>
  );
}

function Filters({ overview: { choices }, query, canClear }: Props & { canClear: boolean }): Html {
  return (
    <form class="filters" role="search" action={usePageRequest().root}>
      <div class="search">
        <Icon name="search" />
        <input
          type="search"
          name="q"
          value={query.q}
          maxlength={200}
          aria-label="Search"
          placeholder="Search contracts, columns and teams"
        />
      </div>
      {FACETS.map((facet) => {
        const wanted = query[facet];
        const chosen =
          choices[facet].find((value) => value.toLowerCase() === wanted?.toLowerCase()) ?? wanted;
        const values = new Set([...choices[facet], ...(chosen === undefined ? [] : [chosen])]);
        return (
          <select name={facet} aria-label={`Filter by ${facet}`}>
            <option value="">All {facet}s</option>
            {[...values].map((value) => (
              <option value={value} selected={value === chosen}>
                {value}
              </option>
            ))}
          </select>
        );
      })}
      {query.status && <input type="hidden" name="status" value={query.status} />}
      <button class="button">Apply</button>
      {canClear && <Link to="">Clear</Link>}
    </form>
  );
}
