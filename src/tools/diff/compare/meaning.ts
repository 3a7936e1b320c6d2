import { isDeepStrictEqual } from "node:util";
import { parseTimeFormat } from "../../../lib/time/time-format.ts";
import type { Contract, Property, SchemaObject } from "../../../contract/model.ts";
import type { Difference } from "../difference.ts";
import { both, type Pair } from "./align.ts";
import { textChange, unwrapped } from "./wording.ts";

type Texts = Pair<string | undefined>;

const DESCRIPTIVE_FIELDS = [
  ["description", "The description"],
  ["nullMeans", "What NULL means"],
  ["notMeaning", "What it does not mean"],
  ["populatedWhen", "When it is populated"],
] as const;

function textDifferences(path: string, subject: string, texts: Texts): Difference[] {
  const { before, after } = both(texts, (text) => unwrapped(text ?? ""));
  if (before === after) return [];
  return [{ path, effect: "review", message: textChange(subject, texts), topic: "meaning" }];
}

/** Consumers compute with a unit or a grain. To state one for the first time, or correct its case, breaks nothing. */
function definitionDifferences(path: string, subject: string, texts: Texts): Difference[] {
  const { before, after } = both(texts, (text) =>
    unwrapped(text ?? "")
      .replace(/\.$/, "")
      .toLowerCase(),
  );
  const effect = before === "" || before === after ? "review" : "breaking";
  return textDifferences(path, subject, texts).map((difference) => ({ ...difference, effect }));
}

function canonicalZone(timeZone: string): string {
  return new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
}

function zoneDifferences(path: string, properties: Pair<Property>): Difference[] {
  const zones = both(properties, ({ defaultTimezone = "UTC" }) => defaultTimezone);
  if (zones.before === zones.after || canonicalZone(zones.before) === canonicalZone(zones.after)) return [];
  return [{ path, effect: "breaking", message: textChange("The time zone", zones), topic: "meaning" }];
}

function timeFormatDifferences(path: string, properties: Pair<Property>): Difference[] {
  const formats = both(properties, ({ timeFormat }) => timeFormat);
  // `yyyyMMdd` and `%Y%m%d` are one format.
  const parsed = both(formats, (name) => name && { ...parseTimeFormat(name), name: undefined });
  if (isDeepStrictEqual(parsed.before, parsed.after)) return [];
  // To state it for the first time changes no value.
  const effect = formats.before === undefined ? "review" : "breaking";
  return [{ path, effect, message: textChange("The time format", formats), topic: "meaning" }];
}

/** Labels have no standard order, and both ways matter: a lower one shows values in alerts, a higher one may end access. */
function classificationDifferences(path: string, properties: Pair<Property>): Difference[] {
  const labels = both(properties, ({ classification }) => classification);
  if (labels.before === labels.after) return [];
  return [{ path, effect: "review", message: textChange("The classification", labels) }];
}

/** A view has other costs, grants and change times than a table, though its checks are the same. */
function kindDifferences(path: string, objects: Pair<SchemaObject>): Difference[] {
  const kinds = both(objects, ({ physicalType = "table" }) => physicalType);
  if (kinds.before === kinds.after) return [];
  return [{ path, effect: "review", message: textChange("The kind of object", kinds) }];
}

/** It stays promised, but its consumers should hear of it. */
function deprecationDifferences(path: string, pair: Pair<Property | SchemaObject>): Difference[] {
  if (pair.before.isDeprecated === pair.after.isDeprecated) return [];
  const message = `It is ${pair.after.isDeprecated ? "now" : "no longer"} deprecated.`;
  return [{ path, effect: "review", message, topic: "meaning" }];
}

export function propertyMeaning(path: string, properties: Pair<Property>): Difference[] {
  const textsAt = (key: keyof Property["meaning"]): Texts => both(properties, ({ meaning }) => meaning[key]);
  return [
    ...definitionDifferences(path, "The unit", textsAt("unit")),
    // Vectors of two models can't be compared.
    ...definitionDifferences(
      path,
      "The embedding model",
      both(properties, ({ embeddingModel }) => embeddingModel),
    ),
    ...deprecationDifferences(path, properties),
    ...zoneDifferences(path, properties),
    ...timeFormatDifferences(path, properties),
    ...classificationDifferences(path, properties),
    ...DESCRIPTIVE_FIELDS.flatMap(([key, subject]) => textDifferences(path, subject, textsAt(key))),
  ];
}

export function objectMeaning(path: string, objects: Pair<SchemaObject>): Difference[] {
  const textsAt = (key: "grain" | "description"): Texts => both(objects, (object) => object[key]);
  return [
    ...kindDifferences(path, objects),
    ...deprecationDifferences(path, objects),
    ...definitionDifferences(path, "What one row stands for", textsAt("grain")),
    ...textDifferences(path, "The description", textsAt("description")),
  ];
}

export function contractMeaning(contracts: Pair<Contract>): Difference[] {
  return (["description", "usage", "limitations"] as const).flatMap((key) =>
    textDifferences(
      "",
      `The contract's ${key}`,
      both(contracts, (contract) => contract[key]),
    ),
  );
}
