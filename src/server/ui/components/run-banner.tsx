import { groupBy } from "../../../lib/collections.ts";
import { countOf } from "../../../lib/text/format.ts";
import type { RecordedResult } from "../../../store/history/results.ts";
import type { RequestOutcome } from "../../../store/run-requests.ts";
import { type Html, usePageRequest } from "../page-request.ts";
import { withQuery } from "../paths.ts";
import { endOf } from "../run-outcome.ts";
import { Link } from "./blocks.tsx";
import { Banner, HEALTH_STYLES } from "./status.tsx";
import { When } from "./time.tsx";

const MAX_CAUSES = 3;

/** What became of "Run now". */
export function RunBanner({ request }: { request: RequestOutcome | undefined }): Html | null {
  const { here } = usePageRequest();
  if (!request) return null;
  const { contract, requestedAt, status, runs } = request;
  if (status === "pending") {
    const again = (
      <Link to={withQuery(here, { request: request.request })} class="button small">
        Refresh
      </Link>
    );
    return (
      <Banner tone="info" icon="clock" label="A run has been requested" action={again}>
        at <When at={requestedAt} />. It is waiting for the warehouse or running, so the results below are
        older.
      </Banner>
    );
  }
  const style = HEALTH_STYLES[status];
  if (runs.every(({ run }) => run === null)) {
    return (
      <Banner {...style} label="The run did not take place.">
        It was requested at <When at={requestedAt} />, and {contract} then stopped being monitored.
      </Banner>
    );
  }
  return (
    <Banner {...style} label="The run has ended">
      at <When at={endOf(request)} />. The status of {contract}: {style.label.toLowerCase()}.
      <Causes results={runs.flatMap(({ results }) => results)} />
    </Banner>
  );
}

/** The worst first. An error that many checks share, such as a failed connection, is given once. */
function Causes({ results }: { results: readonly RecordedResult[] }): Html {
  const rankOf = ({ status, severity }: RecordedResult): number =>
    status === "error" ? 1 : severity === "error" ? 0 : 2;
  const sorted = results.toSorted((a, b) => rankOf(a) - rankOf(b));
  const causes = [
    ...groupBy(sorted, ({ status, check, message }) => (status === "error" ? message : check)).values(),
  ];
  const others = causes.slice(MAX_CAUSES).flat().length;
  return (
    <>
      {causes.slice(0, MAX_CAUSES).map((same) => (
        <small>
          {same.length > 1 ? countOf(same.length, "check") : <code>{same[0]?.check}</code>}:{" "}
          {same[0]?.message}
        </small>
      ))}
      {others > 0 && <small>And {countOf(others, "more check")}.</small>}
    </>
  );
}
