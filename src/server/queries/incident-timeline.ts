import type { Knex } from "knex";
import type { IncidentEvent } from "../../alerting/incidents/change.ts";
import type { Incident } from "../../alerting/incidents/incident.ts";
import { covers, type Silence } from "../../alerting/incidents/silence.ts";
import { periodOf } from "../../alerting/messages/phrases.ts";
import { loadTimeline, type RecordedEvent } from "../../store/incidents/list.ts";
import { listTargetSilences } from "../../store/incidents/silences.ts";

export interface TimelineEvent {
  readonly at: string;
  readonly kind: IncidentEvent["kind"];
  readonly by: string | null;
  readonly detail: string | null;
}

/** Oldest first. */
export async function readTimeline(db: Knex, incident: Incident, now: Date): Promise<TimelineEvent[]> {
  const events = await loadTimeline(db, incident.id);
  const all = await listTargetSilences(db, incident.target, new Date(incident.openedAt));
  const silences = all.filter((silence) => covers(silence, incident));
  const end = Math.min(now.getTime(), incident.resolved?.at ?? Infinity);
  // Nothing is written when an incident opens under a silence, or when a silence runs out.
  const unrecorded = [
    ...silences.flatMap((silence) => startOf(silence, incident, events) ?? []),
    ...silences.flatMap((silence) => expiryOf(silence, silences) ?? []),
  ].filter(({ at }) => at.getTime() <= end);
  // The recorded events keep their order, which `--at` may have made differ from that of their times.
  for (const event of unrecorded)
    events.splice(events.findLastIndex(({ at }) => at <= event.at) + 1, 0, event);
  return events.map((event) => ({ ...event, at: event.at.toISOString() }));
}

function startOf(
  silence: Silence,
  { openedAt }: Incident,
  recorded: readonly RecordedEvent[],
): RecordedEvent | undefined {
  const { by, reason, startsAt, endsAt, createdAt = startsAt } = silence;
  const isRecorded = recorded.some(({ kind, at }) => kind === "silenced" && at.getTime() === createdAt);
  if (isRecorded || createdAt > openedAt || startsAt >= endsAt) return undefined;
  const at = new Date(Math.max(openedAt, startsAt));
  return { at, kind: "silenced", by, detail: `${periodOf(silence)}: ${reason}` };
}

function expiryOf({ by, endsAt, liftedBy }: Silence, all: readonly Silence[]): RecordedEvent | undefined {
  if (liftedBy !== undefined) return undefined;
  const isStillMuted = all.some((other) => other.startsAt <= endsAt && endsAt < other.endsAt);
  const detail = `the silence by ${by} ran out${isStillMuted ? ", and another is still active" : ""}`;
  return { at: new Date(endsAt), kind: "unsilenced", by: null, detail };
}
