import type { Contract, Mapping, PropertyPath, SchemaObject, Value } from "../../../contract/model.ts";
import { OPERATOR_KEYS } from "../../../contract/odcs/keys.ts";
import { ClauseError, readOr } from "../../../contract/problems.ts";
import { pathName } from "../../../contract/property-path.ts";
import { findElement, findProperty, undeclaredProperty } from "../../../contract/references.ts";
import { field, lenientTextAt, mappingValue, pick, textAt } from "../../../contract/value.ts";
import { truncate } from "../../../lib/text/format.ts";
import { normalizeSql } from "../../plan/normalize-sql.ts";
import {
  type ClauseLocation,
  commonFieldsOf,
  digest,
  type Draft,
  draft,
  draftsOr,
  scheduleOf,
  skipped,
} from "../draft.ts";
import { contentOf } from "../values.ts";
import { type SodaEntry, sodaEntries, unquoted } from "./document.ts";
import { SODA_METRICS, type TranslatedMetric } from "./metrics.ts";
import { statementOf } from "./statement.ts";
import { levelsOf } from "./thresholds.ts";

/** Any check may have these. Those after `warn` change nothing that it measures. */
const COMMON_KEYS = [
  "fail",
  "warn",
  "name",
  "identity",
  "attributes",
  "samples limit",
  "samples columns",
  "collect failed rows",
];

/** The quality rule that holds the SodaCL. */
interface SodaRule {
  readonly contract: Contract;
  readonly location: ClauseLocation;
  readonly rule: Mapping;
}

/** The SodaCL of a custom rule. Nothing where it is for another engine. */
export function sodaOf(rule: Mapping): Value | undefined {
  if (!/^soda(-?cl|-?core)?$/i.test(lenientTextAt(rule, "engine") ?? "")) return undefined;
  const older = field(rule, "x-specification");
  return (
    field(rule, "implementation") ?? (older?.kind === "mapping" ? field(older, "specification") : undefined)
  );
}

function objectOf(
  { contract: { objects }, location }: SodaRule,
  { dataset, value }: SodaEntry,
): SchemaObject {
  if (dataset === undefined) {
    const own = location.object ?? (objects.length === 1 ? objects[0] : undefined);
    if (own) return own;
    throw new ClauseError(value, 'It is about no object. Put it under "checks for" and an object\'s name.');
  }
  const element = findElement(objects, dataset);
  const named =
    element && !element.property && element.undeclared === undefined
      ? element.object
      : objects.find(({ physicalNames = {} }) => Object.values(physicalNames).includes(dataset));
  if (named) return named;
  throw new ClauseError(
    value,
    `"${dataset}" is not an object of this contract. Declare it, or correct the name.`,
  );
}

/** Soda takes any column of the table, declared or not. It also takes SQL, such as a cast, which is not supported. */
function columnOf(
  { settings: { source } }: Contract,
  object: SchemaObject,
  written: string,
  line: number,
): PropertyPath {
  const name = unquoted(written);
  const declared = findProperty(object.properties, name);
  if (declared) return declared;
  if (name === written && !/^[\p{L}_][\p{L}\d_$]*$/u.test(name))
    throw new ClauseError({ line }, `"${written}" is SQL, and only a column's name is supported here.`);
  const classification =
    source?.kind === "mapping" ? lenientTextAt(source, "classification")?.toLowerCase() : undefined;
  return [{ ...undeclaredProperty(name, line), classification }];
}

/** What sets a check apart from others of its metric on the same property. Never a threshold. */
function qualifiersOf(
  metric: string,
  { operands, qualifiers = [] }: TranslatedMetric,
  filter: string | undefined,
): string[] {
  const content = JSON.stringify([operands, filter && normalizeSql(filter)]);
  return [...qualifiers, metric.replace(" ", "_"), ...(operands || filter ? [digest(content)] : [])];
}

function translatedDrafts(soda: SodaRule, entry: SodaEntry): Draft[] {
  const { contract, location, rule } = soda;
  const { value, configurations = [] } = entry;
  const { line } = value;
  if (entry.refusal) throw new ClauseError(value, entry.refusal);
  const statement = statementOf(value, location.property && pathName(location.property));
  const { settings, text } = statement;
  const metric = SODA_METRICS.get(statement.metric);
  if (!metric) throw new ClauseError(value, `The check "${truncate(text, 100)}" is not supported.`);
  const other = Object.keys(settings.fields).find(
    (key) => !COMMON_KEYS.includes(key) && !metric.keys.includes(key),
  );
  if (other !== undefined)
    throw new ClauseError(value, `The key "${other}" is not supported in ${statement.metric}.`);

  const object = objectOf(soda, entry);
  const columnNamed = (name: string): PropertyPath => columnOf(contract, object, name, line);
  const parsed = metric.translate({ ...statement, configurations, columnNamed });
  const filters = [entry.filter, textAt(settings, "filter")?.trim()]
    .filter((sql) => sql !== undefined)
    .filter(Boolean);
  const filter = filters.length > 1 ? filters.map((sql) => `(${sql}\n)`).join(" AND ") : filters[0];
  const common = commonFieldsOf(rule, "custom");
  const where = filters.length > 0 ? ` (where ${filters.join(" and ").replace(/\s+/g, " ")})` : "";
  const identity = lenientTextAt(settings, "identity");
  const variable = /\$\{[\w ]+\}/.exec(`${filter} ${parsed.operands}`);
  if (variable) throw new ClauseError(value, `The variable ${variable[0]} has no value.`);
  const at = { object, property: parsed.property };
  return levelsOf(statement).flatMap(({ severity, conditions }, index) => {
    const translated = parsed.toRule(conditions);
    const fields = {
      ...common,
      metric: translated.kind,
      givenId: identity && (index === 0 ? identity : `${identity}.warning`),
      severity: common.severity === "warning" ? common.severity : severity,
      qualifiers: qualifiersOf(statement.metric, parsed, filter),
      description: (lenientTextAt(settings, "name") ?? text) + where,
      filter,
      line,
    };
    return draftsOr(at, fields, () => draft(at, { ...fields, schedule: scheduleOf(rule) }, () => translated));
  });
}

/** Its own content tells it from the rule's other lines, and is what `diff` compares. */
function skippedDrafts(soda: SodaRule, entry: SodaEntry, reason: string): Draft[] {
  const { value, dataset = "", filter = "" } = entry;
  const own = dataset
    ? readOr(
        () => ({ object: objectOf(soda, entry) }),
        () => undefined,
      )
    : undefined;
  const fields = {
    ...commonFieldsOf(soda.rule, "custom"),
    givenId: undefined,
    qualifiers: [digest(JSON.stringify([dataset, filter, contentOf(value)]))],
    entry: mappingValue({ implementation: value }, value.line),
    line: value.line,
  };
  return draft(own ?? soda.location, fields, () => skipped(`SodaCL: ${reason}`));
}

/** Each line of SodaCL has its own threshold, so one on the rule itself is about nothing. */
function strayOperatorDrafts({ location, rule }: SodaRule): Draft[] {
  const operators = pick(rule, OPERATOR_KEYS);
  const [key] = Object.keys(operators);
  if (key === undefined) return [];
  const fields = {
    ...commonFieldsOf(rule, "custom"),
    givenId: undefined,
    qualifiers: [key],
    entry: mappingValue(operators, rule.line),
  };
  return draft(location, fields, () => skipped(`"${key}" does not apply to SodaCL. Write it in the check.`));
}

/** A check for each line and level of SodaCL. One that can't be run with Soda's meaning is skipped by itself. */
export function sodaDrafts(
  contract: Contract,
  location: ClauseLocation,
  rule: Mapping,
  written: Value,
): Draft[] {
  const soda = { contract, location, rule };
  const entries = readOr(
    () => sodaEntries(written),
    ({ message, line }): SodaEntry[] => [{ value: { ...written, line }, refusal: message }],
  );
  const drafts = entries.flatMap((entry) =>
    readOr(
      () => translatedDrafts(soda, entry),
      ({ message }) => skippedDrafts(soda, entry, message),
    ),
  );
  const [only, another] = drafts;
  const stray = strayOperatorDrafts(soda);
  if (!only || another) return [...drafts, ...stray];
  return [
    {
      ...only,
      givenId: lenientTextAt(rule, "id") ?? only.givenId,
      description: lenientTextAt(rule, "description") ?? only.description,
    },
    ...stray,
  ];
}
