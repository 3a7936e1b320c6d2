import type { Resolution } from "../../../../alerting/incidents/incident.ts";
import { channelOf } from "../../../../channels/registry.ts";
import { countOf } from "../../../../lib/text/format.ts";
import type { TimelineEvent } from "../../../queries/incident-timeline.ts";
import type { IncidentDetail } from "../../../queries/incident.ts";
import type { NotificationRecord } from "../../../../store/outbox/sent.ts";
import { Icon } from "../../components/icon.tsx";
import { Badge, type StatusStyle } from "../../components/status.tsx";
import { When } from "../../components/time.tsx";
import type { Html } from "../../page-request.ts";

export const ENDINGS: Readonly<Record<Resolution, string>> = {
  repaired: "Repaired",
  agedOut: "Aged out of the window, not repaired",
  waived: "Waived, not repaired",
  expected: "Marked as expected",
  removed: "Removed from the contract, or changed",
  reclassified: "Moved to another incident",
  breached: "The SLA was breached",
  closed: "No longer monitored",
};

const EVENTS: Readonly<Record<TimelineEvent["kind"], StatusStyle>> = {
  opened: { tone: "fail", icon: "fail", label: "Opened" },
  joined: { tone: "fail", icon: "fail", label: "Another check failed" },
  left: { tone: "skipped", icon: "skipped", label: "A check left the incident" },
  acknowledged: { tone: "info", icon: "seen", label: "Acknowledged" },
  unacknowledged: { tone: "warning", icon: "warning", label: "No longer acknowledged" },
  expected: { tone: "info", icon: "pass", label: "Marked as expected" },
  silenced: { tone: "info", icon: "silence", label: "Silenced" },
  unsilenced: { tone: "info", icon: "clock", label: "Silence ended" },
  resolved: { tone: "pass", icon: "pass", label: "Resolved" },
};

const ENDED: StatusStyle = { tone: "skipped", icon: "skipped", label: "Ended" };

const REASONS: Readonly<Record<string, string>> = {
  opened: "Alert",
  joined: "Alert of another check",
  reminder: "Reminder",
  silenceEnded: "Alert after the silence",
  escalated: "Escalation",
  acknowledged: "Acknowledgement",
  expected: "Marked as expected",
  resolved: "Resolution",
};

const AUDIENCES = {
  owner: "Owner",
  escalation: "Escalation path",
  consumer: "Consumer",
  operator: "Operator",
};

/** The incident's events and notifications, oldest first. */
export function Timeline({ timeline, notifications, causes }: IncidentDetail): Html {
  const entries = [
    ...timeline.map((event) => ({ at: event.at, item: <EventEntry {...event} /> })),
    ...notifications.map((each) => ({ at: each.createdAt, item: <NotificationEntry {...each} /> })),
  ].toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at));
  return (
    <div class="card padded">
      <ol class="timeline">{entries.map(({ item }) => item)}</ol>
      {notifications.length === 0 && (
        <small>
          No alert was sent for this incident.
          {causes.length > 0 && " The timeline of its cause says who was notified."}
        </small>
      )}
    </div>
  );
}

function EventEntry({ at, kind, by, detail }: TimelineEvent): Html {
  const isUnrepaired = kind === "resolved" && detail !== "repaired" && detail !== "expected";
  const { tone, icon, label } = isUnrepaired ? ENDED : EVENTS[kind];
  const ending = Object.entries(ENDINGS).find(([how]) => kind === "resolved" && how === detail)?.[1];
  return (
    <li>
      <span class={`dot ${tone}`}>
        <Icon name={icon} />
      </span>
      <div>
        <b>{label}</b>
        {by !== null && ` by ${by}`}
        {detail && <small>{ending ?? detail}</small>}
      </div>
      <When at={at} />
    </li>
  );
}

function NotificationEntry(notification: NotificationRecord): Html {
  const { audience, reason, channel, recipient, attempts, createdAt, sentAt, error } = notification;
  const tries = attempts > 1 ? `, ${countOf(attempts, "attempt")}` : "";
  return (
    <li>
      <span class="dot skipped">
        <Icon name="sent" />
      </span>
      <div>
        {REASONS[reason] ?? reason} to <b>{recipient}</b> <Badge {...styleOfDelivery(notification)} />
        <small>
          {AUDIENCES[audience]} · {channelOf({ channel }).label}
          {tries}
          {sentAt !== null && sentAt.slice(0, 16) !== createdAt.slice(0, 16) && (
            <>
              , sent at <When at={sentAt} />
            </>
          )}
        </small>
        {error && <small class="missed">{error}</small>}
        {notification.isHeld && <small>It is sent once that is fixed.</small>}
      </div>
      <When at={createdAt} />
    </li>
  );
}

/** A notification that was only printed to the console is not shown as delivered. */
function styleOfDelivery({ state, isHeld, channel, error }: NotificationRecord): StatusStyle {
  if (isHeld) return { tone: "fail", icon: "clock", label: "Not delivered yet" };
  if (state === "failed") return { tone: "fail", icon: "fail", label: "Not delivered" };
  if (state === "pending") return { tone: "warning", icon: "clock", label: error ? "Retrying" : "Waiting" };
  return channelOf({ channel }).traits.reaches === "nobody"
    ? { tone: "skipped", icon: "skipped", label: "Only printed" }
    : { tone: "pass", icon: "pass", label: "Delivered" };
}
