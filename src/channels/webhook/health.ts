import { randomUUID } from "node:crypto";
import { messageOf } from "../../lib/errors.ts";
import type { HealthCheck } from "../channel.ts";
import { sendRequest } from "../http.ts";
import type { Webhooks, WebhookSettings } from "./channel.ts";
import { sendEvent } from "./pagerduty.ts";

type Outcome = Omit<HealthCheck, "subject">;

const ROUTING_KEY_LENGTH = 32;
const GATEWAY_ERRORS = [502, 503, 504];

/** `channel` starts each subject. */
export function checkWebhooks(webhooks: Webhooks, channel: string = "webhook"): Promise<HealthCheck[]> {
  return Promise.all(
    [...webhooks].map(async ([name, webhook]): Promise<HealthCheck> => {
      const check = webhook.format === "pagerduty" ? checkPagerDuty : checkHost;
      const outcome = await check(webhook).catch((error: unknown): Outcome => ({
        status: "error",
        message: messageOf(error),
      }));
      return { subject: `${channel}:${name}`, ...outcome };
    }),
  );
}

/** Resolves an alert that never existed. PagerDuty drops that event: only a `trigger` opens an alert. */
async function checkPagerDuty({ url, secret = "" }: WebhookSettings): Promise<Outcome> {
  const dedupKey = `contractd-doctor-${randomUUID()}`;
  await sendEvent(url, { routing_key: secret, event_action: "resolve", dedup_key: dedupKey });
  if (secret.length === ROUTING_KEY_LENGTH)
    return { status: "ok", message: "It accepts an event with this routing key. Nobody was paged." };
  // Other services take PagerDuty's format, with keys of their own.
  const message = `It accepts an event, but the secret has ${secret.length} characters and a PagerDuty routing key has ${ROUTING_KEY_LENGTH}.`;
  return { status: "warning", message };
}

/** Some receivers act on any request to their path, so only the host is asked. */
async function checkHost({ url }: WebhookSettings): Promise<Outcome> {
  const { origin, pathname } = new URL(url);
  if (pathname === "/")
    return {
      status: "ok",
      message: "It was not tried: its URL has no path, so any request might set it off.",
    };
  const { status } = await sendRequest({ peer: "The webhook", method: "OPTIONS", url: origin });
  if (GATEWAY_ERRORS.includes(status))
    return {
      status: "warning",
      message: `Its host, or a proxy, answered HTTP ${status}. Check that it is up.`,
    };
  return { status: "ok", message: "Its host answers. The path and the secret were not tried." };
}
