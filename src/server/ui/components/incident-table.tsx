import type { IncidentKind } from "../../../alerting/incidents/incident.ts";
import { countOf, listOf } from "../../../lib/text/format.ts";
import { type IncidentJson, silenceLabel } from "../../queries/incident-json.ts";
import { incidentPath } from "../paths.ts";
import type { Html } from "../page-request.ts";
import { Link } from "./blocks.tsx";
import { CheckName } from "./finding.tsx";
import { Badge, styleOfIncident } from "./status.tsx";
import { Duration, When } from "./time.tsx";

/** A list has only violations, and so names no kind. */
type AnyIncident = IncidentJson & { readonly kind?: IncidentKind };

const SINCE_LABELS = { violation: "Failing since", risk: "At risk since", error: "Not measured since" };

/** Leaves out an object that only repeats its contract's name. */
export function placeOf(contract: string, object: string | null): string {
  const bare = (name: string): string => name.toLowerCase().replace(/[ _-]/g, "");
  return object === null || bare(object) === bare(contract) ? contract : `${contract} / ${object}`;
}

export function sinceLabelOf({ kind = "violation" }: AnyIncident): string {
  return SINCE_LABELS[kind];
}

/** Since when it has been as it is now. */
export function Period(incident: AnyIncident): Html {
  const { openedAt, passingSince, resolvedAt } = incident;
  const label = resolvedAt ? "Ended" : passingSince ? "Not failing since" : sinceLabelOf(incident);
  return (
    <>
      <span class="period">{label}</span> <When at={resolvedAt ?? passingSince ?? openedAt} />
    </>
  );
}

export function Owners({ owners }: Pick<IncidentJson, "owners">): Html {
  return <>{owners.length > 0 ? `Owned by ${listOf(owners)}` : "It has no owner"}</>;
}

/** What fails, or else what failed: the first check, with its column and its message. */
function IncidentSummary({ object, failing, ended }: IncidentJson): Html | null {
  const current = failing.filter(({ passing }) => passing === null);
  const [first, ...others] = current.length > 0 ? current : [...failing, ...ended];
  if (!first) return null;
  return (
    <>
      {current.length === 0 && "Failed: "}
      <CheckName {...first} object={object} />{" "}
      {others.length > 0 && `and ${countOf(others.length, "more check")} · `}
      {first.message}
    </>
  );
}

export function IncidentTable({ incidents }: { incidents: readonly IncidentJson[] }): Html {
  return (
    <div class="card">
      <table class="rows incidents">
        <thead>
          <tr>
            {["State", "Incident", "When", "Duration"].map((label) => (
              <th scope="col">{label}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {incidents.map((incident) => (
            <IncidentRow {...incident} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

function IncidentRow(incident: IncidentJson): Html {
  const { id, contract, object, server, openedAt, resolvedAt, passingSince, causedBy } = incident;
  const silenced = silenceLabel(incident);
  return (
    <tr>
      <td class="state">
        <Badge {...styleOfIncident(incident)} />
      </td>
      <th scope="row">
        <Link to={incidentPath(id)} class="name">
          {placeOf(contract, object)}
        </Link>{" "}
        <span class="muted">{server}</span> {silenced && <span class="tag">{silenced}</span>}{" "}
        {incident.waitingUntil !== null && <span class="tag">waiting</span>}
        <small class="clamp">
          <IncidentSummary {...incident} />
        </small>
        <small>
          <Owners {...incident} />
          {causedBy !== null && (
            <>
              {" "}
              · caused by <Link to={incidentPath(causedBy)}>{causedBy}</Link>
            </>
          )}
        </small>
      </th>
      <td class="opened">
        <Period {...incident} />
      </td>
      <td class="duration">
        <Duration from={openedAt} to={resolvedAt ?? passingSince} />
      </td>
    </tr>
  );
}
