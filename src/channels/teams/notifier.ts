import { asSentence } from "../../lib/text/format.ts";
import { postJson } from "../http.ts";
import { DeliveryError, type Notifier } from "../notifier.ts";
import { renderCard } from "./card.ts";
import type { TeamsWebhook } from "./channel.ts";

export function teamsNotifier({ url }: TeamsWebhook): Notifier {
  return {
    async deliver({ id, message, isDigest, signal }) {
      const card = {
        contentType: "application/vnd.microsoft.card.adaptive",
        content: renderCard(message, isDigest),
      };
      const body = JSON.stringify({ type: "message", attachments: [card] });
      await postJson({ peer: "The Teams workflow", url, body, signal }).catch((error: unknown) => {
        // A workflow that is turned off or replaced may answer with any 4xx, and the alert must outlast that.
        if (!(error instanceof DeliveryError) || error.kind !== "refused") throw error;
        throw new DeliveryError(
          "setup",
          `${asSentence(error.message)} Check that the workflow is on, and its URL.`,
        );
      });
      return { id };
    },
  };
}
