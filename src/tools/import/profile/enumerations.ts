const MAX_VALUES = 20;
const MIN_ROWS_PER_VALUE = 10;
const MAX_VALUE_LENGTH = 40;

const PERSONAL_OR_SECRET = new Set(
  `name firstname lastname surname username user login email mail phone mobile address street ip ssn passport iban
   account password secret token key hash comment note`.split(/\s+/),
);

/** A column's name in lower-case words, whether it is in snake case or camel case. */
export function wordsOf(name: string): string[] {
  return name
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .split(/[^\p{L}]+/u)
    .filter(Boolean);
}

/** A column of names or secrets may have few values too, and they must not be copied into a contract. */
export function soundsPrivate(column: string): boolean {
  const singulars = wordsOf(column).flatMap((word) => [
    word,
    word.replace(/s$/, ""),
    word.replace(/es$/, ""),
  ]);
  return singulars.some((word) => PERSONAL_OR_SECRET.has(word));
}

/** Decided from counts alone, so that the values of any other column are not even fetched. */
export function hasFewValues(distinct: number, present: number): boolean {
  return distinct >= 2 && distinct <= MAX_VALUES && present >= distinct * MIN_ROWS_PER_VALUE;
}

/** A value that was seen only once suggests free text, or more values that were not seen at all. */
export function isEnumeration(counts: ReadonlyMap<string, number>): boolean {
  const isLabel = (value: string): boolean => value.length <= MAX_VALUE_LENGTH && !/@|\d{6}/.test(value);
  return counts.size <= MAX_VALUES && [...counts].every(([value, count]) => count > 1 && isLabel(value));
}
