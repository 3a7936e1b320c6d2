import { asSentence } from "../../lib/text/format.ts";
import { postJson } from "../http.ts";
import { DeliveryError } from "../notifier.ts";

const KEY_ADVICE =
  "Set its secret to the integration key of an Events API v2 integration, which has 32 characters.";

/** PagerDuty answers a wrong routing key with 400, as it does a bad event. Only the first can be fixed and resent. */
export async function sendEvent(url: string, event: object, signal?: AbortSignal): Promise<void> {
  try {
    await postJson({ peer: "The webhook", url, signal, body: JSON.stringify(event) });
  } catch (error) {
    if (error instanceof DeliveryError && error.kind === "refused" && /routing.key/i.test(error.message))
      throw new DeliveryError("setup", `${asSentence(error.message)} ${KEY_ADVICE}`);
    throw error;
  }
}
