import { z } from "zod";
import { SECONDS_PER_DAY, SECONDS_PER_HOUR } from "../../lib/time/units.ts";
import type { Action, ActionRequest } from "../channel.ts";

/** The buttons on an alert. Messages outlive releases, so an id is never changed or used again. */
export const BUTTONS: readonly { readonly id: string; readonly label: string; readonly action: Action }[] = [
  { id: "acknowledge", label: "Acknowledge", action: { kind: "acknowledge" } },
  { id: "expect", label: "Mark as expected", action: { kind: "expect" } },
  { id: "snooze_1h", label: "Snooze 1 hour", action: { kind: "snooze", seconds: SECONDS_PER_HOUR } },
  { id: "snooze_1d", label: "Snooze 1 day", action: { kind: "snooze", seconds: SECONDS_PER_DAY } },
];

export interface Press {
  readonly request: ActionRequest;
  readonly userId: string;
  readonly channelId: string | undefined;
}

const payloadSchema = z.object({
  type: z.literal("block_actions"),
  user: z.object({ id: z.string(), username: z.string().optional(), name: z.string().optional() }),
  channel: z.object({ id: z.string() }).nullish(),
  actions: z.array(z.object({ action_id: z.string(), value: z.string() })),
});

/** Gives nothing for an interaction that is not a press of one of our buttons. */
export function parsePress(payload: unknown): Press | undefined {
  const { data } = payloadSchema.safeParse(payload);
  const pressed = data?.actions[0];
  const button = BUTTONS.find(({ id }) => id === pressed?.action_id);
  if (!data || !pressed || !button) return undefined;
  const { id, name, username = name } = data.user;
  // A name can change, so the id goes with it.
  const by = username === undefined ? id : `${username} (${id})`;
  const request = { action: button.action, button: button.id, incidentId: pressed.value, by };
  return { request, userId: id, channelId: data.channel?.id };
}
