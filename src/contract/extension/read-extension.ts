import type * as Zod from "zod";
import { didYouMean, nearest } from "../../lib/text/suggest.ts";
import type { Mapping, Value } from "../model.ts";
import type { Problems } from "../problems.ts";
import { warnIfBlank } from "../unknown-keys.ts";
import { asMapping, field, listAt, lenientTextAt } from "../value.ts";
import { extensionSchemas, type ExtensionSchemas } from "./schemas.ts";

export const EXTENSION_NAME = "contractd";

export interface Extension<T> {
  readonly settings: T;
  /** The place of a setting, or of the nearest thing around it that is written. */
  readonly at: (...path: PropertyKey[]) => Value;
}

/** A number that would lose its spelling, such as the version 1.10, stays text. */
function toPlain(value: Value): unknown {
  switch (value.kind) {
    case "mapping":
      return Object.fromEntries(Object.entries(value.fields).map(([key, item]) => [key, toPlain(item)]));
    case "list":
      return value.items.map(toPlain);
    case "number":
      return String(Number(value.text)) === value.text ? Number(value.text) : value.text;
    case "boolean":
      return value.text.toLowerCase() === "true";
    default:
      return value.kind === "null" ? undefined : value.text;
  }
}

function childOf(value: Value, step: PropertyKey): Value | undefined {
  if (value.kind === "list") return value.items[Number(step)];
  return value.kind === "mapping" && Object.hasOwn(value.fields, step)
    ? value.fields[String(step)]
    : undefined;
}

function follow(value: Value, [step, ...rest]: readonly PropertyKey[]): { value: Value; isWritten: boolean } {
  if (step === undefined) return { value, isWritten: true };
  const child = childOf(value, step);
  return child ? follow(child, rest) : { value, isWritten: false };
}

function refuseIssue(issue: Zod.core.$ZodIssue, root: Value, problems: Problems): void {
  const name = [EXTENSION_NAME, ...issue.path.filter((step) => typeof step === "string")].join(".");
  if (issue.code !== "unrecognized_keys") {
    const { value, isWritten } = follow(root, issue.path);
    problems.refuse(value, isWritten ? `${name}: ${issue.message}` : `${name} is missing. Add it.`);
    return;
  }
  for (const key of issue.keys) {
    const advice = didYouMean(key, issue.message.split(", ")) || ` The keys here are: ${issue.message}.`;
    problems.refuse(
      follow(root, [...issue.path, key]).value,
      `"${key}" is not a key of ${name} here.${advice}`,
    );
  }
}

function warnOfBlanks(value: Value, problems: Problems): void {
  if (value.kind === "list") for (const item of value.items) warnOfBlanks(item, problems);
  for (const [key, child] of value.kind === "mapping" ? Object.entries(value.fields) : []) {
    warnIfBlank(key, child, problems);
    warnOfBlanks(child, problems);
  }
}

export function isExtensionEntry(entry: Value): entry is Mapping {
  return entry.kind === "mapping" && lenientTextAt(entry, "property") === EXTENSION_NAME;
}

/** The settings in the `contractd` property, as written. */
export function extensionValueOf(holder: Mapping): Value | undefined {
  const entry = listAt(holder, "customProperties").find(isExtensionEntry);
  return entry && field(entry, "value");
}

function extensionEntryOf(holder: Mapping, problems: Problems): Mapping | undefined {
  const entries = listAt(holder, "customProperties").map((entry) => asMapping(entry, "A custom property"));
  const [first, second] = entries.filter((entry) => {
    const name = lenientTextAt(entry, "property") ?? "";
    if (name !== EXTENSION_NAME && lenientTextAt(entry, "vendor") === EXTENSION_NAME) {
      const advice = `Write it as "property: ${EXTENSION_NAME}" with "value: { ${name}: … }".`;
      problems.warn(entry, `The custom property "${name}" is ignored, whatever its vendor. ${advice}`);
    } else if (
      name !== EXTENSION_NAME &&
      nearest(name, [EXTENSION_NAME]) &&
      field(entry, "value")?.kind === "mapping"
    ) {
      problems.warn(entry, `The custom property "${name}" is ignored. Did you mean "${EXTENSION_NAME}"?`);
    }
    return name === EXTENSION_NAME;
  });
  if (second)
    problems.refuse(second, `The custom property "${EXTENSION_NAME}" is given twice. Merge the two.`);
  return first;
}

/** The `contractd` custom property of a contract, an object or a property. Undefined where it is absent or refused. */
export function readExtension<T>(
  holder: Mapping,
  schemaOf: (schemas: ExtensionSchemas) => Zod.ZodType<T>,
  problems: Problems,
): Extension<T> | undefined {
  const entry = problems.attempt(() => extensionEntryOf(holder, problems));
  if (!entry) return undefined;
  const root = field(entry, "value");
  const stray = Object.entries(entry.fields).find(
    ([key]) => !/^(id|property|value|description|vendor)$/.test(key),
  );
  if (stray)
    problems.refuse(
      stray[1],
      `"${stray[0]}" is not a key of a custom property. Indent the settings under "value".`,
    );
  if (!root) return undefined;
  warnOfBlanks(root, problems);
  const outcome = schemaOf(extensionSchemas()).safeParse(toPlain(root));
  if (outcome.success) return { settings: outcome.data, at: (...path) => follow(root, path).value };
  for (const issue of outcome.error.issues) refuseIssue(issue, root, problems);
  return undefined;
}
