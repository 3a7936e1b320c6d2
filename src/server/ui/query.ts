import type { Context } from "hono";
import { z } from "zod";
import { UserError } from "../../lib/errors.ts";
import { truncate } from "../../lib/text/format.ts";
import type { ApiEnv } from "../api/api.ts";

/** More lenient than the API: a form sends its empty fields, and mail programs add parameters of their own. */
export function queryOf<Shape extends z.ZodRawShape>(
  c: Context<ApiEnv>,
  shape: Shape,
): z.output<z.ZodObject<Shape>> {
  const given = Object.fromEntries(Object.entries(c.req.query()).filter(([, value]) => value !== ""));
  const parsed = z.object(shape).safeParse(given, { error: mistakeOf });
  if (parsed.success) return parsed.data;
  const messages = new Map(parsed.error.issues.map(({ path, message }) => [String(path[0]), message]));
  const sentences = [...messages].map(
    ([name, message]) =>
      `The address sets ${name} to “${truncate(given[name] ?? "", 40)}”, but it ${message}.`,
  );
  throw new UserError(`${sentences.join(" ")} Correct that, or leave it out.`);
}

/** For the parameters whose schema has no message of its own. */
function mistakeOf(issue: z.core.$ZodRawIssue): string {
  if (issue.code === "invalid_value") return `must be one of ${issue.values.join(", ")}`;
  return issue.code === "too_big" ? `must be at most ${issue.maximum} characters` : "is not valid";
}
