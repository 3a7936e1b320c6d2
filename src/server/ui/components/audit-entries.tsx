import { formatInstant } from "../../../lib/text/format.ts";
import type { AuditPage } from "../../queries/audit-log.ts";
import { Link, separated } from "./blocks.tsx";
import { When } from "./time.tsx";
import type { Html } from "../page-request.ts";
import { contractPath, incidentPath } from "../paths.ts";

type Entry = AuditPage["entries"][number];

const ACTIONS: Readonly<Record<string, string>> = {
  run: "Run",
  acknowledge: "Acknowledge",
  expect: "Mark as expected",
  silence: "Silence",
  unsilence: "End silence",
  gate: "Gate a batch",
  sign_in: "Sign in",
  sign_out: "Sign out",
};

/** The details that are shown, each with the words before it. */
const DETAILS = {
  warehouse: "the warehouse ",
  downstreamOf: "all that is downstream of ",
  server: "on ",
  object: "the object ",
  checks: "",
  from: "from ",
  until: "until ",
  source: "",
  reason: "",
  note: "",
  groups: "in the groups ",
  error: "",
};

interface Props {
  readonly entries: readonly Entry[];
  /** Whether each entry names its contract. */
  readonly isMixed?: boolean;
}

export function AuditEntries({ entries, isMixed }: Props): Html {
  return (
    <ul class="card findings">
      {entries.map((entry) => (
        <AuditItem {...entry} contract={isMixed ? entry.contract : null} />
      ))}
    </ul>
  );
}

function AuditItem({ at, actor, action, via, contract, outcome, details }: Entry): Html {
  const { incident } = details;
  const texts = Object.entries(DETAILS).flatMap(([key, words]) => {
    const value = details[key];
    if (!value?.length) return [];
    if (typeof value !== "string") return words + value.join(", ");
    return words + (key === "from" || key === "until" ? formatInstant(new Date(value)) : value);
  });
  const links = [
    contract !== null && <Link to={contractPath({ contract })}>{contract}</Link>,
    typeof incident === "string" && <Link to={incidentPath(incident)}>incident {incident}</Link>,
  ].filter(Boolean);
  return (
    <li>
      <span>
        <b>{ACTIONS[action] ?? action}</b> by {actor} ({via}), <When at={at} />{" "}
        {outcome !== "done" && <span class="tag">{outcome}</span>}
        <small>{separated([...links, ...texts], " · ")}</small>
      </span>
    </li>
  );
}
