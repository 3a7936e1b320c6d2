import type { Mapping } from "../../contract/model.ts";
import { ARGUMENT_KEYS } from "../../contract/odcs/keys.ts";
import { ClauseError } from "../../contract/problems.ts";
import { mappingAt, mappingValue, pick } from "../../contract/value.ts";
import { listOf } from "../../lib/text/format.ts";
import { didYouMean } from "../../lib/text/suggest.ts";
import { RULE_TYPES } from "../rules/registry.ts";
import { type ClauseLocation, type Draft, draft, draftsOr, commonFieldsOf, scheduleOf } from "./draft.ts";
import { type MetricParser, requiredObject } from "./parser.ts";
import { refuseMisplacedBy, withSegments } from "./segments.ts";
import { isPercent } from "./threshold.ts";

export type Metric = MetricParser & { readonly name: string };

/** What a quality rule's `metric` may name. */
export const LIBRARY: readonly Metric[] = RULE_TYPES.flatMap(({ kind, bySegment, parsers: { metric } }) =>
  metric ? { ...metric, name: kind, arguments: [...metric.arguments, ...(bySegment ? ["by"] : [])] } : [],
);

export function findMetric(written: string): Metric | undefined {
  const lower = written.toLowerCase();
  return LIBRARY.find(({ name, aliases }) => [name, ...aliases].some((one) => one.toLowerCase() === lower));
}

/** Ignoring an argument would leave the rule measuring something other than was meant. */
function argumentsOf(rule: Mapping, metric: Metric): Mapping {
  const args = mappingValue(
    { ...pick(rule, ARGUMENT_KEYS), ...mappingAt(rule, "arguments").fields },
    rule.line,
  );
  for (const [key, value] of Object.entries(args.fields)) {
    if (metric.arguments.includes(key) || value.kind === "null") continue;
    const advice = didYouMean(key, metric.arguments) || ` It takes ${listOf(metric.arguments) || "none"}.`;
    throw new ClauseError(value, `"${key}" is not an argument of ${metric.name}.${advice}`);
  }
  return args;
}

/** The check of a quality rule that `metric` reads. */
export function metricDrafts(location: ClauseLocation, rule: Mapping, metric: Metric): Draft[] {
  const unit = isPercent(rule) && metric.name !== "sql" ? ["percent"] : [];
  const fields = { ...commonFieldsOf(rule, metric.name), qualifiers: unit };
  return draftsOr(location, fields, () => {
    const { property } = location;
    const object = requiredObject(location, rule);
    const args = argumentsOf(rule, metric);
    refuseMisplacedBy(rule, "arguments");
    const parsed = metric.parse({ object, property, rule, args });
    const measured = withSegments(
      { ...fields, qualifiers: [...(parsed.qualifiers ?? []), ...unit] },
      object,
      args,
    );
    return draftsOr(parsed.location ?? location, measured, () =>
      draft(parsed.location ?? location, { ...measured, schedule: scheduleOf(rule) }, parsed.toRule),
    );
  });
}
