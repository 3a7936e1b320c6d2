import { elementOfResult, usesElement } from "../../../checks/affected-consumers.ts";
import { countOf } from "../../../lib/text/format.ts";
import { medianBySince } from "../../queries/checks.ts";
import type { UsedFinding } from "../../queries/consumer-record.ts";
import type { ConsumerDetail, ConsumedContract } from "../../queries/consumer.ts";
import type { Paging } from "../../queries/paging.ts";
import { type Health, isUsable } from "../../../store/history/health.ts";
import { Facts, Heading, Pager, PastTheEnd, Section, separated, Link } from "../components/blocks.tsx";
import { ContractTable } from "../components/contract-table.tsx";
import { GroupName, groupByReason, Since, Trail } from "../components/finding.tsx";
import { Icon } from "../components/icon.tsx";
import { Layout } from "../components/layout.tsx";
import { Badge, HEALTH_STYLES, styleOfResult, Mark } from "../components/status.tsx";
import { Strip, StripLegend } from "../components/strip.tsx";
import { Ago, When } from "../components/time.tsx";
import { contractPath, incidentPath } from "../paths.ts";
import type { Html } from "../page-request.ts";

const SUMMARIES: Readonly<Record<Health, string>> = {
  fail: "Something that this consumer reads is broken.",
  error: "Something that this consumer reads could not be checked.",
  unknown: "Something that this consumer reads has no recent result.",
  warning: "Nothing that this consumer reads is broken, but there is a warning.",
  pass: "All that this consumer reads passes its checks.",
};

const MAX_FINDINGS = 5;

export function ConsumerView({
  consumer: detail,
  paging,
}: {
  consumer: ConsumerDetail;
  paging: Paging;
}): Html {
  const { consumer, status, contracts, upstream, more, total } = detail;
  return (
    <Layout title={consumer} section="Consumers">
      <Heading
        above={<Link to="consumers">Consumers</Link>}
        title={consumer}
        badge={<Badge {...HEALTH_STYLES[status]} />}
      >
        {SUMMARIES[status]}
      </Heading>
      <Section id="reads" title="What it reads">
        {contracts.map((each) => (
          <DependencyCard {...each} />
        ))}
        {total > 0 && contracts.length === 0 && <PastTheEnd />}
        <Pager {...paging} more={more} total={total} />
      </Section>
      {upstream.length > 0 && (
        <Section id="upstream" title="What that depends on">
          <ContractTable rows={upstream} />
        </Section>
      )}
      <StripLegend />
    </Layout>
  );
}

function DependencyCard(used: ConsumedContract): Html {
  const { contract, version, server, owner, status, checkedAt, results, uses, endOfLife, whole } = used;
  const chips = uses?.map((use) => <UseChip use={use} results={results} />);
  const groups = groupByReason(results);
  return (
    <article class="card dependency">
      <header>
        <Badge {...HEALTH_STYLES[status]} />
        <h3>
          {whole ? (
            <Link to={contractPath(whole)} class="name">
              {whole.name ?? contract}
            </Link>
          ) : (
            contract
          )}{" "}
          <span class="muted">{[version, server].filter(Boolean).join(" · ")}</span>
        </h3>
        {whole && <Strip days={whole.days} daysViolatedElsewhere={used.daysViolatedElsewhere} />}
      </header>
      <Facts
        of={[
          ["Uses", whole && (chips ? separated(chips, " ") : "Everything")],
          ["Owner", whole ? separated(whole.owners, " · ") : owner],
          ["Last run", checkedAt && <Ago at={checkedAt} />],
          ["Version ends", endOfLife && <When at={endOfLife} />],
          [
            "Elsewhere",
            whole?.status === "fail" &&
              isUsable(status) &&
              "The contract is broken in a part that this consumer doesn’t use.",
          ],
        ]}
      />
      {groups.length > 0 && <Findings groups={groups.slice(0, MAX_FINDINGS)} />}
      {groups.length > MAX_FINDINGS && (
        <details class="fold">
          <summary>
            {countOf(groups.length - MAX_FINDINGS, "more finding")} <Icon name="chevron" />
          </summary>
          <Findings groups={groups.slice(MAX_FINDINGS)} />
        </details>
      )}
    </article>
  );
}

/** Marked with the worst failure that affects it. `results` has the worst first. */
function UseChip({ use, results }: { use: string; results: readonly UsedFinding[] }): Html {
  const failure = results.find(
    (result) => result.status === "fail" && usesElement({ uses: [use] }, elementOfResult(result)),
  );
  const style = failure && styleOfResult(failure);
  return (
    <code class={style ? `chip affected ${style.tone}` : "chip"}>
      {style && <Mark {...style} />}
      {use}
    </code>
  );
}

function Findings({ groups }: { groups: readonly [UsedFinding, ...UsedFinding[]][] }): Html {
  return (
    <ul class="findings">
      {groups.map((group) => {
        const [first] = group;
        return (
          <li>
            <Mark {...styleOfResult(first)} />
            <span>
              <GroupName of={group} /> {first.message}
              <Trail>
                <Since {...(medianBySince(group) ?? first)} />
                {first.incident !== null && <Link to={incidentPath(first.incident)}>View incident</Link>}
              </Trail>
            </span>
          </li>
        );
      })}
    </ul>
  );
}
