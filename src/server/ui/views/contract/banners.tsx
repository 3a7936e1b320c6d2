import { countOf, formatInstant } from "../../../../lib/text/format.ts";
import { type CheckSummary, medianBySince, oldestFirst } from "../../../queries/checks.ts";
import type { ContractDetail } from "../../../queries/contract.ts";
import type { IncidentJson } from "../../../queries/incident-json.ts";
import { Link } from "../../components/blocks.tsx";
import { CheckName, GroupName, groupByReason, Trail } from "../../components/finding.tsx";
import { Silences } from "../../components/silences.tsx";
import { Banner, HEALTH_STYLES } from "../../components/status.tsx";
import { When } from "../../components/time.tsx";
import type { Html } from "../../page-request.ts";
import { incidentPath } from "../../paths.ts";

const MAX_REASONS = 3;

interface Props {
  readonly contract: ContractDetail;
  /** All of its checks, on whichever page they are. */
  readonly states: readonly CheckSummary[];
}

/** The reason for the contract's status comes before its other findings. */
export function Banners({ contract, states }: Props): Html {
  const { major, overdueSince, incidents, silences, maintenanceUntil, versions, lifecycle, terms } = contract;
  const endOfLife = versions.find((each) => each.major === major)?.endOfLife;
  const open = incidents.filter(({ state }) => state !== "resolved");
  const bannerOf = (incident: IncidentJson): Html => <IncidentBanner incident={incident} states={states} />;
  return (
    <>
      {overdueSince !== null && (
        <Banner tone="warning" icon="clock" label="The monitor is behind.">
          A run has been missing since <When at={overdueSince} />, so these results may be out of date.
        </Banner>
      )}
      {contract.status !== "fail" && <UnmeasuredBanner states={states} />}
      {open.filter(({ severity }) => severity === "error").map(bannerOf)}
      {contract.status === "fail" && <UnmeasuredBanner states={states} />}
      {open.filter(({ severity }) => severity !== "error").map(bannerOf)}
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

/** The errors that the banner gives, each with its checks. The most common come first. */
export function mainErrorsOf(states: readonly CheckSummary[]): [CheckSummary, ...CheckSummary[]][] {
  return groupByReason(states.filter(({ status }) => status === "error"))
    .toSorted((a, b) => b.length - a.length)
    .slice(0, MAX_REASONS);
}

function sinceOf(state: CheckSummary | undefined): string {
  return state?.since ? ` since ${formatInstant(new Date(state.since))}` : "";
}

function UnmeasuredBanner({ states }: Pick<Props, "states">): Html | null {
  const errors = states.filter(({ status }) => status === "error");
  if (errors.length === 0) return null;
  const groups = mainErrorsOf(states);
  const others = errors.length - groups.flat().length;
  const label = `${countOf(errors.length, "check")} could not be measured${sinceOf(medianBySince(errors))}.`;
  return (
    <Banner {...HEALTH_STYLES.error} label={label}>
      {groups.map((group) => (
        <p>
          {(groups.length > 1 || group.length === 1) && <GroupName of={group} />} {group[0].message}
        </p>
      ))}
      {others > 0 && <small>The errors of {countOf(others, "more check")} are below.</small>}
    </Banner>
  );
}

/** It goes by the latest results, since an incident stays open while its checks flap or can't be measured. */
function IncidentBanner({ incident, states }: Pick<Props, "states"> & { incident: IncidentJson }): Html {
  const { id, object, severity, failing, acknowledgedBy } = incident;
  const own = states.filter(({ check }) => failing.some((each) => each.check === check));
  const [first, ...others] = oldestFirst(own.filter(({ status }) => status === "fail"));
  const action = (
    <Link to={incidentPath(id)} class="button small">
      View incident
    </Link>
  );
  if (!first) {
    const label = `An incident${object === null ? "" : ` on ${object}`} is still open.`;
    return (
      <Banner tone="info" icon="clock" label={label} action={action}>
        {own.every(({ status }) => status === "pass")
          ? "Its checks pass, and it resolves once they have passed for long enough."
          : "What failed has not been measured since."}
      </Banner>
    );
  }
  const style = HEALTH_STYLES[severity === "error" ? "fail" : "warning"];
  return (
    <Banner {...style} label={`${style.label}${sinceOf(first)}.`} action={action}>
      <CheckName {...first} />
      <p>{first.message}</p>
      <Trail>
        {others.length > 0 && <span>{countOf(others.length, "more failing check")}</span>}
        {acknowledgedBy !== null && <span>Acknowledged by {acknowledgedBy}</span>}
      </Trail>
    </Banner>
  );
}
