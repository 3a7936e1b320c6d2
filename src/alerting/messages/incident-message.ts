import type { Message } from "../../channels/notification.ts";
import { asSentence, countOf, listOf } from "../../lib/text/format.ts";
import type { PendingNotification } from "../incidents/change.ts";
import type { Incident, Subscriber } from "../incidents/incident.ts";
import { SECOND } from "../../lib/time/units.ts";
import { openMessage } from "./open-message.ts";
import { lengthOf } from "./phrases.ts";
import { isOverFor, knowsCheck } from "../notifications/subscribers.ts";
import { downstreamEndMessage, downstreamMessage } from "./downstream-message.ts";
import { endMessage } from "./end-message.ts";

/**
 * What a subscriber's first message should say now. It doesn't depend on the clock, so it changes only with the
 * incident.
 */
export function currentMessage(incident: Incident, subscriber: Subscriber): Message {
  const hasDownstream = subscriber.downstream !== undefined;
  if (!isOverFor(subscriber, incident)) {
    const isFailingHere = incident.problems.some(({ check }) => knowsCheck(subscriber, check));
    return isFailingHere ? openMessage(incident, subscriber) : downstreamMessage(incident, subscriber);
  }
  if (!hasDownstream) return endMessage(incident, subscriber);
  const downstream = downstreamEndMessage(incident, subscriber);
  if (!subscriber.checks) return downstream;
  // It uses both the root's table and others. The headline is that of the worse end.
  const own = endMessage(incident, subscriber);
  return {
    ...(downstream.unrepaired ? downstream : own),
    findings: [...own.findings, ...downstream.findings],
  };
}

function joinedSegments(segments: readonly string[]): string {
  const count = countOf(segments.length, "more segment fails", "more segments fail");
  return `${[count, ...segments.slice(0, 5)].join(". ")}.`;
}

/** The current message, prefixed with the reason for this notification. */
export function notificationMessage(
  { to, reason, checks = [], segments }: PendingNotification,
  incident: Incident,
): Message {
  const message = currentMessage(incident, to);
  const withPrefix = (prefix: string): Message => ({ ...message, summary: `${prefix} ${message.summary}` });
  switch (reason) {
    case "joined":
      return {
        ...withPrefix(
          segments
            ? joinedSegments(segments)
            : `${countOf(checks.length, "more check has", "more checks have")} joined.`,
        ),
        findings: openMessage(incident, { ...to, checks }).findings,
      };
    case "expected": {
      const endings = incident.endings.filter(({ check }) => checks.includes(check));
      const titles = listOf(
        endings.map(({ title }) => title),
        5,
      );
      return { ...withPrefix(asSentence(`${titles}: ${endings.at(-1)?.reason}`)), mentions: [] };
    }
    case "reminder":
      return withPrefix("Still open, and nobody has acknowledged it.");
    case "silenceEnded":
      return withPrefix(
        `The silence has ended, and this is still open.${segments ? ` ${joinedSegments(segments)}` : ""}`,
      );
    case "escalated":
      return withPrefix(
        `Escalated: not acknowledged within ${lengthOf((incident.escalatedAfter ?? 0) * SECOND)}.`,
      );
    case "opened":
    case "acknowledged":
    case "resolved":
      return message;
  }
}
