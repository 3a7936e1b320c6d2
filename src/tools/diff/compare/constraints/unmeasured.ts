import type { Draft } from "../../../../checks/derive/draft.ts";
import type { Requirement } from "../../../../checks/rules/requirement.ts";
import { parseDecimal } from "../../../../contract/decimal.ts";
import type { Mapping, Value } from "../../../../contract/model.ts";
import { ARGUMENT_KEYS, OPERATOR_KEYS } from "../../../../contract/odcs/keys.ts";
import { leafOf } from "../../../../contract/property-path.ts";
import { field, isScalar, lenientTextAt, mappingValue, pick } from "../../../../contract/value.ts";
import { compareText } from "../../../../lib/text/compare.ts";
import { parseDuration } from "../../../../lib/time/duration.ts";
import type { Constraint } from "./constraint.ts";

export interface Unmeasured extends Pick<Constraint, "origin"> {
  readonly requirement: Requirement;
  /** Set for an SLA with no column, which is compared whichever object its result is reported on. */
  readonly isOfContract?: boolean;
}

/** The sign that makes a higher number the stricter one. */
const KEYWORDS = new Map([
  ["uniqueItems", 0],
  ["minProperties", 1],
  ["maxProperties", -1],
]);

/** Results name these keywords by a metric. */
function keywordOf({ metric, qualifiers = [] }: Draft): string {
  if (metric === "pattern" && qualifiers.includes("format")) return "format";
  return metric === "definition" ? "$ref" : metric;
}

function keywordText({ property }: Draft, keyword: string): string | undefined {
  const clauses = property && leafOf(property).clauses;
  const value = clauses && field(clauses, keyword);
  return value && (isScalar(value) ? value.text.trim() : valueText(value));
}

/** The keys of a rule, a relationship or an SLA that say what it requires, beside those that name its check. */
const OPERAND_KEYS = [
  ...OPERATOR_KEYS,
  ...ARGUMENT_KEYS,
  ..."metric rule arguments query engine implementation unit from to valueExt x-specification".split(" "),
];

/** For a reader, whatever the order of keys and lists, and the spelling of numbers. */
function valueText(value: Value): string {
  if (isScalar(value))
    return value.kind === "number" ? (parseDecimal(value.text) ?? value.text) : value.text.trim();
  if (value.kind === "list") return `[${value.items.map(nestedText).sort(compareText).join(", ")}]`;
  const entries = Object.entries(value.fields).filter(([, item]) => item.kind !== "null");
  return entries
    .sort(([a], [b]) => compareText(a, b))
    .map(([key, item]) => (key === "x-specification" ? valueText(item) : `${key}: ${nestedText(item)}`))
    .join(", ");
}

function nestedText(value: Value): string {
  return value.kind === "mapping" ? `{${valueText(value)}}` : valueText(value);
}

function operandsOf({ entry }: Draft, isSla: boolean): string {
  if (!entry) return "";
  return valueText(
    mappingValue(pick(entry, isSla ? ["valueExt", "x-specification"] : OPERAND_KEYS), entry.line),
  );
}

/** An unenforced check doesn't hold its clause's content, so that is read from the clause. */
export function unmeasured(draft: Draft, sla: Mapping | undefined): Unmeasured {
  const { metric, qualifiers = [], description, property, rule, isListed } = draft;
  const keyword = keywordOf(draft);
  const stated = sla
    ? [lenientTextAt(sla, "value"), lenientTextAt(sla, "unit")]
    : [keywordText(draft, keyword)];
  const value = stated.filter(Boolean).join(" ");
  const operands = operandsOf(draft, sla !== undefined);
  const words = [keyword, value || description].filter(Boolean).join(": ") + (operands && ` (${operands})`);
  const named = { subject: `unenforced ${metric}`, description: words };
  const spelt = { ...named, spelling: [...qualifiers, value, operands].join() };
  const isWellFormed = rule.kind === "unenforced" && rule.status === "skipped";
  // Consumers may rely on an SLA even if contractd can't measure it.
  if (isWellFormed && sla) {
    const seconds = metric === "processingLatency" ? parseDuration(value) : undefined;
    const requirement = seconds
      ? { ...named, subject: `${named.subject} ${operands}`, rank: [`${-seconds}`] }
      : { ...spelt, unordered: "The SLA" };
    return { origin: "sla", requirement, isOfContract: !property };
  }
  const sign = isWellFormed && !isListed ? KEYWORDS.get(metric) : undefined;
  if (sign === undefined) return { origin: "unenforced", requirement: spelt };
  return { origin: "constraint", requirement: { ...named, rank: [`${sign && sign * Number(value)}`] } };
}
