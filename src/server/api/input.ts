import { z } from "zod";
import { UserError } from "../../lib/errors.ts";
import { formatNumber } from "../../lib/text/format.ts";

export const instant = z.iso
  .datetime({ offset: true, error: "must be an ISO 8601 instant, such as 2030-01-10T09:00:00Z" })
  .transform((text) => new Date(text));

/** Text to look up in the store, which can't hold NUL. */
export const name = z.string().refine((text) => !text.includes("\0"), "can't hold a NUL character");

export const flag = z.stringbool("must be true or false");

/** Every route takes this, unless its query is strict. */
export const atQuery = z.object({ at: instant.optional() });

export const MAX_REMARK_LENGTH = 500;

export const note = name.trim().max(MAX_REMARK_LENGTH, {
  error: ({ input }) =>
    `has ${formatNumber(z.string().parse(input).length)} characters, and may have at most ${MAX_REMARK_LENGTH}`,
});

export const reason = note.min(1, "must say why, for whoever finds the silence");

export function wholeNumber(least: number, most: number = 2 ** 31 - 1): z.ZodCoercedNumber {
  const error = `must be a whole number from ${least} to ${most}`;
  return z.coerce.number(error).int(error).min(least, error).max(most, error);
}

export function paging(
  defaultLimit: number,
  most: number,
): Record<"limit" | "offset", z.ZodDefault<z.ZodCoercedNumber>> {
  return { limit: wholeNumber(1, most).default(defaultLimit), offset: wholeNumber(0).default(0) };
}

/** For the lists that version 0.1.0 gave whole, and that stay whole unless `limit` is given. */
export const optionalPaging = { limit: wholeNumber(1, 10_000).optional(), offset: wholeNumber(0).optional() };

/** A request's query or body, or a UserError that names each wrong parameter. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) =>
    path.length === 0 ? message : `${path.join(".")}: ${message}`,
  );
  throw new UserError(problems.join("; "));
}
