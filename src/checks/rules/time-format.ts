import { leafOf } from "../../contract/property-path.ts";
import { parseTimeFormat, type TimeFormat } from "../../lib/time/time-format.ts";
import { draft } from "../derive/draft.ts";
import { NO_ROWS } from "../derive/threshold.ts";
import type { Threshold } from "../evaluate/threshold.ts";
import { isReadableTime } from "../plan/encoded-time.ts";
import { fieldAt } from "../plan/field.ts";
import { probeConditionIn } from "../plan/row-counts.ts";
import { isWindowColumn, mayBeInWindow } from "../plan/scope.ts";
import { not } from "../plan/sql.ts";
import { isTemporal } from "../plan/times.ts";
import { failsRule, rowRule, type RowRuleType } from "./row-rule.ts";
import { requiredProperty } from "./rule-type.ts";

/** That each value is a time in the property's `timeFormat`. Other checks leave out the values that are not. */
export interface TimeFormatRule {
  readonly kind: "timeFormat";
  readonly format: string;
  readonly threshold: Threshold;
}

function formatOf({ format }: TimeFormatRule): TimeFormat {
  const parsed = parseTimeFormat(format);
  if (!parsed) throw new TypeError(`The contract's parser should have refused the timeFormat ${format}`);
  return parsed;
}

const byRow = rowRule<TimeFormatRule>({
  kind: "timeFormat",
  parsers: {
    keywords(location) {
      const { timeFormat: format, line } = leafOf(location.property);
      if (format === undefined) return [];
      return draft(location, { metric: "timeFormat", line }, () => ({
        kind: "timeFormat",
        format,
        threshold: NO_ROWS,
      }));
    },
  },
  failsOnNull: false,
  predicate: (rule, source, field, value) =>
    isTemporal(value.type) ? undefined : not(isReadableTime(source, field, value, formatOf(rule))),
  test(rule, domain) {
    const valid = new RegExp(formatOf(rule).valid);
    return (value) => !domain.isTime && !valid.test(String(domain.key(value)));
  },
  describeFault: ({ format }, { is }) => `${is} no time in the format ${format}`,
  // `diff` compares the format with the rest of the property's meaning.
  requirements: () => [],
});

export const timeFormatRule: RowRuleType<TimeFormatRule> = {
  ...byRow,
  plan(rule, context) {
    const { source } = context;
    const field = fieldAt(source, requiredProperty(context));
    if (!isWindowColumn(source, field.path) || isTemporal(field.type)) return byRow.plan(rule, context);
    // The window itself holds none of the rows that this rule looks for.
    return probeConditionIn(source, mayBeInWindow(source), failsRule(byRow, rule, source, field), field);
  },
};
