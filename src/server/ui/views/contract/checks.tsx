import type { Method, Status } from "../../../../checks/result.ts";
import { describeSegment } from "../../../../checks/segments/key.ts";
import { countOf } from "../../../../lib/text/format.ts";
import { type ChartedCheck, type CheckPage, type CheckSummary, isRoutine } from "../../../queries/checks.ts";
import type { Paging } from "../../../queries/paging.ts";
import { Chart } from "../../chart/chart.tsx";
import { Pager, PastTheEnd, Section, Link } from "../../components/blocks.tsx";
import { CheckName, Since, Trail } from "../../components/finding.tsx";
import { Icon } from "../../components/icon.tsx";
import { Badge, styleOfResult, Mark } from "../../components/status.tsx";
import { incidentPath, withQuery } from "../../paths.ts";
import { type Html, usePageRequest } from "../../page-request.ts";
import { mainErrorsOf } from "./banners.tsx";

export type ChecksQuery = Paging & { readonly days: number };

/** For the results that build on an earlier run's. */
const METHOD_NOTES: Partial<Record<Method, string>> = {
  reused: "Reused: the table has not changed since it was measured.",
  incremental: "Incremental: the rows written since the run before were added to its result.",
};

const PERIODS = { "24 hours": 1, "7 days": 7, "30 days": 30, "90 days": 90 };

/** The checks that get no card are folded by their status, under these words. */
const FOLDS: readonly (readonly [Status | null, string])[] = [
  ["error", " that could not be measured"],
  [null, " with no result yet"],
  ["pass", ", with no failure"],
];

/** Segments are listed at once up to this many. */
const OPEN_SEGMENTS = 5;

interface Props {
  readonly page: CheckPage;
  readonly states: readonly CheckSummary[];
  readonly query: ChecksQuery;
}

/** Checks with a history of interest get a card, and the rest a collapsed row. */
export function Checks({ page, states, query }: Props): Html {
  const { here } = usePageRequest();
  const inBanner = new Set(mainErrorsOf(states).flatMap((group) => group.map(({ check }) => check)));
  const checks = page.checks.map((check) =>
    inBanner.has(check.check) ? { ...check, message: "See the error at the top of the page." } : check,
  );
  const cards = checks.filter(hasCard);
  const periods = (
    <nav class="segments" aria-label="Period of the charts">
      {Object.entries(PERIODS).map(([label, days]) => (
        <Link to={`${withQuery(here, { days })}#checks`} isCurrent={days === query.days}>
          {label}
        </Link>
      ))}
    </nav>
  );
  return (
    <Section id="checks" title="Checks" aside={periods}>
      <div class="checks">
        {cards.map((check) => (
          <CheckCard check={check} page={page} />
        ))}
      </div>
      {FOLDS.map(([status, words]) => {
        const folded = checks.filter((check) => check.status === status && !hasCard(check));
        const title = countOf(folded.length, cards.length > 0 ? "more check" : "check") + words;
        const isOpen = status === "pass" && cards.length === 0;
        return (
          folded.length > 0 && <FoldedChecks checks={folded} page={page} title={title} isOpen={isOpen} />
        );
      })}
      {checks.length === 0 && page.total > 0 && <PastTheEnd />}
      <Pager {...query} more={page.more} total={page.total} />
    </Section>
  );
}

/** A run that could not measure a check says nothing of the data, and so unfolds nothing. */
function hasCard(check: ChartedCheck): boolean {
  if (check.status === "fail" || check.totals.failures > 0) return true;
  return !isRoutine(check) && (check.status === "pass" || check.history.some(({ value }) => value !== null));
}

interface FoldProps {
  readonly checks: readonly ChartedCheck[];
  readonly page: CheckPage;
  readonly title: string;
  readonly isOpen: boolean;
}

function FoldedChecks({ checks, page, title, isOpen }: FoldProps): Html {
  return (
    <details class="card quiet" open={isOpen}>
      <summary>
        <Mark {...styleOfResult({ status: checks[0]?.status ?? null, severity: "error" })} />
        <b>{title}</b>
        <Icon name="chevron" />
      </summary>
      {checks.map((check) => (
        <details>
          <summary>
            <CheckName {...check} />
            <span class="muted">{check.message}</span>
            <Icon name="chevron" />
          </summary>
          <Chart check={check} period={page} isPlain />
        </details>
      ))}
    </details>
  );
}

function CheckCard({ check, page }: { check: ChartedCheck; page: CheckPage }): Html {
  const { message, description, method, incident } = check;
  return (
    <article class="card check">
      <header>
        <h3>
          <CheckName {...check} />
        </h3>
        <Badge {...styleOfResult(check)} />
      </header>
      <p>
        {message ?? "Not measured yet"}
        {description && <small>{description}</small>}
        {method && METHOD_NOTES[method] && <small>{METHOD_NOTES[method]}</small>}
        <Trail>
          <Since {...check} />
          {incident !== null && <Link to={incidentPath(incident)}>View incident</Link>}
        </Trail>
      </p>
      <Segments {...check} />
      <Chart check={check} period={page} />
    </article>
  );
}

function Segments({ segments = [], severity, value }: ChartedCheck): Html | null {
  if (segments.length === 0) return null;
  const listed = segments.filter(({ status }) => status === "fail").length;
  // The value of a check with segments is how many of them fail.
  const failing = Math.max(listed, value ?? 0);
  const title = [
    failing > listed && `The worst ${listed} of`,
    failing > 0 && countOf(failing, "failing segment"),
    failing > 0 && segments.length > listed && "and",
    segments.length > listed && `${countOf(segments.length - listed, "segment")} not measured`,
  ];
  return (
    <details class="fold" open={segments.length <= OPEN_SEGMENTS}>
      <summary>
        {title.filter(Boolean).join(" ")} <Icon name="chevron" />
      </summary>
      <ul class="scroll segment-list" tabindex={segments.length > OPEN_SEGMENTS ? 0 : undefined}>
        {segments.map(({ key, status, message }) => (
          <li>
            <Mark {...styleOfResult({ status, severity })} />
            <span>
              <b>{describeSegment(key)}</b> <span class="muted">{message}</span>
            </span>
          </li>
        ))}
      </ul>
    </details>
  );
}
