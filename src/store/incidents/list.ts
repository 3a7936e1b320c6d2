import type { Knex } from "knex";
import type { IncidentEvent } from "../../alerting/incidents/change.ts";
import type { Incident, Target } from "../../alerting/incidents/incident.ts";
import type { Severity } from "../../checks/check.ts";
import { selectRows } from "../sql.ts";

const STATES = {
  unresolved: "resolved_at IS NULL",
  open: "resolved_at IS NULL AND acknowledged_at IS NULL",
  acknowledged: "resolved_at IS NULL AND acknowledged_at IS NOT NULL",
  resolved: "resolved_at IS NOT NULL",
} as const;

export interface IncidentSearch {
  readonly contract?: string | undefined;
  /** Words, all of which must be found. */
  readonly q?: string | undefined;
  readonly state?: keyof typeof STATES | undefined;
  readonly severity?: Severity | undefined;
  readonly owner?: string | undefined;
}

export interface IncidentFilter extends IncidentSearch {
  /** Narrows it to one major on one server. */
  readonly target?: Pick<Target, "major" | "server">;
  /** Whether to include the resolved ones, where `state` does not say. */
  readonly all: boolean;
  readonly limit: number;
  readonly offset: number;
}

export interface RecordedEvent {
  readonly at: Date;
  readonly kind: IncidentEvent["kind"];
  readonly by: string | null;
  readonly detail: string | null;
}

/** What a row of the list may show. The offending values in `body` are not searched, or a reader could guess them. */
const SEARCHED = `concat_ws(' ', incident_id, contract_id, server, object, owner, (
  SELECT string_agg(concat_ws(' ', b.contract ->> 'name', c."check", c.property, c.title, c.evidence ->> 'text'), ' ')
  FROM jsonb_to_record(body::jsonb) AS b (contract jsonb, problems jsonb, endings jsonb),
    jsonb_to_recordset(b.problems || b.endings) AS c ("check" text, property text, title text, evidence jsonb)))`;

// The column `owner` joins the names with commas, which a name may hold too.
const OWNERS = "json_array_elements_text(body -> 'contract' -> 'owners') AS owners (name)";

/** The unresolved first, and then the newest first. */
export async function listViolations(db: Knex, filter: IncidentFilter): Promise<Incident[]> {
  const { contract, target, q = "", severity, owner, all, state = all ? undefined : "unresolved" } = filter;
  const query = db("incident_log")
    .where({ kind: "violation" })
    .where(contract === undefined ? {} : { contract_id: contract })
    .where(target === undefined ? {} : { major: target.major, server: target.server })
    .where(severity === undefined ? {} : { severity })
    .orderByRaw("resolved_at IS NOT NULL, opened_at DESC, incident_id")
    .limit(filter.limit)
    .offset(filter.offset);
  if (state !== undefined) query.whereRaw(STATES[state]);
  if (owner !== undefined) {
    query.whereRaw(
      `strpos(lower(owner), lower(:owner)) > 0 AND EXISTS (SELECT FROM ${OWNERS} WHERE lower(name) = lower(:owner))`,
      { owner },
    );
  }
  const patterns = q.match(/\S+/g)?.map((word) => `%${word.replace(/[\\%_]/g, "\\$&")}%`);
  if (patterns) query.whereRaw(`${SEARCHED} ILIKE ALL (:patterns)`, { patterns });
  return query.pluck<Incident[]>("body");
}

/** Everyone who has owned a violation, sorted. */
export async function listIncidentOwners(db: Knex): Promise<string[]> {
  const rows = await selectRows<{ name: string }>(
    db,
    `SELECT DISTINCT name FROM incident_log, ${OWNERS}
     WHERE incident_id IN (SELECT min(incident_id) FROM incident_log WHERE kind = 'violation' GROUP BY owner) ORDER BY name`,
  );
  return rows.map(({ name }) => name);
}

export function loadTimeline(db: Knex, incidentId: string): Promise<RecordedEvent[]> {
  return selectRows<RecordedEvent>(
    db,
    "SELECT happened_at AS at, kind, actor AS by, detail FROM incident_events WHERE incident_id = ? ORDER BY event_id",
    [incidentId],
  );
}
