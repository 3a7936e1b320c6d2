import type { HonoRequest } from "hono";
import { type Context, createContext, useContext } from "hono/jsx";
import type { z } from "zod";
import { UserError } from "../../lib/errors.ts";

export type FormFields = Readonly<Record<string, string | undefined>>;

/** A form that was sent but not acted on, so that it can be shown as it was filled in. */
export interface SentForm {
  readonly fields: FormFields;
  /** Why it was refused. */
  readonly problem?: string | undefined;
  readonly invalidField?: string | undefined;
}

export const SentFormContext: Context<SentForm | undefined> = createContext<SentForm | undefined>(undefined);

export function useSentForm(): SentForm | undefined {
  return useContext(SentFormContext);
}

export class FieldError extends UserError {
  readonly field: string;

  constructor(field: string, message: string) {
    super(message);
    this.field = field;
  }
}

/** What a sentence calls the fields whose names would not do. */
const FIELD_NAMES: Readonly<Record<string, string>> = { hours: "number of hours", from: "start" };

/** No form has a field for a file. */
export async function readFields(request: Pick<HonoRequest, "parseBody">): Promise<FormFields> {
  const fields = Object.entries(await request.parseBody());
  return Object.fromEntries(
    fields.filter((field): field is [string, string] => typeof field[1] === "string"),
  );
}

/** Throws a sentence about the first field that is wrong. */
export function parseFields<Schema extends z.ZodType>(schema: Schema, fields: FormFields): z.output<Schema> {
  const parsed = schema.safeParse(fields, {
    error: ({ input }) => (input === undefined ? "is missing" : "is not valid"),
  });
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const field = String(issue?.path[0]);
  throw new FieldError(field, `The ${FIELD_NAMES[field] ?? field} ${issue?.message}.`);
}
