import type { Value } from "../../../contract/model.ts";
import { ClauseError } from "../../../contract/problems.ts";
import { asText } from "../../../contract/value.ts";
import { truncate } from "../../../lib/text/format.ts";

type Format = readonly [name: string, pattern: string];

/** Spaces may stand around the value and between its parts. */
const padded = (...parts: string[]): string => `^ *${parts.join(" *")} *$`;

const SEPARATORS = [
  ["", "[.,]"],
  [" point", "\\."],
  [" comma", ","],
] as const;

/** `numberOf` spells a number of the given digits. Zero counts as both positive and negative. */
function signed(name: string, numberOf: (digit: string) => string, ...suffix: string[]): Format[] {
  const number = numberOf("\\d");
  return [
    [name, padded(`(?:[-+] *)?${number}`, ...suffix)],
    [`positive ${name}`, padded(`(?:\\+ *)?${number}`, ...suffix)],
    [`negative ${name}`, padded(`(?:- *${number}|${numberOf("0")})`, ...suffix)],
  ];
}

const NUMBERS = SEPARATORS.flatMap(([variant, separator]) => {
  const numberOf = (digit: string): string => `(?:${digit}+(?:${separator}${digit}+)?|${separator}${digit}+)`;
  return [...signed(`decimal${variant}`, numberOf), ...signed(`percentage${variant}`, numberOf, "%")];
});

const DAY = String.raw`(?:[12]\d|3[01]|0?[1-9])`;
const MONTH = "(?:1[0-2]|0?[1-9])";
const YEAR = String.raw`(?:[12]\d)?\d{2}`;
const date = (...parts: string[]): string => padded(parts.join("[-./]"));

const HOUR = String.raw`(?:[01]?\d|2[0-3])`;
const SIXTY = String.raw`[0-5]?\d`;
const FRACTION = String.raw`(?:[.,]\d+)?`;

const TIMES = Object.entries({ "24h": HOUR, "12h": String.raw`(?:0?\d|1[0-2])` }).flatMap(
  ([clock, hour]): Format[] => [
    [`time ${clock}`, padded(`${hour}:${SIXTY}(?::${SIXTY}${FRACTION})?`)],
    [`time ${clock} nosec`, padded(`${hour}:${SIXTY}`)],
    [`timestamp ${clock}`, padded(`${hour}:${SIXTY}:${SIXTY}${FRACTION}`)],
  ],
);

const ISO_DATE = String.raw`[12]\d{3}-?(?:(?:0[1-9]|1[0-2])-?(?:0[1-9]|[12]\d|3[01])|W[0-5]\d(?:-?[1-7])?|[0-3]\d{2})`;
const ISO_TIME = String.raw`${HOUR}(?::?[0-5]\d(?::?[0-5]\d${FRACTION})?)?(?:Z|[-+]${HOUR}:?[0-5]\d)?`;
const EMAIL_CHARACTERS = String.raw`\w\u00c0-\u0233.%\-`;
const IPV4 = String.raw`^\d{1,3}(?:\.\d{1,3}){3}$`;

/** Each accepts the texts that Soda's format of that name does, which are not those of ODCS's formats. */
const FORMATS: ReadonlyMap<string, string> = new Map([
  ...signed("integer", (digit) => `${digit}+`),
  ...NUMBERS,
  ...TIMES,
  ["date eu", date(DAY, MONTH, YEAR)],
  ["date us", date(MONTH, DAY, YEAR)],
  ["date inverse", date(YEAR, MONTH, DAY)],
  ["date iso 8601", padded(`${ISO_DATE}(?:[ T]${ISO_TIME})?`)],
  ["email", `^[${EMAIL_CHARACTERS}+]+@[${EMAIL_CHARACTERS}]+\\.[a-zA-Z]{2,4}$`],
  ["uuid", "^[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$"],
  ["ip address", IPV4],
  ["ipv4 address", IPV4],
  ["phone number", String.raw`^(?:(?:\+\d{1,2}\s)?\(?\d{3}\)?[\s.\-])?\d{3}[\s.\-]\d{4}$`],
]);

/** The pattern of one of Soda's named formats. */
export function asFormat(value: Value, name: string): string {
  const format = asText(value, name).trim();
  const pattern = FORMATS.get(format);
  if (pattern) return pattern;
  throw new ClauseError(value, `The format "${truncate(format, 60)}" is not supported. Use a regex.`);
}
