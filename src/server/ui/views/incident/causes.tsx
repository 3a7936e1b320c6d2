import { countOf, formatNumber, listOf } from "../../../../lib/text/format.ts";
import type { IncidentLineage } from "../../../queries/incident-lineage.ts";
import type { IncidentDetail, UpstreamIncident } from "../../../queries/incident.ts";
import { Link, Section, separated } from "../../components/blocks.tsx";
import { FoldedList } from "../../components/folded-list.tsx";
import { styleOfIncident, type Tone } from "../../components/status.tsx";
import { type DrawnNode, LineageDrawing } from "../../lineage/drawing.tsx";
import type { Html } from "../../page-request.ts";
import { consumerPath, contractPath, incidentPath } from "../../paths.ts";

interface Props {
  readonly incident: IncidentDetail;
  readonly lineage: IncidentLineage;
}

/** A line of the list. A contract's first is also its box in the drawing. */
interface Entry extends DrawnNode {
  /** The line's subject, which may be one table of the contract. */
  readonly table: string;
  readonly checks?: readonly string[];
  readonly owners?: readonly string[];
  readonly consumers?: readonly string[];
}

interface Group {
  readonly title: string;
  readonly note?: string;
  readonly entries: readonly Entry[];
}

/** The incident's causes and what it affects: as a drawing, and as a list that says all that the drawing does. */
export function Causes({ incident, lineage }: Props): Html | null {
  const groups = groupsOf(incident, lineage).filter(({ entries }) => entries.length > 0);
  if (groups.length === 0) return null;
  const { contract: id, name } = incident;
  const own = { id, name, label: "This incident", tone: styleOfIncident(incident).tone, path: undefined };
  const nodes = new Map<string, DrawnNode>([[id, own]]);
  for (const entry of groups.flatMap(({ entries }) => entries))
    if (!nodes.has(entry.id)) nodes.set(entry.id, entry);
  const sourcesOf = (of: string): string[] => [
    ...new Set(lineage.graph.edgesInto(of).map(({ upstream }) => nodes.get(upstream)?.name ?? upstream)),
  ];
  return (
    <Section id="lineage" title="Cause and impact">
      <div class="card impact">
        {nodes.size > 1 && (
          <LineageDrawing
            nodes={[...nodes.values()]}
            edges={lineage.graph.edges.map(({ upstream, downstream }) => ({
              from: upstream,
              to: downstream,
            }))}
            description={`The lineage of ${name} and ${countOf(nodes.size - 1, "other contract")}. The lists that follow say the same.`}
          />
        )}
        {sourcesOf(id).length > 0 && (
          <p class="muted">
            {name} is built on {listOf(sourcesOf(id), 10)}.
          </p>
        )}
        {groups.map(({ title, note, entries }) => (
          <div>
            <h3>
              {title} {entries.length > 1 && <span class="muted">({formatNumber(entries.length)})</span>}
            </h3>
            {note && <small>{note}</small>}
            <FoldedList
              items={entries.map((entry) => (
                <Line {...entry} sources={entry.id === id ? [] : sourcesOf(entry.id)} />
              ))}
            />
          </div>
        ))}
      </div>
    </Section>
  );
}

function groupsOf(
  { contract, causes, upstream, affects }: IncidentDetail,
  lineage: IncidentLineage,
): Group[] {
  const { names, downstream, siblings } = lineage;
  const entry = (id: string, label: string, tone: Tone, incident?: string): Entry => {
    const name = names.get(id) ?? id;
    const path = incident === undefined ? contractPath({ contract: id }) : incidentPath(incident);
    return { id, name, table: name, label, tone, path };
  };
  const fromUpstream = (each: UpstreamIncident, label: string): Entry => {
    const { table, checks, owners, severity, isResolved, isHeldOpen } = each;
    const tone = isResolved || isHeldOpen ? "skipped" : severity === "error" ? "fail" : "warning";
    return { ...entry(each.contract, label, tone, each.incident), table, checks, owners };
  };
  const affected = (isAffected: boolean, label: string, tone: Tone): Entry[] =>
    affects
      .filter((each) => each.isAffected === isAffected)
      .map(({ table, checks, consumers, ...each }) => ({
        ...entry(each.contract, label, tone, each.incident),
        table,
        checks,
        consumers,
      }))
      .toSorted(byTable);
  const named = new Set([contract, ...[...causes, ...upstream, ...affects].map((each) => each.contract)]);
  const rest = [...names.keys()].filter((id) => !named.has(id));
  const unexplained = rest.filter((id) => !siblings.has(id));
  const plain = (ids: readonly string[], label: string, tone: Tone): Entry[] =>
    ids.map((id) => entry(id, label, tone, siblings.get(id))).toSorted(byTable);
  return [
    {
      title: "Caused by",
      note: "What it explains sends no alert of its own, and does not escalate.",
      entries: causes.map((each) => fromUpstream(each, each.isResolved ? "Was the cause" : "Cause")),
    },
    {
      title: "Other incidents upstream",
      note: "They are not known to explain this one.",
      entries: upstream
        .filter((each) => !causes.some((cause) => cause.incident === each.incident))
        .map((each) => fromUpstream(each, labelOf(each))),
    },
    {
      title: "What it affects",
      entries: [...affected(true, "Affected", "fail"), ...affected(false, "Was affected", "skipped")],
    },
    {
      title: "Failing from the same cause",
      entries: plain(
        rest.filter((id) => siblings.has(id)),
        "Same cause",
        "fail",
      ),
    },
    {
      title: "Between it and the incidents upstream",
      entries: plain(
        unexplained.filter((id) => !downstream.has(id)),
        "In between",
        "skipped",
      ),
    },
    {
      title: "Also built on it",
      note: "This incident explains no failure of theirs, but they may hold its bad data.",
      entries: plain(
        unexplained.filter((id) => downstream.has(id)),
        "Built on it",
        "skipped",
      ),
    },
  ];
}

function labelOf({ severity, isResolved, isHeldOpen }: UpstreamIncident): string {
  if (isResolved) return "Resolved";
  if (isHeldOpen) return "Held open";
  return severity === "error" ? "Broken" : "Warning";
}

function byTable(a: Entry, b: Entry): number {
  return a.table.localeCompare(b.table, "en", { numeric: true });
}

function Line(props: Entry & { sources: readonly string[] }): Html {
  const { table, label, tone, path = "", checks = [], owners = [], consumers = [], sources } = props;
  const details = [
    checks.length > 0 && <code>{listOf(checks, 3)}</code>,
    sources.length > 0 && `built on ${listOf(sources, 5)}`,
    owners.length > 0 && `owned by ${listOf(owners)}`,
    consumers.length > 0 && (
      <>used by {separated(consumers.map((each) => <Link to={consumerPath(each)}>{each}</Link>))}</>
    ),
  ];
  return (
    <li>
      <Link to={path}>{table}</Link> <span class={`badge ${tone}`}>{label}</span>
      <small>{separated(details.filter(Boolean), " · ")}</small>
    </li>
  );
}
