import type { Column } from "../adapter.ts";
import { type ColumnType, parseColumnType } from "../column-type.ts";
import { splitList } from "../split-list.ts";

/** The types that `CAST(… AS JSON)` refuses at any depth, and those that it refuses as a map's key. */
const HAS_NO_JSON =
  /\b(time|varbinary|uuid|ipaddress|interval|char|map\s*\(\s*(date|timestamp|row|array|map))\b/i;

/** Errs towards false, since a field may be named like a type. */
export function castsToJson({ name }: ColumnType): boolean {
  return !HAS_NO_JSON.test(name.replace(/"[^"]*"/g, ""));
}

/** Nothing for a field that has no name. */
function parseField(field: string): Column[] {
  const [, quoted, bare, type] = /^\s*(?:"((?:[^"]|"")*)"|([^\s("]+))\s+(\S.*)$/s.exec(field) ?? [];
  const name = quoted?.replaceAll('""', '"') ?? bare;
  return name === undefined || type === undefined ? [] : [{ name, type: parseType(type) }];
}

/** Iceberg and Delta store a `VARCHAR(12)` with no length, and each has its own precision of times. */
function parseScalar(name: string): ColumnType {
  const type = parseColumnType(name);
  const isUnsizedText = type.kind === "text" && type.length === undefined;
  const isTime = ["time", "timestamp", "instant"].includes(type.kind);
  return isUnsizedText || isTime ? { ...type, matchesAnySize: true } : type;
}

/** A MAP is read as a JSON object, where Trino can make one of it. */
export function parseType(spelling: string): ColumnType {
  const name = spelling.trim();
  const [, container = "", inside] = /^(row|array|map)\s*(?:\((.*)\))?$/is.exec(name) ?? [];
  switch (container.toLowerCase()) {
    case "row":
      return {
        kind: "struct",
        name,
        fields: inside === undefined ? undefined : splitList(inside, /"[^"]*"/).flatMap(parseField),
      };
    case "array":
      return { kind: "array", name, items: inside === undefined ? undefined : parseType(inside) };
    case "map": {
      const type: ColumnType = { kind: "json", name, holds: "object" };
      return castsToJson(type) ? type : { kind: "other", name };
    }
    default:
      return parseScalar(name);
  }
}

export const DOUBLE: ColumnType = parseType("double");
