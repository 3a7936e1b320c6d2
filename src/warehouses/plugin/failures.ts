import { z } from "zod";
import { messageOf } from "../../lib/errors.ts";
import type { Redact } from "../engine.ts";
import { WarehouseError, type FailureKind } from "../errors.ts";

const KINDS = [
  "unreachable",
  "transient",
  "credentials",
  "permission",
  "budget",
  "timeout",
  "query",
] satisfies FailureKind[];

/** Known by its shape, because a plug-in may have its own copy of the class. */
const warehouseError = z.object({
  name: z.literal("WarehouseError"),
  kind: z.enum(KINDS),
  message: z.string(),
  engineText: z.string().optional(),
});

const networkFailure = z.object({
  code: z.enum([
    "ECONNREFUSED",
    "ECONNRESET",
    "EPIPE",
    "ETIMEDOUT",
    "ENOTFOUND",
    "EAI_AGAIN",
    "EHOSTUNREACH",
    "ENETUNREACH",
  ]),
});

export type Stage = "connecting" | "querying";

/** The text of an error that the plug-in didn't classify may quote data, unless no query had run yet. */
export function classifyFailure(error: unknown, stage: Stage, redact: Redact): WarehouseError {
  const { data } = warehouseError.safeParse(error);
  if (data)
    return new WarehouseError(data.kind, redact(data.message), data.engineText && redact(data.engineText));
  const text = redact(messageOf(error));
  if (stage === "connecting" || networkFailure.safeParse(error).success) {
    return new WarehouseError("unreachable", `The plug-in could not reach its warehouse: ${text}`);
  }
  return new WarehouseError("query", "The plug-in failed to run the query.", text);
}
