import { z } from "zod";
import { CONTACT_FORMS, parseContact } from "../channels/contact.ts";
import { VARIABLE_NAME } from "../contract/variables.ts";
import { parseBytes } from "../lib/text/byte-size.ts";
import { didYouMean } from "../lib/text/suggest.ts";
import { cronProblem, DEFAULT_SCHEDULE } from "../lib/time/cron.ts";
import { parseDuration } from "../lib/time/duration.ts";
import { SECONDS_PER_DAY } from "../lib/time/units.ts";
import { DEFAULT_CONCURRENCY, DEFAULT_TIMEOUT } from "../warehouses/common-settings.ts";
import { WAREHOUSE_DESCRIPTORS } from "../warehouses/registry.ts";
import { accessSchemas } from "./access.ts";
import { channelSchemas } from "./channels.ts";
import { weeklyDigestSchema } from "./weekly-digest.ts";

const text = z.string().min(1);

function url(schemes: RegExp, example: string): z.ZodString {
  const message = `must be a URL such as ${example}, with any punctuation in a password percent-encoded`;
  return z.string().refine((value) => schemes.test(value) && URL.canParse(value), message);
}

const webUrl = url(/^https?:\/\//i, "https://example.com/path");

const duration = z.string().transform((value, context) => {
  const seconds = parseDuration(value);
  if (seconds) return seconds;
  context.addIssue("must be a length of time above zero, with its unit, such as 30s, 10m or 400d");
  return z.NEVER;
});

/** One item needs no brackets. */
function list<T extends z.ZodType>(item: T): z.ZodType<z.output<T>[]> {
  return z.preprocess((value) => (typeof value === "string" ? [value] : value), z.array(item));
}

const schedule = z.string().superRefine((value, context) => {
  const problem = cronProblem(value);
  if (problem !== undefined) context.addIssue(problem);
});

const contact = z
  .string({ error: `is not a contact. ${CONTACT_FORMS} Without quotes, a # starts a comment.` })
  .refine((value) => parseContact(value) !== undefined, `is not a contact. ${CONTACT_FORMS}`);

const contractSource = z.preprocess(
  (value) => (typeof value === "string" ? { path: value } : value),
  z.strictObject({
    path: text,
    warehouses: list(text).optional().describe("The only warehouses that these contracts may use."),
  }),
);

const http = z.strictObject({
  host: text.default("127.0.0.1"),
  port: z.int().min(0).max(65_535).default(8080),
  token: text.optional().describe("A token with the scope admin."),
  ...accessSchemas({ text, webUrl, list, duration }),
  publicUrl: webUrl.optional().describe("The daemon's address as its users reach it. Alerts link there."),
});

const size = z.union([z.number(), z.string()]).transform((value, context) => {
  const bytes = parseBytes(value);
  if (bytes > 0) return bytes;
  context.addIssue("must be a size above zero, such as 500MB, 50GB or 1TiB");
  return z.NEVER;
});

const dailyLimits = {
  bytesPerDay: size.optional().describe("The most that may be read in a UTC day, such as 1TB."),
  timePerDay: duration.optional().describe("The most query time in a UTC day, such as 30m."),
};

const budget = z.strictObject({
  bytesPerQuery: size.optional().describe("A query that would read more is not sent."),
  ...dailyLimits,
  eachContract: z.strictObject(dailyLimits).optional().describe("Daily limits for each contract alone."),
  shortestInterval: duration.optional().describe("Schedules that come round sooner are slowed to this."),
});

function unknownTypeMessage(type: unknown): string | undefined {
  const names = WAREHOUSE_DESCRIPTORS.map(({ name }) => name);
  if (typeof type !== "string" || didYouMean(type, names)) return undefined;
  return `is an engine that contractd has no adapter for. It must be one of ${names.join(", ")}; a plugin adds an engine`;
}

/** The keys that every warehouse has. Its descriptor has the schema of the others. */
export const commonWarehouseSchema = z.object({
  type: z.enum(
    WAREHOUSE_DESCRIPTORS.map(({ name }) => name),
    { error: ({ input }) => unknownTypeMessage(input) },
  ),
  concurrency: z
    .int()
    .min(1)
    .default(DEFAULT_CONCURRENCY)
    .describe("How many contracts are checked on it at once."),
  timeout: duration
    .refine((seconds) => seconds <= 7 * SECONDS_PER_DAY, "must be at most 7d")
    .default(DEFAULT_TIMEOUT)
    .describe("For one query, which is then cancelled on the server."),
  schemas: list(text).optional().describe("The only schemas that contracts may name."),
  budget: budget.optional().describe("Limits on what checking may cost."),
  discoverReaders: z
    .boolean()
    .optional()
    .describe("The daemon finds who reads its contracts' tables, once a day."),
});

export const fileSchema = z.strictObject({
  contracts: list(contractSource)
    .refine((sources) => sources.length > 0, "must name a file or a folder")
    .default([{ path: "contracts" }])
    .describe("Contract files and folders, from this file's folder."),
  variables: z
    .record(z.string().regex(VARIABLE_NAME), z.string(), {
      error: ({ code }) =>
        code === "invalid_key" ? "is not a variable's name. Use letters, digits and _" : undefined,
    })
    .optional()
    .describe("The values of ${NAME} in contracts. They are stored and shown, so put no secret here."),
  store: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must be a URL such as postgres://user@host/database, or be left out")
    .optional()
    .describe("The PostgreSQL URL of the history. Without it, the history is kept in stateDir."),
  stateDir: text.default(".contractd").describe("Where the embedded store lives."),
  warehouses: z
    .record(z.string(), z.unknown())
    .optional()
    .describe("By name. A contract chooses one by naming a server after it."),
  ...channelSchemas({ z, text, webUrl, url, list }),
  operators: list(contact).default([]).describe("Who gets system alerts, which are about contractd itself."),
  defaults: z
    .strictObject({
      schedule: schedule.default(DEFAULT_SCHEDULE).describe("Cron, for a contract that has none."),
      onChange: z
        .union(
          [
            z.boolean(),
            z.stringbool({ truthy: ["true"], falsy: ["false"] }),
            z.strictObject({ settle: duration.optional() }),
          ],
          "must be true, false or { settle: 2m }",
        )
        .optional()
        .describe("Also runs contracts after each load, once their tables have been still for `settle`."),
    })
    .prefault({}),
  http: http.prefault({}),
  heartbeat: z
    .strictObject({ url: webUrl.optional().describe("Pinged while runs are finishing.") })
    .optional(),
  history: z
    .strictObject({
      keep: duration.default(400 * SECONDS_PER_DAY).describe("How long results are kept."),
      keepAuditLog: duration
        .default(400 * SECONDS_PER_DAY)
        .describe("How long entries of the audit log are kept."),
    })
    .prefault({}),
  weeklyDigest: weeklyDigestSchema.optional().describe("Sends each owner and the operators a summary."),
  samples: z
    .enum(["none", "public", "unclassified"])
    .default("public")
    .describe("The classifications whose offending values an alert may show."),
});

export type FileSettings = z.output<typeof fileSchema>;
