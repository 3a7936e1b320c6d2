import type { PropertyPath, SchemaObject } from "../../contract/model.ts";
import { ClauseError, readOr } from "../../contract/problems.ts";
import { leafOf } from "../../contract/property-path.ts";
import { pathsOf } from "../../contract/references.ts";
import { asBoolean, field, oneOrMany, optional } from "../../contract/value.ts";
import { countOf, listOf } from "../../lib/text/format.ts";
import { SECOND } from "../../lib/time/units.ts";
import { countRows, sumCounts } from "../aggregates/counts.ts";
import { type Draft, draft, keywordDrafts, type PropertyLocation } from "../derive/draft.ts";
import { inNameOrder, keyLocation, keyQualifiers, ownProperty } from "../derive/keys.ts";
import type { MetricInput, ParsedMetric } from "../derive/parser.ts";
import { badRowsThreshold, NO_ROWS } from "../derive/threshold.ts";
import { keySubject } from "../diagnosis/subject.ts";
import { type Threshold, toleratesNone } from "../evaluate/threshold.ts";
import type { RowsCounted } from "../measurement.ts";
import { isUnique } from "../plan/constraints.ts";
import { fieldAt, valueOf } from "../plan/field.ts";
import { asGroupKey, isKeyIn, isWhole, selectKey } from "../plan/keys.ts";
import { newDuplicates } from "../plan/new-duplicates.ts";
import type { Probe } from "../plan/probe.ts";
import { evidenceOf, noBadRows, probeBadRows } from "../plan/row-counts.ts";
import { alignedEnd, since } from "../plan/scope.ts";
import { requireWholeTable, rowsOf, type Source } from "../plan/source.ts";
import { allOf, countWhere, positionsOf } from "../plan/sql.ts";
import { type BadRowsRuleType, countingBadRows, describeKey } from "./bad-rows.ts";

export interface DuplicateValuesRule {
  readonly kind: "duplicateValues";
  readonly key: readonly PropertyPath[];
  /** The keys that occur more than once, as Soda does. By default, the rows beyond each key's first. */
  readonly counts?: "keys";
  readonly threshold: Threshold;
}

export const duplicateValuesRule: BadRowsRuleType<DuplicateValuesRule> = countingBadRows<DuplicateValuesRule>(
  {
    kind: "duplicateValues",
    scope: "key",
    symptom: () => "repeated",
    // A join on a repeated key repeats other keys too.
    explains: ({ symptom }) => symptom === "repeated" || symptom === "high",
    parsers: {
      keywords: uniqueDrafts,
      metric: {
        aliases: ["duplicateCount", "duplicatePercent", "uniqueCheck"],
        arguments: ["properties"],
        parse: parseMetric,
      },
    },
    plan: (rule, { source }) => probeDuplicates(source, rule),
    describeFault: ({ key, counts }, { is, repeats }) =>
      counts ? `${is} in more than one row` : `${repeats} another row's ${describeKey(key)}`,
    describeCount: ({ key, counts }, { count }) =>
      counts && `${countOf(count, "value")} of ${describeKey(key)}`,
    requirements({ key, counts, threshold }, { propertyName }) {
      const members = key.map(propertyName).sort();
      const description = members.length > 1 ? `unique in ${listOf(members)}` : "unique";
      if (!counts || toleratesNone(threshold))
        return [{ subject: "duplicates", description, members, isOfObject: true }];
      // A longer key may repeat in more ways, so only the same key is compared.
      return [
        {
          subject: "duplicates",
          description: `${description} (counting keys)`,
          spelling: members.join(),
          isOfObject: true,
        },
      ];
    },
    fullScanAdvice: (_, hasWindow) =>
      hasWindow ? "Add `keysWithin` to the `window`, to compare keys with fewer rows." : undefined,
  },
);

function uniqueDrafts(location: PropertyLocation): Draft[] {
  return keywordDrafts(location, "duplicateValues", ["unique"], () =>
    optional(location.clauses, "unique", asBoolean)
      ? { kind: "duplicateValues", key: [location.property], threshold: NO_ROWS }
      : undefined,
  );
}

function isKeyPart(path: PropertyPath): boolean {
  const { clauses } = leafOf(path);
  return clauses !== undefined && optional(clauses, "primaryKey", asBoolean) === true;
}

export function primaryKeyDrafts(object: SchemaObject): Draft[] {
  const paths = pathsOf(object.properties);
  // A malformed flag counts as a part, so that the error takes the id that the key's check would have.
  const key = inNameOrder(
    paths.filter((path) =>
      readOr(
        () => isKeyPart(path),
        () => true,
      ),
    ),
  );
  if (key.length === 0) return [];
  const line = Math.min(...key.map((path) => leafOf(path).line));
  return draft(
    keyLocation(object, key),
    { metric: "duplicateValues", qualifiers: keyQualifiers(key), line },
    () => ({
      kind: "duplicateValues",
      key: key.filter(isKeyPart),
      threshold: NO_ROWS,
    }),
  );
}

function parseMetric({ object, property, rule, args }: MetricInput): ParsedMetric {
  const listed = field(args, "properties");
  const implied = property ? [property] : [];
  const key = listed ? inNameOrder(oneOrMany(listed).map((part) => ownProperty(object, part))) : implied;
  if (key.length === 0) {
    throw new ClauseError(
      rule,
      'This rule has no key. List "properties" in its arguments, or move it under a property.',
    );
  }
  return {
    location: keyLocation(object, key),
    qualifiers: keyQualifiers(key),
    toRule: () => ({ kind: "duplicateValues", key, threshold: badRowsThreshold(rule) }),
  };
}

/** The rows that the keys in a window are compared with: all of them, unless `keysWithin` says less. */
function comparedRows(source: Source): string[] {
  const { object, span } = source;
  const within = object.window?.keysWithin;
  if (!span || within === undefined) {
    requireWholeTable(
      source,
      span
        ? "add `keysWithin` to the `window`"
        : "add a `window` with `keysWithin`, or a `filter` on {column}",
    );
    return [];
  }
  // Never less than the window itself.
  const from = Math.min(alignedEnd(source, span).getTime() - within * SECOND, span.from.getTime());
  return since(source, new Date(from), ">=");
}

function probeDuplicates(source: Source, rule: DuplicateValuesRule): Probe<RowsCounted> {
  const fields = rule.key.map((path) => fieldAt(source, path));
  if (isUnique(source, fields)) return noBadRows(source, rule.threshold);
  const values = fields.map((field) => valueOf(source, field));
  const key = values.map((value) => asGroupKey(source, value));
  const whole = [...comparedRows(source), ...isWhole(source, fields)];
  // In a replay, a key that was only repeated later is not a duplicate yet.
  const comparedWith = (scope: readonly string[]): string[] => [
    ...whole,
    ...(source.isReplay ? scope.slice(-1) : []),
  ];

  const repeatedAmong = (scope: readonly string[], conditions: readonly string[] = []): string => {
    // One row of each key is not counted. It is one from outside the window, if there is any.
    const counted = [...(source.span ? scope : []), ...(source.counted ? [source.counted] : [])];
    const surplus =
      counted.length > 0 ? `LEAST(COUNT(*) - 1, ${countWhere(source, allOf(counted))})` : "COUNT(*) - 1";
    return (
      `SELECT ${selectKey(key)}, ${surplus} AS surplus FROM ${rowsOf(source, [...comparedWith(scope), ...conditions])}\n` +
      `GROUP BY ${positionsOf(key)} HAVING ${surplus} > 0`
    );
  };
  // Grouping is the expensive step, so rows that can't be duplicates are filtered out before it.
  const narrowed = (scope: readonly string[]): string => {
    const newKeys = `SELECT ${selectKey(key)} FROM ${rowsOf(source, scope)}`;
    // DuckDB has planned the EXISTS as a cross product over a view with a join, so it serves composite keys only.
    if (source.span)
      return repeatedAmong(scope, [
        key.length === 1 ? `${key[0]} IN (${newKeys})` : isKeyIn(key, newKeys, "new_keys"),
      ]);
    const suspects = source.dialect.suspects?.(values, rowsOf(source, whole));
    return suspects
      ? `${suspects.prelude}\n${repeatedAmong(scope, [suspects.condition])}`
      : repeatedAmong(scope);
  };
  const isRepeated = (scope: readonly string[]): string =>
    isKeyIn(key, repeatedAmong(scope), "repeated_keys");
  return probeBadRows(source, rule.threshold, {
    count: (scope) => ({
      aggregate: rule.counts ? countRows() : sumCounts("surplus"),
      from: `(${narrowed(scope)}) AS repeated_keys`,
      compareWithWhole: rule.counts ? undefined : newDuplicates(source, fields),
    }),
    evidence: (scope) => ({
      ...evidenceOf(source, rowsOf(source, [...comparedWith(scope), isRepeated(scope)]), fields),
      subject: keySubject("repeats", source, scope, isKeyIn(key, narrowed(scope), "repeated_keys"), fields),
    }),
    readsAll: source.object.window?.keysWithin === undefined,
  });
}
