import { oneLine, printable, type Style } from "../../lib/terminal.ts";
import { formatDuration, listOf, truncate } from "../../lib/text/format.ts";
import { SECOND } from "../../lib/time/units.ts";
import {
  type IncidentJson,
  silencedChecks,
  type SilenceJson,
  silenceLabel,
} from "../../server/queries/incident-json.ts";
import type { IncidentDetail } from "../../server/queries/incident.ts";
import { timeOf } from "./result-cells.ts";
import { formatTable, type TableCell } from "./table.ts";

const STYLES: Record<IncidentJson["state"], Style> = {
  open: "red",
  acknowledged: "yellow",
  resolved: "green",
};

export function formatIncidents(incidents: readonly IncidentJson[], now: Date): string {
  return formatTable(
    ["ID", "STATE", "SEVERITY", "CONTRACT", "SERVER", "OBJECT", "OPENED", "FOR", "FAILING"],
    incidents.map((incident): TableCell[] => {
      const { id, state, severity, contract, server, object, openedAt, resolvedAt, failing } = incident;
      const end = resolvedAt === null ? now.getTime() : Date.parse(resolvedAt);
      const isUnrepaired = state === "resolved" && incident.resolution !== "repaired";
      const checks = (state === "resolved" ? incident.ended : failing).map(({ check }) => check);
      return [
        id,
        { text: stateOf(incident), style: isUnrepaired ? "dim" : STYLES[state] },
        severity,
        contract,
        server,
        object ?? "",
        timeOf(openedAt),
        formatDuration(Math.max(0, end - Date.parse(openedAt)) / SECOND),
        listOf(checks, 2),
      ];
    }),
  );
}

export function formatIncident(incident: IncidentDetail): string {
  const { id, severity, owners, failing, ended, timeline } = incident;
  const heading = [
    `${id}: ${placeOf(incident)}`,
    `${severity}, ${stateOf(incident)}${owners.length > 0 ? `, owned by ${listOf(owners)}` : ""}`,
    ...incident.causes.map((each) => `Cause: ${each.table} (${each.incident})`),
    ...incident.affects.map(({ table, incident: other, consumers, isAffected }) => {
      const users = consumers.length > 0 ? `, used by ${listOf(consumers, 10)}` : "";
      return `${isAffected ? "Affects" : "Affected"}: ${table} (${other})${users}`;
    }),
  ];
  const checks = failing.map(({ check, message, sql, silencedUntil, waitingUntil, passing }) =>
    [
      oneLine(silencedUntil ? `${check} (silenced until ${timeOf(silencedUntil)})` : check),
      ...(waitingUntil
        ? [`Waiting: nobody is notified unless it still fails at ${timeOf(waitingUntil)}.`]
        : []),
      ...(passing
        ? [`Not failing since ${timeOf(passing.since)}, and held for flapping. Its last failure:`]
        : []),
      ...failureLines(message, sql),
    ].join("\n  "),
  );
  const past = ended.map(({ check, how, at, message, sql }) =>
    [oneLine(`${check} (${how} at ${timeOf(at)})`), ...failureLines(message, sql)].join("\n  "),
  );
  const events = formatTable(
    ["WHEN", "WHAT", "BY", "DETAIL"],
    timeline.map(({ at, kind, by, detail }) => [timeOf(at), kind, by ?? "", truncate(detail ?? "", 200)]),
  );
  return [heading.map(oneLine).join("\n"), ...checks, ...past, events].join("\n\n");
}

function failureLines(message: string | null, sql: string | null): string[] {
  return [message, sql].flatMap((text) => (text ? printable(text).trim().split("\n") : []));
}

export function formatAcknowledged(incident: IncidentJson): string {
  return oneLine(`${incident.id} (${placeOf(incident)}) is acknowledged by ${incident.acknowledgedBy}.`);
}

export function formatExpected(incident: IncidentJson): string {
  const subject = `${incident.id} (${placeOf(incident)})`;
  const failing = incident.failing.map(({ check }) => check);
  const rest = failing.length > 0 ? `stays open for ${listOf(failing, 10)}` : "is closed";
  return oneLine(`Marked as expected. ${subject} ${rest}.`);
}

export function formatSilence(silence: SilenceJson): string {
  const { id, createdAt, startsAt, endsAt, incident } = silence;
  const start = createdAt < startsAt ? ` from ${timeOf(startsAt)}` : "";
  const limit = incident === null ? "" : " A check that fails later still alerts.";
  return oneLine(
    `Silenced ${scopeOf(silence)}${start} until ${timeOf(endsAt)}.${limit} To end it early: contractd silence --lift ${id}`,
  );
}

export function formatLifted(silence: SilenceJson): string {
  const { startsAt, endsAt } = silence;
  const end = endsAt < startsAt ? "was cancelled before it started" : `ended at ${timeOf(endsAt)}`;
  return oneLine(`The silence on ${scopeOf(silence)} ${end}.`);
}

export function formatSilences({ silences }: { silences: readonly SilenceJson[] }): string {
  if (silences.length === 0) return "No silences.";
  return formatTable(
    ["ID", "SILENCES", "FROM", "UNTIL", "BY", "REASON"],
    silences.map((silence) => [
      silence.id,
      scopeOf(silence),
      timeOf(silence.startsAt),
      timeOf(silence.endsAt),
      silence.by,
      silence.reason,
    ]),
  );
}

function stateOf(incident: IncidentJson): string {
  const { state, resolution } = incident;
  const silenced = silenceLabel(incident);
  if (incident.passingSince) return `${state}, not failing, held for flapping`;
  if (silenced) return `${state}, ${silenced}`;
  if (incident.causedBy && state !== "resolved") return `${state}, caused by ${incident.causedBy}`;
  if (incident.waitingUntil) return `${state}, waiting`;
  if (resolution === "waived") return "waived, not repaired";
  if (resolution === "agedOut") return "aged out, not repaired";
  return resolution === null || resolution === "repaired" ? state : `${state} (${resolution})`;
}

function placeOf({ contract, object, server }: Pick<SilenceJson, "contract" | "object" | "server">): string {
  return `${contract}${object === null ? "" : ` / ${object}`}${server === null ? "" : ` on ${server}`}`;
}

function scopeOf(silence: SilenceJson): string {
  const { warehouse, downstream } = silence;
  if (warehouse !== null) return `the warehouse ${warehouse}`;
  if (downstream !== null)
    return `${placeOf(silence)} and what is downstream (${listOf(downstream, 10) || "nothing"})`;
  return silence.incident === null
    ? placeOf(silence)
    : `${silencedChecks(silence)} in incident ${silence.incident} (${placeOf(silence)})`;
}
