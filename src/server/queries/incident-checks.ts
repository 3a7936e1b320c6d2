import type { Knex } from "knex";
import { diagnosisFacts } from "../../alerting/incidents/evidence.ts";
import type { Evidence, Incident } from "../../alerting/incidents/incident.ts";
import { factsOf } from "../../alerting/messages/phrases.ts";
import type { Fact } from "../../channels/notification.ts";
import { loadLastFailures } from "../../store/history/last-failures.ts";
import type { RecordedSegment } from "../../store/history/segments.ts";
import { notifiedFindings } from "../../store/outbox/sent.ts";
import type { IncidentJson } from "./incident-json.ts";

/** What is known of a check's last failure in an incident, beyond its message. */
export interface FailureDetail {
  readonly sql: string | null;
  readonly facts: readonly Fact[];
  /** Gives the values that the diagnosis may not state. */
  readonly diagnosisSql: string | null;
  /** For a check with `by`, worst first. They go when their run is pruned. */
  readonly segments: readonly RecordedSegment[];
}

export interface IncidentChecks {
  readonly failing: readonly (IncidentJson["failing"][number] & FailureDetail)[];
  readonly ended: readonly (IncidentJson["ended"][number] & FailureDetail)[];
}

export async function readIncidentChecks(
  db: Knex,
  incident: Incident,
  json: IncidentJson,
): Promise<IncidentChecks> {
  const { id, target, problems, endings } = incident;
  const last = await loadLastFailures(db, target, [
    ...problems.map(({ check, since, confirmedAt }) => ({ check, from: since, to: confirmedAt })),
    ...endings.map(({ check, since, at }) => ({ check, from: since, to: at })),
  ]);
  // Version 0.1.0 dropped the evidence of a check that ended. Its alert and the history may still have some.
  const notified = endings.some(({ evidence }) => !evidence) ? await notifiedFindings(db, id) : [];
  return {
    failing: json.failing.map((each, index) => ({
      ...each,
      ...detailOf(problems[index]?.evidence),
      segments: last[index]?.segments ?? [],
    })),
    ended: json.ended.map((each, index) => {
      const [ending, result] = [endings[index], last[problems.length + index]];
      const segments = result?.segments ?? [];
      if (ending?.evidence) return { ...each, ...detailOf(ending.evidence), segments };
      const finding = notified.findLast(({ title }) => title === ending?.title);
      return {
        ...each,
        property: result?.property ?? null,
        message: finding?.text ?? result?.message ?? null,
        sql: finding?.sql ?? null,
        facts: factsOf({ Diagnosis: ending?.diagnosis }),
        diagnosisSql: null,
        segments,
      };
    }),
  };
}

function detailOf(evidence: Evidence | undefined): Omit<FailureDetail, "segments"> {
  return {
    sql: evidence?.sql ?? null,
    facts: evidence ? [...diagnosisFacts(evidence), ...evidence.facts] : [],
    diagnosisSql: evidence?.diagnosis?.sql ?? null,
  };
}
