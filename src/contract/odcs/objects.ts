import { didYouMean } from "../../lib/text/suggest.ts";
import type { Mapping, Measure, Property, SchemaObject, Window } from "../model.ts";
import { type Extension, readExtension } from "../extension/read-extension.ts";
import type { ObjectExtension } from "../extension/types.ts";
import type { Problems } from "../problems.ts";
import { findProperty, undeclaredProperty } from "../references.ts";
import { warnOfIgnoredKeys } from "../unknown-keys.ts";
import { asMapping, isScalar, listAt, requiredText, textAt, textsAt, lenientTextAt } from "../value.ts";
import { readRuleClauses } from "./clauses.ts";
import { readDimensions } from "./dimensions.ts";
import { ODCS_KEYS } from "./keys.ts";
import { type Inherited, readDeprecation, readProperties, refuseRepeatedNames } from "./property.ts";

function windowOf(
  extension: Extension<ObjectExtension>,
  properties: readonly Property[],
  inherited: Inherited,
): Window | undefined {
  const { window } = extension.settings;
  if (!window) return undefined;
  const place = extension.at("window", "column");
  const declared = findProperty(properties, window.column);
  if (!declared) {
    const advice =
      didYouMean(
        window.column,
        properties.map(({ name }) => name),
      ) || " Declare it.";
    inherited.problems.warn(
      place,
      `The window's column "${window.column}" is not among the properties.${advice}`,
    );
  }
  const { classification } = inherited;
  const column = declared ?? [{ ...undeclaredProperty(window.column, place.line), classification }];
  const partition = window.partitionColumn && findProperty(properties, window.partitionColumn);
  const partitionColumn =
    partition && partition.length === 1 ? partition[0].physicalName : window.partitionColumn;
  return { ...window, column, lag: window.lag ?? 0, partitionColumn };
}

function measuresOf(source: Mapping, written: readonly Property[], problems: Problems): Measure[] {
  return written.flatMap(({ semanticType, name, clauses, line }, position) => {
    if (semanticType !== "measure") return [];
    for (const [key, value] of Object.entries(clauses?.fields ?? {})) {
      const isUnset = isScalar(value) && /^(false|null|-1|)$/.test(value.text);
      if (key !== "logicalType" && key !== "quality" && !isUnset)
        problems.warn(value, `"${key}" is not checked, because a measure is no column.`);
    }
    const entry = listAt(source, "properties")[position];
    const transformLogic = entry?.kind === "mapping" ? lenientTextAt(entry, "transformLogic") : undefined;
    return { name, transformLogic, position, clauses, line };
  });
}

function readObject(source: Mapping, inherited: Inherited, hasMeasures: boolean): SchemaObject {
  const { problems } = inherited;
  warnOfIgnoredKeys(source, ODCS_KEYS.object, problems);
  const name = requiredText(source, "name", "This object");
  const written = readProperties(source, inherited);
  const measures = hasMeasures ? measuresOf(source, written, problems) : [];
  const properties = written.filter(({ semanticType }) => !hasMeasures || semanticType !== "measure");
  const extension = readExtension(source, (schemas) => schemas.object, problems);
  return {
    id: textAt(source, "id"),
    name,
    physicalName: textAt(source, "physicalName") || name,
    physicalNames: textsAt(source, "x-physicalNames"),
    physicalType: lenientTextAt(source, "physicalType")?.toLowerCase(),
    description: lenientTextAt(source, "description"),
    ...readDeprecation(source, problems),
    grain: lenientTextAt(source, "dataGranularityDescription"),
    properties,
    ...(measures.length > 0 && { measures }),
    filter: extension?.settings.filter,
    filterLine: extension?.at("filter").line,
    window: extension && windowOf(extension, properties, inherited),
    dimensions: extension && readDimensions(extension, properties, problems),
    onViolation: extension?.settings.onViolation,
    additionalColumns: extension?.settings.additionalColumns,
    clauses: readRuleClauses(source, problems),
    line: source.line,
  };
}

/** Measures came with ODCS 3.2. In an older contract every property is a column. */
export function readObjects(root: Mapping, inherited: Inherited, hasMeasures: boolean): SchemaObject[] {
  const { problems } = inherited;
  const objects = problems.each(listAt(root, "schema"), (item) =>
    readObject(asMapping(item, "An object of the schema"), inherited, hasMeasures),
  );
  refuseRepeatedNames(objects, "object", problems);
  return objects;
}
