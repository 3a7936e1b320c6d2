import { formatInstant } from "../../../../lib/text/format.ts";
import type { AuditPage } from "../../../queries/audit-log.ts";
import { Link, Section, separated } from "../../components/blocks.tsx";
import { When } from "../../components/time.tsx";
import type { Html } from "../../page-request.ts";
import { incidentPath, withQuery } from "../../paths.ts";

type Entry = AuditPage["entries"][number];

const ACTIONS: Readonly<Record<string, string>> = {
  run: "Run",
  acknowledge: "Acknowledge",
  expect: "Mark as expected",
  silence: "Silence",
  unsilence: "End silence",
  gate: "Gate a batch",
};

/** The details that are shown, each with the words before it. */
const DETAILS = {
  warehouse: "the warehouse ",
  downstreamOf: "all that is downstream of ",
  object: "the object ",
  from: "from ",
  until: "until ",
  source: "",
  reason: "",
  note: "",
  error: "",
};

export function AuditLog({ contract, page }: { contract: string; page: AuditPage }): Html {
  const all = <Link to={withQuery("api/v1/audit-log", { contract })}>See all, as JSON</Link>;
  return (
    <Section id="audit" title="Audit log" aside={page.more && all}>
      {page.entries.length === 0 ? (
        <p class="card padded muted">Nobody has acted on this contract.</p>
      ) : (
        <ul class="card findings">
          {page.entries.map((entry) => (
            <AuditItem {...entry} />
          ))}
        </ul>
      )}
    </Section>
  );
}

function AuditItem({ at, actor, action, via, outcome, details }: Entry): Html {
  const { incident } = details;
  const texts = Object.entries(DETAILS).flatMap(([key, words]) => {
    const value = details[key];
    if (typeof value !== "string") return [];
    return words + (key === "from" || key === "until" ? formatInstant(new Date(value)) : value);
  });
  const links =
    typeof incident === "string" ? [<Link to={incidentPath(incident)}>incident {incident}</Link>] : [];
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
