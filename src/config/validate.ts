import { z } from "zod";
import { isMapping } from "../lib/collections.ts";
import { didYouMean } from "../lib/text/suggest.ts";
import { asSentence, listOf } from "../lib/text/format.ts";
import type { ConfigDocument } from "./document.ts";
import { settingName, type ConfigProblem, type SettingPath } from "./problem.ts";

type Issue = z.core.$ZodIssue;

const KINDS: Readonly<Record<string, string>> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list, as in [a, b]",
  object: "a mapping of key: value",
  record: "a mapping of key: value",
};

function isEmpty(value: unknown): boolean {
  return value === undefined || value === null || value === "";
}

/** Maps each scalar, and leaves out the keys that are empty. A plug-in's options are left as they are. */
function normalize(
  value: unknown,
  path: SettingPath,
  convert: (scalar: unknown, path: SettingPath) => unknown,
): unknown {
  if (Array.isArray(value)) return value.map((item, index) => normalize(item, [...path, index], convert));
  if (!isMapping(value)) return convert(value, path);
  if (path.length === 3 && path[0] === "warehouses" && path[2] === "options") return value;
  const given = Object.entries(value).filter(([, member]) => !isEmpty(member));
  return Object.fromEntries(given.map(([key, member]) => [key, normalize(member, [...path, key], convert)]));
}

/** Variables hold only text and YAML reads `007` as a number, so the setting decides which is meant. */
function asExpected(scalar: unknown, expected: string | undefined, spelling: string | undefined): unknown {
  if (typeof scalar === "number" || typeof scalar === "boolean") {
    return expected === "string" ? (spelling ?? String(scalar)) : scalar;
  }
  if (typeof scalar !== "string") return scalar;
  if (expected === "number" && /^-?\d+(\.\d+)?$/.test(scalar.trim())) return Number(scalar);
  if (expected === "boolean" && /^(true|false)$/i.test(scalar)) return scalar.toLowerCase() === "true";
  return scalar;
}

/** Messages for zod's issues. None quotes the value, which may be a secret. */
function describe(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      return isEmpty(issue.input)
        ? "is missing or empty"
        : `must be ${KINDS[issue.expected] ?? issue.expected}`;
    case "invalid_value": {
      const choices = issue.values.map(String);
      return `must be one of ${choices.join(", ")}.${didYouMean(String(issue.input), choices)}`;
    }
    case "too_small":
      return issue.origin === "number" ? `must be at least ${issue.minimum}` : "must not be empty";
    case "too_big":
      return `must be at most ${issue.maximum}`;
    case "invalid_format":
      return issue.format === "url" ? "must be a whole URL, starting with its scheme" : undefined;
    default:
      return undefined;
  }
}

function sentence(path: SettingPath, message: string): string {
  const separator = /^(must|needs|is|has|names) /.test(message) ? " " : ": ";
  return settingName(path) + separator + asSentence(message);
}

/** Parses the settings under a path, and gathers every problem of a document with its line. */
export class SettingsParser {
  readonly problems: ConfigProblem[];
  readonly #document: ConfigDocument;

  constructor(document: ConfigDocument) {
    this.#document = document;
    this.problems = [...document.unresolved];
  }

  report(path: SettingPath, message: string): void {
    const setting = settingName(path);
    // A missing variable is the cause, and has been named already.
    const isReported = this.#document.unresolved.some((cause) =>
      `${cause.setting}.`.startsWith(`${setting}.`),
    );
    if (!isReported)
      this.problems.push({ line: this.#document.lineOf(path), message: sentence(path, message) });
  }

  /** `siblings` are keys that another schema takes from the same mapping. */
  parse<T>(
    schema: z.ZodType<T>,
    value: unknown,
    at: SettingPath = [],
    siblings: readonly string[] = [],
  ): T | undefined {
    const knownKeys = new Map<readonly string[], readonly string[]>();
    const error = (issue: z.core.$ZodRawIssue): string | undefined => {
      if (issue.code === "unrecognized_keys" && issue.inst instanceof z.ZodObject) {
        const isTop = (issue.path ?? []).length === 0;
        knownKeys.set(issue.keys, [...(isTop ? siblings : []), ...Object.keys(issue.inst.shape)]);
      }
      return describe(issue);
    };
    const first = schema.safeParse(normalize(value, at, (scalar) => scalar));
    if (first.success) return first.data;
    const second = schema.safeParse(this.#converted(value, at, first.error.issues), { error });
    for (const issue of second.error?.issues ?? []) {
      const path = [...at, ...issue.path];
      if (issue.code !== "unrecognized_keys") this.report(path, issue.message);
      else for (const key of issue.keys) this.#reportUnknownKey(path, key, knownKeys.get(issue.keys) ?? []);
    }
    return second.data;
  }

  #converted(value: unknown, at: SettingPath, issues: readonly Issue[]): unknown {
    const expected = new Map(
      issues.flatMap((issue) =>
        issue.code === "invalid_type" ? [[settingName([...at, ...issue.path]), issue.expected]] : [],
      ),
    );
    return normalize(value, at, (scalar, path) =>
      asExpected(scalar, expected.get(settingName(path)), this.#document.spellingOf(path)),
    );
  }

  #reportUnknownKey(parent: SettingPath, key: string, known: readonly string[]): void {
    const path = [...parent, key];
    const hint = didYouMean(key, known) || ` The settings here are ${listOf(known)}.`;
    this.problems.push({
      line: this.#document.lineOf(path),
      message: sentence(path, `is not a setting.${hint}`),
    });
  }
}
