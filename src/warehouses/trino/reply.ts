import { z } from "zod";
import type { QueryValue } from "../adapter.ts";
import { WarehouseError } from "../errors.ts";
import { parseJson } from "../http.ts";

const pageSchema = z.object({
  id: z.string(),
  nextUri: z.string().nullish(),
  columns: z.array(z.object({ name: z.string(), type: z.string() })).nullish(),
  data: z.array(z.array(z.unknown())).nullish(),
  stats: z.object({ physicalInputBytes: z.coerce.number().optional() }),
  error: z
    .object({ errorName: z.string(), message: z.string().nullish(), errorLocation: z.unknown().optional() })
    .nullish(),
});

/** One reply to a statement. The last one has no `nextUri`. */
export type Page = z.infer<typeof pageSchema>;

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** Trino sends a BIGINT as a JSON number, which `JSON.parse` would round. */
function quoteLongIntegers(json: string): string {
  return json.replace(STRING_OR_NUMBER, (token) => (/^-?\d{16,}$/.test(token) ? `"${token}"` : token));
}

export function parsePage(text: string): Page {
  const page = parseJson(quoteLongIntegers(text), pageSchema);
  if (page) return page;
  throw new WarehouseError(
    "unreachable",
    "The answer is not Trino's. Check that the URL is that of its coordinator.",
  );
}

/** A ROW, an ARRAY or a MAP is given as JSON. */
export function valueOf(value: unknown): QueryValue {
  return value === null || typeof value === "string" ? value : JSON.stringify(value);
}
