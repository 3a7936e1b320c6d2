import { createRequire } from "node:module";
import type * as Zod from "zod";
import { didYouMean } from "../../lib/text/suggest.ts";
import { isHolidayRegion } from "../../lib/time/calendar.ts";
import { cronProblem, isAtMostHourly } from "../../lib/time/cron.ts";
import { parseTimeFormat } from "../../lib/time/time-format.ts";
import { parseDuration } from "../../lib/time/duration.ts";
import { SECONDS_PER_DAY } from "../../lib/time/units.ts";
import { CONTACT_FORMS, parseContact } from "../../channels/contact.ts";
import { isDay, isTimeZone, parseMoment, ZONE_FORM } from "../../lib/time/iso.ts";
import type { ContractExtension, ObjectExtension, PropertyExtension } from "./types.ts";
import { parseWaiverLimit } from "./waivers.ts";

/** What the `contractd` custom property may hold, in each place where it can stand. */
export interface ExtensionSchemas {
  readonly contract: Zod.ZodType<ContractExtension>;
  readonly object: Zod.ZodType<ObjectExtension>;
  readonly property: Zod.ZodType<PropertyExtension>;
}

const load = createRequire(import.meta.url);
const WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

let schemas: ExtensionSchemas | undefined;

/** Built on first use, because zod takes longer to load than a contract takes to read. */
export function extensionSchemas(): ExtensionSchemas {
  schemas ??= buildSchemas(load("zod") as typeof Zod);
  return schemas;
}

function weekdayOf(name: string): number | undefined {
  const index = WEEKDAYS.findIndex((day) => name.length >= 3 && day.startsWith(name.toLowerCase()));
  return index < 0 ? undefined : index + 1;
}

function isRange(text: string): boolean {
  return (load("semver/ranges/valid") as (range: string) => string | null)(text) !== null;
}

function buildSchemas(z: typeof Zod): ExtensionSchemas {
  const text = z
    .union([z.string(), z.number()], "Write text here, in quotes if it starts with #.")
    .transform(String);
  const parsed = <T>(
    parse: (text: string) => T | undefined,
    problem: (text: string) => string,
  ): Zod.ZodType<T> =>
    text.transform((input, context) => {
      const output = parse(input);
      if (output === undefined) context.addIssue(problem(input));
      return output ?? z.NEVER;
    });
  const valid = (test: (text: string) => unknown, wanted: string): Zod.ZodType<string> =>
    parsed(
      (input) => (test(input) ? input : undefined),
      (input) => `"${input}" is not ${wanted}`,
    );
  const oneOf = <const T extends readonly string[]>(...words: T): Zod.ZodType<T[number]> =>
    z.enum(words, {
      error: ({ input }) =>
        `Write one of ${words.join(", ")}.${typeof input === "string" ? didYouMean(input, words) : ""}`,
    });
  const listOf = <T>(item: Zod.ZodType<T>): Zod.ZodArray<Zod.ZodType<T>> =>
    z.array(item, "Write a list here, in [brackets].");
  // The message of an unknown key carries the known ones, for the suggestion.
  const only = <S extends Zod.ZodRawShape>(shape: S): Zod.ZodObject<S, Zod.core.$strict> =>
    z.strictObject(shape, {
      error: ({ code }) =>
        `${code === "unrecognized_keys" ? "" : "Write a mapping with keys from: "}${Object.keys(shape).join(", ")}`,
    });

  const name = valid((input) => input.trim(), "a name.");
  const duration = parsed(
    parseDuration,
    (input) => `"${input}" is not a duration. Give it a unit, as in 30m, 4h or 7d.`,
  );
  const span = duration.refine((seconds) => seconds > 0, "It must be longer than zero.");
  const contacts = listOf(valid(parseContact, `a contact. ${CONTACT_FORMS}`));
  const percent = parsed(
    (input) => (/^(100(\.0+)?|\d\d?(\.\d+)?) ?%?$/.test(input) ? Number.parseFloat(input) : undefined),
    (input) => `"${input}" is not a percentage from 0 to 100.`,
  );
  const schedule = parsed(
    (input) => (cronProblem(input) ? undefined : input.trim()),
    (input) => cronProblem(input) ?? "",
  );
  const calendar = only({
    days: listOf(parsed(weekdayOf, (input) => `"${input}" is not a weekday. Write mon, tue and so on.`)).min(
      1,
      "List at least one open day.",
    ),
    holidays: valid(
      isHolidayRegion,
      'a region with known holidays. Write its code, such as "US" or "DE-BY".',
    ),
    closed: listOf(valid(isDay, "a day. Write it as 2030-12-24.")),
  }).partial();
  const maintenanceWindow = only({
    schedule: schedule
      .refine(
        isAtMostHourly,
        'A window may start at most once an hour. Give it one minute, as in "30 2 * * sun".',
      )
      .describe("Cron, for when it starts."),
    duration: span.refine(
      (seconds) => seconds <= 7 * SECONDS_PER_DAY,
      "It must be at most 7d. For longer work, set a silence.",
    ),
    timezone: valid(isTimeZone, `${ZONE_FORM}.`).optional().describe("By default, the contract's."),
    openDaysOnly: z
      .boolean("Write true or false.")
      .optional()
      .describe("Leaves out the calendar's closed days."),
    reason: name.optional(),
  });
  const step = only({ after: duration, to: contacts.min(1, "List at least one contact.") });
  const consumer = only({
    name,
    contacts: contacts.optional(),
    uses: listOf(text).optional().describe("Objects and object.property names. By default, everything."),
    version: valid(isRange, 'a version range, such as "^1.2".').optional(),
    identities: listOf(name)
      .optional()
      .describe("The roles, users and views by which it reads the warehouse."),
  });
  const timeFormat = valid(
    parseTimeFormat,
    "epochSeconds, epochMillis, iso8601, or a pattern with a whole day and parts of fixed width, " +
      'such as yyyyMMdd or "dd/MM/yyyy HH:mm:ss".',
  ).describe("How text or a number spells a time: epochSeconds, epochMillis, iso8601 or a pattern.");
  const waiver = only({
    check: name.describe("The id of the check, as lint --format json lists it."),
    until: parsed(
      parseMoment,
      (input) => `"${input}" is not a day or a time. Write it as 2030-12-24.`,
    ).describe("Its last day, in the contract's timezone."),
    reason: valid((input) => input.trim(), "a reason."),
    upTo: parsed(
      parseWaiverLimit,
      (input) => `"${input}" is not a limit, such as 24, 2.5%, 6h or 3 segments.`,
    )
      .optional()
      .describe("The highest value of the check that is waived."),
    rows: valid((input) => input.trim(), "a SQL predicate.")
      .optional()
      .describe("A SQL predicate for the rows that may fail."),
  });

  return {
    contract: only({
      schedule: schedule.describe("Cron with five fields, or six with seconds first."),
      timezone: valid(isTimeZone, `${ZONE_FORM}.`).describe(
        "The IANA zone of schedules, deadlines and days.",
      ),
      onChange: z
        .union([z.boolean(), only({ settle: span.optional() })], "Write true, false or { settle: 2m }.")
        .describe("Also runs after each load, once the tables have been still for `settle`."),
      calendar: calendar.describe("The open days. Nothing falls due on the others."),
      warnBefore: duration.describe("How long before an SLA is breached the owner is warned."),
      confirmAfter: duration.describe("How long a failure must last before anyone is notified."),
      alerts: oneOf("on", "shadow").describe("shadow checks and records, and sends no alerts."),
      maintenance: listOf(maintenanceWindow).describe("Recurring times of planned work, without alerts."),
      dependsOn: listOf(name).describe("The ids of upstream contracts."),
      classification: name.describe("For properties that have none."),
      regulations: listOf(name).describe("Labels such as GDPR."),
      retentionIs: oneOf("minimum", "maximum").describe("maximum requires older rows to be deleted."),
      slo: percent.describe("The percentage of 30 days that should be free of violations."),
      escalation: listOf(step).describe("Who else is notified, and when, until someone acknowledges."),
      notifyConsumersAfter: duration.describe("How long after the owner the consumers are notified."),
      consumers: listOf(consumer).describe("Who relies on this contract, and on what."),
      waivers: listOf(waiver).describe("Failures that are accepted for a time, and alert nobody."),
      changePolicy: only({
        compatibility: oneOf("forward", "backward", "full", "none"),
        notice: duration,
      }).partial(),
    }).partial(),
    object: only({
      filter: z
        .union([z.string().trim().min(1), z.boolean()], "Write a SQL predicate.")
        .transform(String)
        .describe("A SQL predicate. Other rows are outside the contract."),
      onViolation: oneOf("reject", "quarantine", "warn").describe("What gate does with a bad batch."),
      additionalColumns: oneOf("allow", "warn", "fail").describe(
        "What a column that is not declared causes.",
      ),
      dimensions: listOf(name).describe(
        "The properties by which a failure is diagnosed. Their values may be shown.",
      ),
      window: only({
        column: name,
        last: span.describe("Only this much of the recent past is checked."),
        lag: duration.optional().describe("The window ends this long before now."),
        align: oneOf("day", "hour").optional().describe("The window ends at the last whole one."),
        keysWithin: span.optional().describe("How far back keys are compared. By default, all the way."),
        sweep: span.optional().describe("How often row rules and keys are also checked on the whole table."),
        partitionColumn: name.optional().describe("A second column to bound."),
      }),
    }).partial(),
    property: only({
      unit: text,
      populatedWhen: text,
      nullMeans: text,
      notMeaning: text,
      timeFormat,
    }).partial(),
  };
}
