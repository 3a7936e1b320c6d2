import type { Field } from "../../../checks/plan/field.ts";
import { isClassified } from "../../../checks/segments/stand-in.ts";
import type { ColumnDraft } from "../draft.ts";
import { soundsLikeCategory, soundsPrivate } from "./names.ts";

const MAX_VALUES = 20;
const MIN_ROWS_PER_VALUE = 10;
const MAX_VALUE_LENGTH = 40;

/** Whether the contract classifies a column, or its description says that it should. */
export function isMarkedPrivate(field: Field, { description = "" }: ColumnDraft): boolean {
  return (
    isClassified(field.path) || /\b(pii|phi|personal|sensitive|confidential|restricted)\b/i.test(description)
  );
}

/** Whether a column's values must stay out of a contract and its alerts. */
export function isPrivate(field: Field, column: ColumnDraft): boolean {
  return isMarkedPrivate(field, column) || soundsPrivate(field.name);
}

/** Decided from counts alone, so that the values of any other column are not even fetched. */
export function hasFewValues(distinct: number, present: number, most: number = MAX_VALUES): boolean {
  return distinct >= 2 && distinct <= most && present >= distinct * MIN_ROWS_PER_VALUE;
}

/** Dates are no labels, since each day brings a new one. A value that was seen only once suggests free text. */
export function isEnumeration(counts: ReadonlyMap<string, number>): boolean {
  const isLabel = (value: string): boolean =>
    value.length <= MAX_VALUE_LENGTH && !/\d\d[-/.]\w{2,3}[-/.]\d\d|^(19|20)\d\d[-/]/.test(value);
  return counts.size <= MAX_VALUES && [...counts].every(([value, count]) => count > 1 && isLabel(value));
}

/** No list of words knows every column that holds people. So unless its name is a category's, only codes are harmless. */
export function looksPersonal(column: string, values: readonly string[]): boolean {
  const isCode = (value: string): boolean => /^([a-z\d_-]*|[A-Z\d_-]*)$/.test(value);
  const hasAddressOrNumber = values.some((value) => /@|(\d[ ().-]*){6}/.test(value));
  return hasAddressOrNumber || !(soundsLikeCategory(column) || values.every(isCode));
}

/** Where several values are rare, there are likely to be others that were not seen at all. */
export function hasLongTail(counts: ReadonlyMap<string, number>): boolean {
  return [...counts.values()].filter((count) => count < MIN_ROWS_PER_VALUE / 2).length > 1;
}
