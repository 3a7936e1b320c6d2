import type { Mapping } from "../../contract/model.ts";
import { slaSeconds } from "../../contract/sla-values.ts";
import { isScalar, wrongValue } from "../../contract/value.ts";
import { formatDuration } from "../../lib/text/format.ts";
import { addOpenSeconds, type BusinessClock, openSecondsBetween } from "../../lib/time/business-time.ts";
import { parseDuration } from "../../lib/time/duration.ts";
import { type ImplementationInput, requireProperty } from "../derive/parser.ts";
import { describeNewest, endOfRowTime, evaluateWithinBounds, leftOutNote } from "../evaluate/row-time.ts";
import type { NewestRow } from "../measurement.ts";
import { newestRowAdvice, probeNewest } from "../plan/newest-row.ts";
import type { Evaluation } from "../result.ts";
import { type RuleType, TIME_TYPES } from "./rule-type.ts";
import { followsFromLateLoad } from "./symptom.ts";

export interface FreshnessRule {
  readonly kind: "freshness";
  readonly maxAgeSeconds: number;
}

export const freshnessRule: RuleType<FreshnessRule, NewestRow> = {
  kind: "freshness",
  scope: "sla",
  bySegment: { ofNoRows: { kind: "newest", newest: undefined, futureRows: 0, source: "rows" } },
  symptom: () => "late",
  explains: followsFromLateLoad,
  parsers: {
    implementation: {
      options: [],
      severity: "error",
      qualifier: () => undefined,
      parse: parseImplementation,
    },
    slas: {
      latency: { parse: parseFreshness },
      freshness: { parse: parseFreshness },
      frequency: { parse: parseFreshness, qualifiers: ["frequency"] },
    },
  },
  plan: (_, { source, property }) => probeNewest(source, property),
  evaluate: (rule, measured, { clock, now }) =>
    evaluateWithinBounds(measured, (bound) => evaluateFreshness(rule, bound, clock, now)),
  requirements: ({ maxAgeSeconds }) => [
    {
      subject: "freshness",
      description: `at most ${formatDuration(maxAgeSeconds)} old`,
      rank: [`${-maxAgeSeconds}`],
    },
  ],
  overdueSeconds: ({ maxAgeSeconds }, age) => age - maxAgeSeconds,
  requiredType: () => TIME_TYPES,
  fullScanAdvice: newestRowAdvice,
  chartScale: ({ maxAgeSeconds }) => ({ unit: "seconds", limits: [maxAgeSeconds] }),
};

function parseFreshness(sla: Mapping): FreshnessRule {
  return { kind: "freshness", maxAgeSeconds: slaSeconds(sla) };
}

function parseImplementation(input: ImplementationInput): FreshnessRule {
  requireProperty(input, "freshness");
  const { value } = input;
  const maxAgeSeconds = isScalar(value) ? parseDuration(value.text.trim()) : undefined;
  if (maxAgeSeconds === undefined)
    throw wrongValue(value, "freshness", "a duration", " Write it as 4h or P1D.");
  return { kind: "freshness", maxAgeSeconds };
}

export function evaluateFreshness(
  rule: FreshnessRule,
  measured: NewestRow,
  clock: BusinessClock,
  now: Date,
): Evaluation {
  const expected = `at most ${formatDuration(rule.maxAgeSeconds)} old`;
  const messageWith = (age: string): string =>
    `${describeNewest(measured)}${age}; expected ${expected}${leftOutNote(measured)}`;
  if (!measured.newest) return { status: "fail", value: null, expected, message: messageWith("") };

  const newest = endOfRowTime(measured.newest, clock.timezone);
  const value = openSecondsBetween(clock, newest, now);
  const message = messageWith(`, ${formatDuration(value)} old${clock.calendar ? " in open days" : ""}`);
  if (value > rule.maxAgeSeconds) return { status: "fail", value, expected, message };
  const breachesAt = addOpenSeconds(clock, newest, rule.maxAgeSeconds)?.toISOString();
  return { status: "pass", value, expected, message, breachesAt };
}
