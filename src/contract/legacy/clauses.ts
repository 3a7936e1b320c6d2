import type { Mapping, Value } from "../model.ts";
import { field, isScalar, lenientTextAt, listValue, mappingValue, oneOrMany, textValue } from "../value.ts";

/** This format has no `customProperties`, and allows any key. So a file may have its own there, of any shape. */
export function customPropertiesOf(holder: Mapping): Value | undefined {
  const written = field(holder, "customProperties");
  if (!written || isScalar(written)) return undefined;
  const entries = oneOrMany(written).flatMap((entry) => {
    if (entry.kind !== "mapping") return [];
    if (field(entry, "property")) return entry;
    return Object.entries(entry.fields).map(([name, value]) =>
      mappingValue({ property: textValue(name, value.line), value }, value.line),
    );
  });
  return listValue(entries, written.line);
}

/** A `type` and a `specification` in that tool's language, as a custom rule. */
export function foreignRule(section: Mapping, name: string): Mapping {
  const { line } = section;
  const rule = {
    type: textValue("custom", line),
    name: textValue(name, line),
    engine: field(section, "type"),
  };
  // As `implementation` it would become a part of the check's id.
  const specification = mappingValue({ ...section.fields, type: undefined }, line);
  return mappingValue({ ...rule, "x-specification": specification }, line);
}

function toRule(entry: Value): Value {
  if (entry.kind !== "mapping" || !field(entry, "specification")) return entry;
  return foreignRule(entry, lenientTextAt(entry, "description") ?? "quality");
}

/** A single rule needs no list. */
export function rulesOf(quality: Value | undefined): Value[] {
  return oneOrMany(quality).map(toRule);
}

/** The quality rules and custom properties of a model or a field. */
export function clausesOf(source: Mapping): Record<string, Value | undefined> {
  const quality = field(source, "quality");
  return {
    quality: quality && (isScalar(quality) ? quality : listValue(rulesOf(quality), quality.line)),
    customProperties: customPropertiesOf(source),
  };
}
