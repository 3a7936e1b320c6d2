import { z } from "zod";
import type { FormFields } from "./forms.ts";
import { withQuery } from "./paths.ts";

/** The path goes in a cookie or a redirect, and a proxy may pass on only 4 KB of headers. */
const MAX_ENCODED_LENGTH = 2400;

const packedFields = z.record(z.string(), z.string());

/** Where to go after signing in: this path, or the overview if it is too long to be kept. */
export function returnPathOf(path: string): string {
  const inCookie = encodeURIComponent(new URLSearchParams({ path }).toString());
  return inCookie.length <= MAX_ENCODED_LENGTH ? path : "";
}

/** The path of an action's form as it was filled in, and the text for which that path has no room. */
export function formPathOf(action: string, fields: FormFields): { path: string; dropped?: string } {
  // In base64, the longest reason fits in any script. With percent signs, it would not.
  const pack = (kept: FormFields): string =>
    returnPathOf(withQuery(action, { form: Buffer.from(JSON.stringify(kept)).toString("base64url") }));
  const { reason, note, ...rest } = fields;
  const path = pack(fields);
  return path ? { path } : { path: pack(rest), dropped: reason || note };
}

/** The fields in the query of `formPathOf`. A damaged link gives an empty form. */
export function unpackFields({ form, ...plain }: FormFields): FormFields {
  try {
    return packedFields.parse(JSON.parse(Buffer.from(form ?? "", "base64url").toString()));
  } catch {
    return plain;
  }
}
