import type { ActionContext, ActionRequest } from "../../channels/channel.ts";
import { CHANNELS, isConfigured, settingsOf } from "../../channels/registry.ts";
import { messageOf, UserError } from "../../lib/errors.ts";
import { SECOND } from "../../lib/time/units.ts";
import type { Actor } from "../access/authorize.ts";
import { acknowledgeAction, expectAction, silenceAction } from "../services/actions.ts";
import { perform } from "../services/perform.ts";
import type { DispatcherOptions } from "./context.ts";

export interface ActionOptions extends DispatcherOptions {
  /** Called once an action is recorded, when there are messages to edit. */
  readonly onChange: () => void;
}

export interface ActionReceiver {
  /** Disconnects, and waits until the actions that have arrived are recorded. */
  stop(): Promise<void>;
}

/** Records what people do to alerts, on each configured channel that has buttons. It never throws. */
export function startActionReceiver(options: ActionOptions): ActionReceiver {
  const { config, logger } = options;
  const stopping = new AbortController();
  const running = CHANNELS.filter((channel) => isConfigured(channel, config)).map(async (channel) => {
    const context: ActionContext = {
      perform: (request) => performRequest(request, channel.name, options),
      logger,
      redact: config.redact,
      signal: stopping.signal,
    };
    try {
      await channel.receiveActions?.(settingsOf(channel, config), context);
    } catch (error) {
      const fields = { error: config.redact(messageOf(error)) };
      logger.error(fields, `${channel.label}'s buttons have stopped working`);
    }
  });
  return {
    async stop() {
      stopping.abort();
      await Promise.all(running);
    },
  };
}

function actorOf({ by, email, contracts }: ActionRequest): Actor {
  const grants = contracts?.length === 0 ? [] : [{ scope: "operate", contracts } as const];
  return { name: by, authentication: "channel", grants, aliases: email === undefined ? [] : [email] };
}

async function performRequest(
  request: ActionRequest,
  via: string,
  { db, config, logger, onChange, now: clock }: ActionOptions,
): Promise<string | undefined> {
  const { action, button, incidentId, by } = request;
  const now = clock();
  const context = { db, config, actor: actorOf(request), via, now, receivedAt: now };
  const fields = { action: button, incident: incidentId, by };
  try {
    if (action.kind === "acknowledge") await perform(context, acknowledgeAction, () => ({ incidentId }));
    else if (action.kind === "expect") await perform(context, expectAction, () => ({ incidentId }));
    else {
      const until = new Date(now.getTime() + action.seconds * SECOND);
      await perform(context, silenceAction, () => ({ incidentId, reason: "snoozed", until }));
    }
    logger.info(fields, "button pressed");
    onChange();
    return undefined;
  } catch (error) {
    logger.warn({ ...fields, error: config.redact(messageOf(error)) }, "a button's press was not recorded");
    return error instanceof UserError
      ? error.message
      : "That was not recorded. Please try again in a moment.";
  }
}
