import type { Knex } from "knex";
import { coversAnyCheck } from "../../alerting/incidents/silence.ts";
import { isSameTarget, type Target } from "../../alerting/incidents/incident.ts";
import { findIncidents } from "../../store/incidents/incidents.ts";
import { listTargetSilences } from "../../store/incidents/silences.ts";
import { type SilenceJson, silenceJson } from "./incident-json.ts";

/** The silences that hold back a target's alerts, or will. An incident's is left out once its checks have recovered. */
export async function readTargetSilences(db: Knex, target: Target, now: Date): Promise<SilenceJson[]> {
  const silences = await listTargetSilences(db, target, now);
  const named = await findIncidents(
    db,
    silences.flatMap(({ incidentId }) => incidentId ?? []),
  );
  const incidents = named.filter((incident) => isSameTarget(incident.target, target));
  return silences
    .filter(
      (silence) => silence.incidentId === null || incidents.some((each) => coversAnyCheck(silence, each)),
    )
    .map(silenceJson);
}
