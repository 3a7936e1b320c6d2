import type { Incident, Subscriber } from "./incident.ts";

/** An entry in an incident's timeline. */
export interface IncidentEvent {
  readonly kind:
    | "opened"
    | "joined"
    | "left"
    | "acknowledged"
    | "unacknowledged"
    | "expected"
    | "silenced"
    | "unsilenced"
    | "resolved";
  /** Who did it, where a person did. */
  readonly by?: string;
  readonly detail?: string;
}

export type Reason =
  | "opened"
  | "joined"
  | "reminder"
  | "silenceEnded"
  | "escalated"
  | "acknowledged"
  | "expected"
  | "resolved";

/** A notification whose message is not written yet, because it depends on the incident's final state. */
export interface PendingNotification {
  readonly to: Subscriber;
  readonly reason: Reason;
  /** For `joined`: the checks that are new to the recipient. For `expected`: those that were marked. */
  readonly checks?: readonly string[];
  /** A description of each segment that has begun to fail, in checks that were failing already. */
  readonly segments?: readonly string[];
}

/** An incident while a decision is being made, with the events and notifications collected so far. */
export interface IncidentChange {
  readonly incident: Incident;
  readonly events: readonly IncidentEvent[];
  readonly pending: readonly PendingNotification[];
  /** Its messages must be edited now, though nothing enters its timeline. */
  readonly isEdited?: boolean;
}

export function unchanged(incident: Incident): IncidentChange {
  return { incident, events: [], pending: [] };
}

export function amend(
  change: IncidentChange,
  patch: Partial<Incident>,
  ...events: IncidentEvent[]
): IncidentChange {
  return { ...change, incident: { ...change.incident, ...patch }, events: [...change.events, ...events] };
}
