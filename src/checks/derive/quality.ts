import type { Contract, Mapping, Value } from "../../contract/model.ts";
import { OPERATOR_KEYS } from "../../contract/odcs/keys.ts";
import { ClauseError } from "../../contract/problems.ts";
import {
  asMapping,
  field,
  listAt,
  mappingValue,
  textAt,
  textValue,
  lenientTextAt,
} from "../../contract/value.ts";
import { didYouMean } from "../../lib/text/suggest.ts";
import { sqlParser } from "../rules/sql.ts";
import { customDrafts } from "./custom.ts";
import {
  type ClauseLocation,
  digest,
  type Draft,
  draft,
  draftsOr,
  commonFieldsOf,
  skipped,
} from "./draft.ts";
import { findMetric, LIBRARY, metricDrafts } from "./metric.ts";

function textDrafts(location: ClauseLocation, rule: Mapping): Draft[] {
  const words = [lenientTextAt(rule, "name"), lenientTextAt(rule, "description")]
    .join(" ")
    .replace(/\s+/g, " ");
  const reason =
    (field(rule, "metric") ?? field(rule, "query"))
      ? 'A rule of "type: text" is only read by people. Remove its type to have it checked.'
      : "It is stated in words only. Rewrite it as a metric or as SQL to have it checked.";
  return draft(location, { ...commonFieldsOf(rule, "text"), qualifiers: [digest(words)] }, () =>
    skipped(reason),
  );
}

function libraryDrafts(location: ClauseLocation, rule: Mapping): Draft[] {
  const query = field(rule, "query");
  if (query)
    throw new ClauseError(query, 'This query would never run. Give it a rule of its own, with "type: sql".');
  const name = (textAt(rule, "metric") ?? textAt(rule, "rule"))?.trim();
  if (!name) throw new ClauseError(rule, 'This rule measures nothing. Add a "metric" or a "query".');
  const metric = findMetric(name);
  if (metric) {
    const unit = /percent$/i.test(name) ? textValue("percent", rule.line) : field(rule, "unit");
    return metricDrafts(location, mappingValue({ ...rule.fields, unit }, rule.line), metric);
  }
  const suggestion = didYouMean(
    name,
    LIBRARY.flatMap((one) => [one.name, ...one.aliases]),
  );
  const reason = `The metric "${name}" is unknown.${suggestion || ` Use SQL, or one of ${LIBRARY.map((one) => one.name).join(", ")}.`}`;
  return draft(location, commonFieldsOf(rule, name), () => {
    const written = field(rule, "metric");
    // ODCS 3.0 left the names of `rule` open, so another tool may know this one.
    if (!written && !suggestion) return skipped(reason);
    throw new ClauseError(written ?? rule, reason);
  });
}

const TYPES = new Map<string, (location: ClauseLocation, rule: Mapping, contract: Contract) => Draft[]>([
  ["library", libraryDrafts],
  ["sql", (location, rule) => metricDrafts(location, rule, { ...sqlParser, name: "sql" })],
  ["custom", customDrafts],
  ["text", textDrafts],
]);

function impliedType(rule: Mapping): string {
  const has = (...keys: string[]): boolean => keys.some((key) => field(rule, key));
  if (has("metric", "rule")) return "library";
  if (has("query")) return "sql";
  if (has("engine", "implementation")) return "custom";
  return has("description", "name") && !has("arguments", ...OPERATOR_KEYS) ? "text" : "library";
}

function ruleDrafts(location: ClauseLocation, entry: Value, contract: Contract): Draft[] {
  const fields =
    entry.kind === "mapping" ? commonFieldsOf(entry, "quality") : { metric: "quality", line: entry.line };
  return draftsOr(location, fields, () => {
    const rule = asMapping(entry, "A quality rule");
    const type = textAt(rule, "type")?.trim().toLowerCase() ?? impliedType(rule);
    const derive = TYPES.get(type);
    if (derive) return derive(location, rule, contract);
    const advice = didYouMean(type, TYPES.keys()) || ` Write one of ${[...TYPES.keys()].join(", ")}.`;
    throw new ClauseError(field(rule, "type") ?? rule, `"${type}" is not a type of rule.${advice}`);
  });
}

/** A check for each entry of `quality`. */
export function qualityDrafts(location: ClauseLocation, clauses: Mapping, contract: Contract): Draft[] {
  return draftsOr(location, { metric: "quality", line: clauses.line }, () =>
    listAt(clauses, "quality").flatMap((entry) => ruleDrafts(location, entry, contract)),
  );
}
