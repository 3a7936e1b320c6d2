import { z } from "zod";
import { type FailureKind, MissingTableError, WarehouseError } from "../errors.ts";
import { type HttpReply, parseJson, statusFailure } from "../http.ts";

export const PEER = "Databricks";

/** A refusal of the REST API. Its message is about the request, and holds no data. */
export class RequestError extends WarehouseError {
  readonly code: string;

  constructor(kind: FailureKind, code: string, message: string) {
    super(kind, message);
    this.code = code;
  }
}

const errorBody = z.object({ error_code: z.coerce.string(), message: z.string() });

/** A token that is wrong or has expired gets a 403 too. A missing privilege's message has the object's name in quotes. */
export function requestFailure({ status, text }: HttpReply): WarehouseError {
  const { error_code: code = "", message } = parseJson(text, errorBody) ?? {};
  if (message === undefined || ![400, 401, 403, 404].includes(status)) return statusFailure(PEER, status);
  if (
    status === 401 ||
    (status === 403 && (code !== "PERMISSION_DENIED" || /^[^']*\btoken\b/i.test(message)))
  )
    return new RequestError("credentials", code, `Databricks refused the credentials: ${message}`);
  if (code === "PERMISSION_DENIED")
    return new RequestError("permission", code, `Databricks denied permission: ${message}`);
  return new RequestError("query", code, `Databricks refused the request (${code}): ${message}`);
}

const KIND_BY_CODE: ReadonlyMap<string, FailureKind> = new Map([
  ["SERVICE_UNDER_MAINTENANCE", "unreachable"],
  ["TEMPORARILY_UNAVAILABLE", "unreachable"],
  ["WORKSPACE_TEMPORARILY_UNAVAILABLE", "unreachable"],
  ["ABORTED", "transient"],
  ["INTERNAL_ERROR", "transient"],
  ["IO_ERROR", "transient"],
  ["RESOURCE_EXHAUSTED", "transient"],
  ["DELTA_SCHEMA_CHANGE_SINCE_ANALYSIS", "transient"],
  ["UNAUTHENTICATED", "credentials"],
  ["DEADLINE_EXCEEDED", "timeout"],
  ["QUERY_EXECUTION_TIMEOUT_EXCEEDED", "timeout"],
]);

/** The conditions that are raised before a row is read, so that their messages can't contain data. */
const IN_COMPILING =
  /^(PARSE_SYNTAX_ERROR|UNRESOLVED_|AMBIGUOUS_|DATATYPE_MISMATCH|MISSING_AGGREGATION|WRONG_NUM_ARGS|FIELD_NOT_FOUND|SCHEMA_NOT_FOUND|NO_SUCH_CATALOG)/;

/** A statement's message starts with its error condition, as in `[DIVIDE_BY_ZERO] Division by zero.` */
export function statementFailure(code: string, text: string, sqlState: string | undefined): WarehouseError {
  const condition = /^\s*\[([A-Z_\d]+)[.\]]/.exec(text)?.[1] ?? code;
  const [firstLine = ""] = text.trim().split("\n");
  if (condition === "TABLE_OR_VIEW_NOT_FOUND")
    return new MissingTableError(`Databricks refused the query: ${firstLine}`);
  if (IN_COMPILING.test(condition))
    return new WarehouseError("query", `Databricks refused the query: ${firstLine}`);
  if (condition === "INSUFFICIENT_PERMISSIONS" || sqlState === "42501")
    return new WarehouseError("permission", `Databricks denied permission: ${text}`);
  if (text.startsWith("Inline byte limit exceeded"))
    return new WarehouseError(
      "query",
      "The query returned more than the limit of 25 MiB. Make it return less.",
    );
  const kind = KIND_BY_CODE.get(condition) ?? KIND_BY_CODE.get(code) ?? "query";
  return new WarehouseError(kind, `The query failed on Databricks (${condition}).`, text);
}
