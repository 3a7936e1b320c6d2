import type { Contract, Property } from "../../../contract/model.ts";
import { isIso, isoRewriter } from "../../../warehouses/duckdb/files/values/date-format.ts";
import type { ValueType } from "../value-type.ts";
import { type Domain, isAmong, textsOf } from "../../../checks/rules/domain.ts";
import { isObject, jsonDomain } from "./json.ts";
import { exactDomain, floatDomain } from "./numbers.ts";
import { textDomain } from "./text.ts";
import { dateDomain, timeDomain, timestampDomain } from "./times.ts";

const BOOLEANS: Domain<boolean> = {
  read: (raw) => (typeof raw === "boolean" ? raw : undefined),
  key: (value) => value,
  isListed: (list) =>
    isAmong(textsOf(list).map((text) => (/^(true|false)$/i.test(text) ? /^t/i.test(text) : undefined))),
};

/** A domain's tests only receive what its own `read` returned, so the value's type can be erased. */
function opaque<Value>(domain: Domain<Value>): Domain<unknown> {
  return domain as Domain<unknown>;
}

export function domainOf(
  property: Property,
  { kind, within, format }: ValueType,
  { settings }: Contract,
): Domain<unknown> {
  const toIso = format && !isIso(format, kind) ? isoRewriter(format, kind) : undefined;
  const json = jsonDomain(property, settings.timezone, false);
  switch (kind) {
    case "string":
      return opaque(textDomain(within));
    case "integer":
    case "number":
      return within?.kind === "float" ? opaque(floatDomain(within.bits)) : opaque(exactDomain(kind, within));
    case "boolean":
      return opaque(BOOLEANS);
    case "date":
      return opaque({ ...dateDomain(settings.timezone, toIso), isTime: true });
    case "timestamp":
      return opaque({ ...timestampDomain(property, toIso), isTime: true });
    case "time":
      return opaque(timeDomain(toIso));
    case "object":
      return { ...json, read: (raw) => (isObject(raw) ? raw : undefined) };
    case "array":
      return { ...json, read: (raw) => (Array.isArray(raw) ? raw : undefined) };
    case "json":
    case "any":
      return json;
  }
}
