import { compareDecimals, parseDecimal } from "../../../contract/decimal.ts";
import type { Place } from "../../../contract/model.ts";
import { ClauseError } from "../../../contract/problems.ts";
import { field, textAt } from "../../../contract/value.ts";
import { truncate } from "../../../lib/text/format.ts";
import { SECONDS_PER_DAY, SECONDS_PER_HOUR, SECONDS_PER_MINUTE } from "../../../lib/time/units.ts";
import type { Severity } from "../../check.ts";
import type { Condition } from "../../evaluate/threshold.ts";
import type { SodaStatement } from "./statement.ts";

/** What must hold, or else the check fails with this severity. */
export interface SodaLevel {
  readonly severity: Severity;
  readonly conditions: readonly Condition[];
}

const OPPOSITES = { "=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<" } as const;

const COMPARISON = /^(<=|>=|!=|<>|=|<|>) ?(.+)$/;
const BETWEEN = /^(not )?between ([[(]?)(\S+(?: %)?) and (\S+?(?: %)?)([\])]?)$/;

/** Soda ignores a `%`: the metric alone decides whether the number is a percentage. */
function asNumber(text: string): string | undefined {
  return parseDecimal(text.replace(/ ?%$/, ""));
}

/** `1d`, `6h` or `1h30m`. */
function asSeconds(text: string): string | undefined {
  const [whole, days = 0, hours = 0, minutes = 0] = /^(?:(\d+)d)?(?:(\d+)h)?(?:(\d+)m)?$/.exec(text) ?? [];
  const seconds = +days * SECONDS_PER_DAY + +hours * SECONDS_PER_HOUR + +minutes * SECONDS_PER_MINUTE;
  return whole && Number.isSafeInteger(seconds) ? String(seconds) : undefined;
}

/** The conditions for `text` to hold, or for it not to. */
function conditionsOf(text: string, isNegated: boolean, isDuration: boolean, at: Place): Condition[] {
  const unreadable = new ClauseError(at, `The threshold "${truncate(text, 60)}" is not supported.`);
  const limit = (written: string = ""): string => {
    const value = isDuration ? asSeconds(written) : asNumber(written);
    if (value === undefined) throw unreadable;
    return value;
  };
  const [, sign, operand] = COMPARISON.exec(text) ?? [];
  if (sign) {
    const operator = sign === "<>" ? "!=" : (sign as keyof typeof OPPOSITES);
    return [{ operator: isNegated ? OPPOSITES[operator] : operator, value: limit(operand) }];
  }
  const [, not, opening, from, to, closing] = BETWEEN.exec(text) ?? [];
  const [low, high] = [limit(from), limit(to)];
  if (compareDecimals(low, high) > 0) throw new ClauseError(at, `The bounds of "${text}" are reversed.`);
  // Only a round bracket leaves its bound out of the range.
  const [excludesLow, excludesHigh] = [opening === "(", closing === ")"];
  if (Boolean(not) !== isNegated)
    return [
      {
        operator: "notBetween",
        low,
        high,
        ...(excludesLow && { allowsLow: true }),
        ...(excludesHigh && { allowsHigh: true }),
      },
    ];
  if (!excludesLow && !excludesHigh) return [{ operator: "between", low, high }];
  return [
    { operator: excludesLow ? ">" : ">=", value: low },
    { operator: excludesHigh ? "<" : "<=", value: high },
  ];
}

/** A threshold on the line says what passes, and `fail: when …` and `warn: when …` say what doesn't. */
export function levelsOf({ metric, thresholds, settings }: SodaStatement): SodaLevel[] {
  const isDuration = metric === "freshness";
  const alerts = (["fail", "warn"] as const).flatMap((key): SodaLevel[] => {
    const at = field(settings, key);
    if (!at) return [];
    if (thresholds.length > 0) throw new ClauseError(at, `It has both a threshold and "${key}". Keep one.`);
    const [, when] = /^when (.+)$/.exec(textAt(settings, key)?.trim().replace(/\s+/g, " ") ?? "") ?? [];
    if (!when) throw new ClauseError(at, `"${key}" must start with "when", as in "when > 10".`);
    return [
      {
        severity: key === "fail" ? "error" : "warning",
        conditions: conditionsOf(when, true, isDuration, at),
      },
    ];
  });
  if (alerts.length > 0) return alerts;
  const stated = metric === "failed rows" && thresholds.length === 0 ? ["= 0"] : thresholds;
  if (stated.length === 0) throw new ClauseError(settings, "It has no threshold.");
  return [
    {
      severity: "error",
      conditions: stated.flatMap((text) => conditionsOf(text, false, isDuration, settings)),
    },
  ];
}
