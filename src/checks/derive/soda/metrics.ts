import Big from "big.js";
import { parseDecimal } from "../../../contract/decimal.ts";
import type { Mapping, PropertyPath, Scalar, Value } from "../../../contract/model.ts";
import { ClauseError } from "../../../contract/problems.ts";
import { field, requiredText } from "../../../contract/value.ts";
import type { Condition, Threshold } from "../../evaluate/threshold.ts";
import type { AggregateRule, Statistic } from "../../rules/aggregate/rule.ts";
import type { Rule } from "../../rules/registry.ts";
import { inNameOrder, keyQualifiers } from "../keys.ts";
import { spellingOf } from "../values.ts";
import { normalizeSql } from "../../plan/normalize-sql.ts";
import { unquoted } from "./document.ts";
import type { SodaStatement } from "./statement.ts";
import { VALIDITY_KEYS, validityOf, valueSetOf, withConfigurations } from "./validity.ts";

export interface SodaMetricInput extends SodaStatement {
  readonly configurations: readonly Value[];
  readonly columnNamed: (name: string) => PropertyPath;
}

export interface TranslatedMetric {
  readonly property?: PropertyPath;
  readonly qualifiers?: readonly string[];
  /** What else it measures by, in one spelling. It goes into the id as a digest. */
  readonly operands?: string;
  readonly toRule: (conditions: readonly Condition[]) => Rule;
}

interface SodaMetric {
  /** The nested keys that it honours, beside those of every check. */
  readonly keys: readonly string[];
  readonly translate: (input: SodaMetricInput) => TranslatedMetric;
}

/** Soda's percentages are of all rows, and are rounded to two decimals before they are compared. */
function thresholdOf({ metric }: SodaStatement, conditions: readonly Condition[]): Threshold {
  return metric.endsWith("_percent")
    ? { conditions, unit: "percent", decimals: 2 }
    : { conditions, unit: "rows" };
}

/** Whatever the order of its lists. */
function spelling(operands: object): string {
  return JSON.stringify(operands, (key, value: unknown) =>
    value && /values$/i.test(key) ? spellingOf(value as Scalar[]) : value,
  );
}

function requireArgs({ metric, args, settings }: SodaStatement, count: number, wanted: string): void {
  if (args.length !== count) throw new ClauseError(settings, `${metric} is supported only with ${wanted}.`);
}

/** The check's column, and its keys together with that column's configurations. */
function onColumn(input: SodaMetricInput): { property: PropertyPath; settings: Mapping } {
  requireArgs(input, 1, "one column");
  const [name = ""] = input.args;
  const settings = withConfigurations(input.settings, input.configurations, unquoted(name));
  return { property: input.columnNamed(name), settings };
}

const rowCount: SodaMetric = {
  keys: ["filter"],
  translate(input) {
    requireArgs(input, 0, "no column");
    return { toRule: (conditions) => ({ kind: "rowCount", threshold: thresholdOf(input, conditions) }) };
  },
};

const missing: SodaMetric = {
  keys: ["filter", ...VALIDITY_KEYS],
  translate(input) {
    const { property, settings } = onColumn(input);
    const values = valueSetOf(settings, "missing");
    return {
      property,
      operands: values && spelling(values),
      toRule(conditions) {
        const threshold = thresholdOf(input, conditions);
        return values ? { kind: "missingValues", ...values, threshold } : { kind: "nullValues", threshold };
      },
    };
  },
};

const invalid: SodaMetric = {
  keys: ["filter", ...VALIDITY_KEYS],
  translate(input) {
    const { property, settings } = onColumn(input);
    const validity = validityOf(settings);
    return {
      property,
      operands: spelling(validity),
      toRule: (conditions) => ({
        kind: "invalidValues",
        ...validity,
        threshold: thresholdOf(input, conditions),
      }),
    };
  },
};

const duplicates: SodaMetric = {
  keys: ["filter"],
  translate(input) {
    if (input.args.length === 0) throw new ClauseError(input.settings, `${input.metric} names no column.`);
    const key = inNameOrder(input.args.map(input.columnNamed));
    return {
      property: key.length === 1 ? key[0] : undefined,
      qualifiers: keyQualifiers(key),
      toRule: (conditions) => ({
        kind: "duplicateValues",
        key,
        counts: "keys",
        threshold: thresholdOf(input, conditions),
      }),
    };
  },
};

function aggregate(statistic: Statistic, of?: AggregateRule["of"]): SodaMetric {
  return {
    keys: ["filter"],
    translate(input) {
      const { property, settings } = onColumn(input);
      // Soda would leave the missing and invalid values out.
      const key = VALIDITY_KEYS.find((each) => field(settings, each));
      if (key) throw new ClauseError(settings, `${input.metric} is not supported on a column with "${key}".`);
      return {
        property,
        toRule: (conditions) => ({
          kind: "aggregate",
          statistic,
          of,
          threshold: thresholdOf(input, conditions),
        }),
      };
    },
  };
}

const percentile: SodaMetric = {
  keys: ["filter"],
  translate(input) {
    requireArgs(input, 2, "a column and a fraction");
    const fraction = new Big(parseDecimal(input.args[1] ?? "") ?? -1);
    if (fraction.lt(0) || fraction.gt(1))
      throw new ClauseError(input.settings, "A percentile is from 0 to 1.");
    const statistic = { percentile: fraction.times(100).toNumber(), isDiscrete: true } as const;
    const translated = aggregate(statistic).translate({ ...input, args: input.args.slice(0, 1) });
    return { ...translated, qualifiers: [`p${statistic.percentile}`] };
  },
};

const freshness: SodaMetric = {
  keys: ["filter"],
  translate(input) {
    requireArgs(input, 1, "one column");
    return {
      property: input.columnNamed(input.args[0] ?? ""),
      toRule([condition, another]) {
        // To Soda both mean that an age equal to the limit passes.
        if (!another && (condition?.operator === "<" || condition?.operator === "<="))
          return { kind: "freshness", maxAgeSeconds: Number(condition.value) };
        throw new ClauseError(input.settings, 'freshness takes one greatest age, as in "< 1d".');
      },
    };
  },
};

const failedRows: SodaMetric = {
  keys: ["fail condition"],
  translate(input) {
    requireArgs(input, 0, "no column");
    const condition = requiredText(input.settings, "fail condition", "It").trim();
    // Where the condition is NULL so is this, and the row passes in both. A last line may be a comment.
    const expression = `NOT (${condition}${/--|#|\/\//.test(condition) ? "\n" : ""})`;
    return {
      operands: normalizeSql(condition),
      toRule: (conditions) => ({ kind: "expression", expression, threshold: thresholdOf(input, conditions) }),
    };
  },
};

export const SODA_METRICS: ReadonlyMap<string, SodaMetric> = new Map(
  Object.entries({
    row_count: rowCount,
    missing_count: missing,
    missing_percent: missing,
    invalid_count: invalid,
    invalid_percent: invalid,
    duplicate_count: duplicates,
    duplicate_percent: duplicates,
    min: aggregate("min"),
    max: aggregate("max"),
    sum: aggregate("sum"),
    avg: aggregate("avg"),
    stddev: aggregate("stddev"),
    stddev_samp: aggregate("stddev"),
    stddev_pop: aggregate("populationStddev"),
    variance: aggregate("variance"),
    var_samp: aggregate("variance"),
    var_pop: aggregate("populationVariance"),
    min_length: aggregate("min", "length"),
    max_length: aggregate("max", "length"),
    avg_length: aggregate("avg", "length"),
    percentile,
    freshness,
    "failed rows": failedRows,
  }),
);
