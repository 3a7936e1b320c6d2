import { createTransport, type NodemailerError } from "nodemailer";
import { messageOf } from "../../lib/errors.ts";
import { asSentence } from "../../lib/text/format.ts";
import type { HealthCheck } from "../channel.ts";
import { TIMEOUT_MS } from "../network.ts";
import { DeliveryError, type DeliveryFailureKind } from "../notifier.ts";
import type { EmailSettings } from "./settings.ts";

type Transport = ReturnType<typeof createTransport>;

/** Closes the transport afterwards, since a URL can ask for a pool, which would keep the process alive. */
export async function withTransport(
  { url }: EmailSettings,
  use: (transport: Transport) => Promise<unknown>,
): Promise<void> {
  const transport = createTransport({
    url,
    dnsTimeout: TIMEOUT_MS,
    connectionTimeout: TIMEOUT_MS,
    greetingTimeout: TIMEOUT_MS,
    // A relay may scan a mail before it answers, and giving up then would send it twice.
    socketTimeout: 2.5 * TIMEOUT_MS,
    disableFileAccess: true,
    disableUrlAccess: true,
  });
  try {
    await use(transport);
  } catch (error) {
    throw mailFailure(error);
  } finally {
    transport.close();
  }
}

export async function checkMailServer(settings: EmailSettings): Promise<HealthCheck> {
  try {
    await withTransport(settings, (transport) => transport.verify());
    return { subject: "mail", status: "ok", message: "The mail server accepts the connection." };
  } catch (error) {
    return { subject: "mail", status: "error", message: messageOf(error) };
  }
}

function mailFailure(error: unknown): DeliveryError {
  const kind = error instanceof Error ? kindOf(error) : "uncertain";
  const advice = kind === "setup" ? " Check email.url and email.from." : "";
  return new DeliveryError(kind, `The mail server: ${asSentence(messageOf(error))}${advice}`);
}

function kindOf({ code, command, responseCode, permanent, message }: NodemailerError): DeliveryFailureKind {
  if (code === "ETIMEDOUT") return "timeout";
  if (responseCode === undefined) {
    if (code === "EAUTH" || code === "ETLS" || /certificate|SSL routines/.test(message)) return "setup";
    return code === "EDNS" || message.includes("ECONNREFUSED") ? "transient" : "uncertain";
  }
  if (!permanent) return "transient";
  // 530 asks for a login or for TLS, at whichever step. Before RCPT the server knows only who we are.
  return responseCode !== 530 && (command === "RCPT TO" || command === "DATA") ? "refused" : "setup";
}
