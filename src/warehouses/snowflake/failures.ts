import { z } from "zod";
import { messageOf } from "../../lib/errors.ts";
import { MissingTableError, SharedBudgetError, WarehouseError } from "../errors.ts";
import type { Settings } from "./sign-in.ts";

/** The connection is of no more use, and a new one may well succeed. */
export class LostSessionError extends WarehouseError {
  constructor() {
    super("unreachable", "Snowflake ended the session.");
  }
}

/** Snowflake lets a user sign in with a warehouse that doesn't exist, and fails only the queries that need one. */
export class NoWarehouseError extends WarehouseError {
  constructor({ name }: Settings) {
    super(
      "permission",
      `Snowflake has no virtual warehouse to run the query on. Set warehouses.${name}.warehouse ` +
        "to one that resumes by itself, and grant the role USAGE on it.",
    );
  }
}

/** Snowflake gives the same error for an object that doesn't exist and for one that the role may not see. */
export class ObjectNotFoundError extends MissingTableError {
  constructor(object: string, settings: Settings) {
    super(notFoundMessage(object, settings));
  }
}

function notFoundMessage(object: string, { role }: Settings): string {
  const who = role === undefined ? "the user's default role" : `the role ${role}`;
  return (
    `${object} does not exist, or ${who} may not see it. ` +
    "CREATE OR REPLACE drops an object's grants, unless it has COPY GRANTS or a future grant restores them."
  );
}

const sdkError = z.object({
  name: z.string(),
  code: z.coerce.string().optional(),
  sqlState: z.string().optional(),
  response: z.object({ statusCode: z.number() }).optional(),
});

/** A token that is invalid, a session that is gone, two tokens that have expired, and the SDK's codes for these. */
const LOST_SESSION = new Set(["390104", "390111", "390112", "390114", "401004", "407002"]);
/** A role or a warehouse that the user may not use. */
const NOT_GRANTED = new Set(["390186", "390189", "390201"]);

function fieldsOf(error: unknown): z.infer<typeof sdkError> {
  return sdkError.safeParse(error).data ?? { name: "Error" };
}

function textOf(error: unknown): string {
  const cause = error instanceof Error && error.message === "" ? error.cause : undefined;
  return messageOf(cause ?? error)
    .replace(/\s+/g, " ")
    .trim();
}

/** Whether the error comes from Snowflake itself, and not from the network. */
export function isServerError(error: unknown): boolean {
  const { name, code } = fieldsOf(error);
  return name === "OperationFailedError" && code !== undefined;
}

function isTransport(error: unknown): boolean {
  const pattern = /^(Network|RequestFailed|UnexpectedContent|LargeResultSet|OperationFailed)Error$/;
  return pattern.test(fieldsOf(error).name) && !isServerError(error);
}

function transportFailure(error: unknown): WarehouseError {
  const status = fieldsOf(error).response?.statusCode;
  if (status === undefined) {
    return new WarehouseError("unreachable", `Can't reach Snowflake: ${textOf(error) || "no answer"}`);
  }
  const answered = `Snowflake answered with HTTP ${status}.`;
  if (status === 429) return new WarehouseError("transient", `${answered} It asks for fewer requests.`);
  if (status >= 500 || status === 408) return new WarehouseError("unreachable", answered);
  const kind = status === 401 || status === 403 ? "credentials" : "unreachable";
  return new WarehouseError(kind, `${answered} Check the account identifier and the network policy.`);
}

export function signInFailure(error: unknown, settings: Settings): WarehouseError {
  if (isTransport(error)) return transportFailure(error);
  const kind = NOT_GRANTED.has(fieldsOf(error).code ?? "") ? "permission" : "credentials";
  return new WarehouseError(
    kind,
    `Can't sign in to Snowflake for warehouses.${settings.name}: ${textOf(error)}`,
  );
}

function serverFailure(error: unknown, settings: Settings): WarehouseError {
  const { code = "", sqlState = "" } = fieldsOf(error);
  const text = textOf(error);
  switch (code) {
    case "000603": // an internal error
    case "000604": // cancelled by someone else, such as a resource monitor
      return new WarehouseError("transient", `Snowflake broke off the query (error ${code}).`, text);
    case "000606": // no active warehouse
      return new NoWarehouseError(settings);
    case "000630": // the warehouse has a shorter timeout than the session
      return new WarehouseError("timeout", `${text} Narrow the check with a window, or raise that timeout.`);
    case "002003": // does not exist or not authorized
    case "002043":
      return new ObjectNotFoundError(
        /'(.+)' does not exist/.exec(text)?.[1] ?? "An object in the query",
        settings,
      );
    case "090073": // a resource monitor's quota is used up
      return new SharedBudgetError(text);
  }
  if (sqlState === "42501") return new WarehouseError("permission", text);
  // An error of this class is found by the compiler, so it quotes only SQL. Others may quote a row.
  if (sqlState.startsWith("42")) return new WarehouseError("query", text);
  return new WarehouseError("query", `The query failed with Snowflake's error ${code} (${sqlState}).`, text);
}

export function statementFailure(error: unknown, settings: Settings): WarehouseError {
  if (error instanceof WarehouseError) return error;
  if (LOST_SESSION.has(fieldsOf(error).code ?? "")) return new LostSessionError();
  if (isServerError(error)) return serverFailure(error, settings);
  if (isTransport(error)) return transportFailure(error);
  return new WarehouseError("query", "Snowflake's answer could not be read.", textOf(error));
}
