import { asCount, asDecimal } from "../../../contract/decimal.ts";
import type { Mapping, Scalar, Value } from "../../../contract/model.ts";
import { ClauseError } from "../../../contract/problems.ts";
import { asMapping, asText, field, listValue, mappingValue, optional } from "../../../contract/value.ts";
import type { InvalidValuesRule } from "../../rules/invalid-values.ts";
import type { ValueSet } from "../../rules/missing-values.ts";
import type { Bound } from "../../rules/range/rule.ts";
import { asPattern, asScalars } from "../values.ts";
import { unquoted } from "./document.ts";
import { asFormat } from "./formats.ts";

const MISSING_KEYS = ["missing values", "missing regex", "missing format"];
const VALID_KEYS = ["values", "regex", "format", "min", "max", "length", "min length", "max length"].map(
  (name) => `valid ${name}`,
);

/** The keys of a check that say which values are missing, and which are valid. */
export const VALIDITY_KEYS: readonly string[] = [
  ...MISSING_KEYS,
  ...VALID_KEYS,
  "invalid values",
  "invalid regex",
  "invalid format",
];

/** A check's own keys, with those of `configurations for` on its column. Lists add up, and else the check's win. */
export function withConfigurations(settings: Mapping, sections: readonly Value[], column: string): Mapping {
  const fields = new Map(Object.entries(settings.fields));
  for (const section of sections) {
    for (const [header, value] of Object.entries(asMapping(section, "A section of configurations").fields)) {
      const [, key = "", name] = /^(.+?) for (.+)$/.exec(header) ?? [];
      if (name !== undefined && unquoted(name.trim()).toLowerCase() !== column.toLowerCase()) continue;
      if (!MISSING_KEYS.includes(key) && !VALID_KEYS.includes(key))
        throw new ClauseError(value, `The configuration "${header}" is not supported.`);
      const own = fields.get(key);
      const isAdded = own?.kind === "list" && value.kind === "list";
      fields.set(key, isAdded ? listValue([...own.items, ...value.items], own.line) : (own ?? value));
    }
  }
  return mappingValue(Object.fromEntries(fields), settings.line);
}

/** To Soda an empty list is none. */
function asValues(value: Value, name: string): Scalar[] | undefined {
  const values = asScalars(value, name);
  return values.length > 0 ? values : undefined;
}

/** Soda hands a regex to the warehouse, and here it is ECMA-262, which would misread these. */
function asRegex(value: Value, name: string): string {
  if (/\[:\w+:\]|(?<!\\)\\[AZzmMyY]/.test(asText(value, name)))
    throw new ClauseError(value, `"${name}" has a class or an anchor that ECMA-262 lacks.`);
  return asPattern(value, name);
}

/** What a check calls missing beside NULL, or invalid, if anything. */
export function valueSetOf(settings: Mapping, kind: "missing" | "invalid"): ValueSet | undefined {
  const values = optional(settings, `${kind} values`, asValues);
  const regex = optional(settings, `${kind} regex`, asRegex);
  const format = optional(settings, `${kind} format`, asFormat);
  const pattern = regex && format ? `${regex}|${format}` : (regex ?? format);
  return values || pattern ? { values: values ?? [], pattern } : undefined;
}

export function validityOf(settings: Mapping): Omit<InvalidValuesRule, "kind" | "threshold"> {
  const bounds = (["lower", "upper"] as const).flatMap((side): Bound[] => {
    const value = optional(settings, side === "lower" ? "valid min" : "valid max", asDecimal);
    return value === undefined ? [] : [{ side, exclusive: false, value }];
  });
  const format = optional(settings, "valid format", asFormat);
  if (format && (bounds.length > 0 || field(settings, "valid regex")))
    throw new ClauseError(
      settings,
      '"valid format" is not supported beside a regex, a minimum or a maximum.',
    );
  const [exact, min, max] = ["valid length", "valid min length", "valid max length"].map((key) =>
    optional(settings, key, asCount),
  );
  if (exact !== undefined && (min ?? max) !== undefined)
    throw new ClauseError(settings, '"valid length" is not supported beside another length.');
  const validity = {
    validValues: optional(settings, "valid values", asValues),
    pattern: format ?? optional(settings, "valid regex", asRegex),
    refused: valueSetOf(settings, "invalid"),
    bounds: bounds.length > 0 ? bounds : undefined,
    length: (exact ?? min ?? max) === undefined ? undefined : { min: exact ?? min, max: exact ?? max },
  };
  if (Object.values(validity).every((part) => part === undefined))
    throw new ClauseError(settings, 'It doesn\'t say what is valid. Add a key such as "valid values".');
  return { ...validity, missing: valueSetOf(settings, "missing") };
}
