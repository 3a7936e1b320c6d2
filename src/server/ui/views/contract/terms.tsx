import { formatDuration } from "../../../../lib/text/format.ts";
import type { ContractDetail } from "../../../queries/contract.ts";
import type { ContractTerms } from "../../../queries/terms.ts";
import { Facts, Panel, separated, Link } from "../../components/blocks.tsx";
import { HEALTH_STYLES, Mark } from "../../components/status.tsx";
import { When } from "../../components/time.tsx";
import { consumerPath, contractPath, withQuery } from "../../paths.ts";
import type { Html } from "../../page-request.ts";

export function TermPanels(contract: ContractDetail): Html {
  const { terms, schedule, onChange, warehouse } = contract;
  return (
    <>
      <Ownership {...terms} />
      <ServiceLevels {...terms} />
      <Consumers {...terms} />
      <Versions {...contract} />
      <Panel title="About">
        <Facts
          of={[
            [
              "Regulations",
              separated(
                terms.regulations.map((each) => <span class="tag">{each}</span>),
                " ",
              ),
            ],
            [
              "Depends on",
              separated(terms.dependsOn.map((id) => <Link to={contractPath({ contract: id })}>{id}</Link>)),
            ],
            ["Warehouse", <Link to={withQuery("", { warehouse })}>{warehouse}</Link>],
            ["Schedule", <code>{schedule}</code>],
            [
              "After each load",
              onChange ? `Once still for ${formatDuration(onChange.settleSeconds)}` : undefined,
            ],
            ["Planned work", terms.maintenance.join("; ")],
            ["Time zone", terms.timezone],
          ]}
        />
      </Panel>
    </>
  );
}

function Ownership({ owners, support, escalation, confirmAfterSeconds: wait }: ContractTerms): Html {
  return (
    <Panel title="Owner and escalation">
      <ol class="steps">
        <li>
          <small>
            Owner, notified {wait ? `once a failure has lasted ${formatDuration(wait)}` : "at once"}
          </small>
          {separated(
            owners.map((owner) => <Link to={withQuery("", { owner })}>{owner}</Link>),
            " · ",
          ) ?? "Nobody is named"}
          {support.length > 0 && <div>{support.join(", ")}</div>}
        </li>
        {escalation.map(({ afterSeconds, to }) => (
          <li>
            <small>Unacknowledged after {formatDuration(afterSeconds)}</small>
            {to.join(", ")}
          </li>
        ))}
      </ol>
    </Panel>
  );
}

function ServiceLevels({ serviceLevels }: ContractTerms): Html {
  return (
    <Panel title="SLAs">
      {serviceLevels.length === 0 && <p class="muted">None is stated.</p>}
      <ul class="entries">
        {serviceLevels.map(({ name, value, element }) => (
          <li>
            <span class="pair">
              <span>{titleOf(name)}</span> <b>{value}</b>
            </span>
            {element && (
              <small>
                <code>{element}</code>
              </small>
            )}
          </li>
        ))}
      </ul>
    </Panel>
  );
}

/** "timeOfAvailability" gives "Time of availability". */
function titleOf(name: string): string {
  return (
    name.charAt(0).toUpperCase() +
    name.slice(1).replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
  );
}

function Consumers({ consumers, notifyConsumersAfterSeconds: delay }: ContractTerms): Html {
  return (
    <Panel title="Consumers">
      {consumers.length === 0 && <p class="muted">None is listed.</p>}
      <ul class="entries">
        {consumers.map(({ name, contacts, uses, version }) => (
          <li>
            <span class="pair">
              <Link to={consumerPath(name)}>{name}</Link> <small>version {version}</small>
            </span>
            <small>{contacts.join(", ")}</small>
            <small>
              {uses
                ? separated(
                    uses.map((use) => <code class="chip">{use}</code>),
                    " ",
                  )
                : "Uses everything"}
            </small>
          </li>
        ))}
      </ul>
      {consumers.length > 0 && delay > 0 && (
        <small>They are notified once a violation has lasted {formatDuration(delay)}.</small>
      )}
    </Panel>
  );
}

function Versions({ contract, major, server, versions, terms }: ContractDetail): Html {
  return (
    <Panel title="Versions">
      <ul class="entries">
        {versions.map((each) => (
          <li>
            <span class="pair">
              <span>
                <Mark {...HEALTH_STYLES[each.status]} />{" "}
                <Link
                  to={contractPath({ contract, ...each })}
                  isCurrent={each.major === major && each.server === server}
                >
                  {each.version} on {each.server}
                </Link>
              </span>
              <span class="tag">{each.lifecycle}</span>
            </span>
            {each.endOfLife !== null && (
              <small>
                Ends at <When at={each.endOfLife} />
              </small>
            )}
          </li>
        ))}
      </ul>
      {terms.noticeSeconds > 0 && (
        <small>A breaking change needs {formatDuration(terms.noticeSeconds)} of notice.</small>
      )}
    </Panel>
  );
}
