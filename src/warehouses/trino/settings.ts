import type { z } from "zod";
import type { Zod } from "../engine.ts";

export interface TrinoSettings {
  /** The coordinator's, such as `https://trino.example.com`. */
  readonly url: string;
  readonly user?: string;
  readonly password?: string;
  /** A JWT. */
  readonly token?: string;
  /** The certificates to trust, in PEM. */
  readonly caFile?: string;
  /** For the contracts whose server names none. */
  readonly catalog?: string;
  readonly schema?: string;
  /** Client tags, by which a cluster may pick a resource group. */
  readonly tags?: readonly string[];
  /** Accepts that the password or the token is sent without TLS. */
  readonly allowPlainHttp?: boolean;
  /** Accepts that row filters and column masks may hide data from the checks. */
  readonly allowRowSecurity?: boolean;
}

function signInProblem({
  url,
  user,
  password,
  token,
  caFile,
  allowPlainHttp,
}: TrinoSettings): string | undefined {
  if (password !== undefined && token !== undefined)
    return "password and token are each a way to sign in. Keep one.";
  if (user === undefined && token === undefined) return "Add user, the name that Trino runs the queries as.";
  if (/^https:/i.test(url)) return undefined;
  if (caFile !== undefined) return "caFile has no effect without TLS. Use an https URL, or remove it.";
  if ((password ?? token) === undefined || allowPlainHttp) return undefined;
  return (
    `The ${password === undefined ? "token" : "password"} would be sent unencrypted. ` +
    "Use an https URL, or set allowPlainHttp: true where a proxy on this machine adds TLS."
  );
}

export function trinoSettings(z: Zod): z.ZodType<TrinoSettings> {
  const text = z.string().min(1);
  const keys = z.strictObject({
    url: z
      .url({ protocol: /^https?$/, error: "Write the coordinator's address, as https://trino.example.com." })
      .regex(/^[^@?#]*$/, "Write only the address, as https://trino.example.com, and the rest as settings."),
    user: text.optional(),
    password: text.optional(),
    token: text.optional(),
    caFile: text.optional(),
    catalog: text.optional(),
    schema: text.optional(),
    tags: z
      .array(z.string().regex(/^[!-+\--~]+$/, "Write a tag in ASCII, with no space or comma."))
      .optional(),
    allowPlainHttp: z.boolean().optional(),
    allowRowSecurity: z.boolean().optional(),
  });
  return keys.superRefine((settings, context) => {
    const message = signInProblem(settings);
    if (message !== undefined) context.addIssue({ code: "custom", message });
  });
}
