import type { OverviewRow as Row } from "../../queries/overview.ts";
import { countOf } from "../../../lib/text/format.ts";
import { contractPath, elementAnchor, incidentPath } from "../paths.ts";
import type { Html } from "../page-request.ts";
import { Link } from "./blocks.tsx";
import { CheckName, Since, Trail } from "./finding.tsx";
import { Badge, HEALTH_STYLES } from "./status.tsx";
import { Objective, attainmentPercent, Strip } from "./strip.tsx";
import { Ago } from "./time.tsx";

const MAX_OWNERS = 3;
const MAX_HITS = 5;

export function ContractTable({ rows }: { rows: readonly Row[] }): Html {
  return (
    <div class="card">
      <table class="rows contracts">
        <thead>
          <tr>
            {["Status", "Contract", "Owner", "Last run", "SLO", "Last 30 days"].map((label) => (
              <th scope="col">{label}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <ContractRow {...row} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

function ContractRow(row: Row): Html {
  const { contract, name, version, server, lifecycle, status, owners, checkedAt, overdueSince, compliance } =
    row;
  return (
    <tr>
      <td class="state">
        <Badge {...HEALTH_STYLES[status]} />
      </td>
      <th scope="row">
        <Link to={contractPath(row)} class="name">
          {name ?? contract}
        </Link>{" "}
        <span class="muted">
          {version} · {server}
        </span>{" "}
        {lifecycle !== "active" && <span class="tag">{lifecycle}</span>}
        <Finding {...row} />
        {row.wholeStatus === "fail" && status !== "fail" && (
          <small>Broken in a part that this consumer doesn’t use</small>
        )}
        <Hits {...row} />
      </th>
      <td class="owner">
        {owners.length > 0 && <span class="label">Owner </span>}
        {owners.length === 0 && <span class="muted">No owner</span>}
        {owners.slice(0, MAX_OWNERS).map((owner) => (
          <div>{owner}</div>
        ))}
        {owners.length > MAX_OWNERS && <small>and {owners.length - MAX_OWNERS} more</small>}
        {row.team !== null && <small>{row.team}</small>}
      </td>
      <td class="last-run">
        {checkedAt !== null && <span class="label">Last run </span>}
        {checkedAt === null ? <span class="muted">Not yet run</span> : <Ago at={checkedAt} />}
        {overdueSince !== null && <small class="missed">Overdue</small>}
      </td>
      <td class="slo">
        <span class="label">SLO </span>
        <b>{attainmentPercent(compliance)}</b>
        <Objective of={compliance} />
      </td>
      <td class="days">
        <Strip {...row} />
      </td>
    </tr>
  );
}

function Finding({ problem, counts, overdueSince }: Row): Html | null {
  if (!problem) {
    if (counts.pass === 0) return null;
    return (
      <small>
        {countOf(counts.pass, "check")} passed{overdueSince !== null && " when it last ran"}
      </small>
    );
  }
  const { status, message, incident, acknowledgedBy } = problem;
  // Errors mostly share their cause, so the name of one check would mislead.
  const unmeasured = status === "error" && counts.error > 1 ? counts.error : 0;
  const others = counts.fail + counts.error - (status === "unknown" ? 0 : Math.max(1, unmeasured));
  return (
    <>
      <small class="clamp" title={message}>
        {unmeasured > 0 ? (
          <span class="check-name">{countOf(unmeasured, "check")} could not be measured.</span>
        ) : (
          <CheckName {...problem} />
        )}{" "}
        {message}
      </small>
      <Trail>
        <Since {...problem} />
        {others > 0 && <span>{countOf(others, "more problem")}</span>}
        {acknowledgedBy !== null && <span>Acknowledged by {acknowledgedBy}</span>}
        {incident !== null && <Link to={incidentPath(incident)}>View incident</Link>}
      </Trail>
    </>
  );
}

/** The tables and columns that a search matched, each linked to its entry. */
function Hits({ hits = [], ...row }: Row): Html | null {
  if (hits.length === 0) return null;
  return (
    <small class="trail hits">
      <span>Matches</span>
      {hits.slice(0, MAX_HITS).map((hit) => (
        <Link to={`${contractPath(row)}#${elementAnchor(hit)}`}>
          <code>{[hit.object, hit.property].filter(Boolean).join(".")}</code>
          {hit.physicalNames.length > 0 && ` (${hit.physicalNames.join(", ")})`}
        </Link>
      ))}
      {hits.length > MAX_HITS && <span>and {hits.length - MAX_HITS} more</span>}
    </small>
  );
}
