import type { Column } from "../adapter.ts";
import { type ColumnType, parseColumnType, type TypeMeaning } from "../column-type.ts";
import { splitList } from "../split-list.ts";

const OWN_TYPES: Readonly<Record<string, TypeMeaning>> = {
  byte: { kind: "integer", bits: 8 },
  float: { kind: "float", bits: 32 },
  timestamp: { kind: "instant" },
};

/** Databricks has one precision of timestamps, and keeps UUIDs and enumerations as strings. */
function asStored(type: ColumnType): ColumnType {
  const { kind, name } = type;
  if (kind === "uuid" || kind === "enum") return { kind: "text", name };
  return kind === "timestamp" || kind === "instant" ? { kind, name } : type;
}

const QUOTED = /`[^`]*`|'(?:[^'\\]|\\.)*'/;
const FIELD = /^(?:`((?:[^`]|``)*)`|([^\s:]+))\s*:?\s*(.*?)(?: NOT NULL)?(?: COMMENT '(?:[^'\\]|\\.)*')?$/is;

function parseField(field: string): Column {
  const [, quoted, bare = "", type = ""] = FIELD.exec(field) ?? [];
  return { name: quoted?.replaceAll("``", "`") ?? bare, type: parseType(type) };
}

/** A map with keys of text is read like a JSON object. */
export function parseType(spelling: string): ColumnType {
  const name = spelling.trim();
  const [, container = "", inner = ""] = /^(array|map|struct)\s*<(.*)>$/is.exec(name) ?? [];
  switch (container.toLowerCase()) {
    case "array":
      return { kind: "array", name, items: parseType(inner) };
    case "struct":
      return { kind: "struct", name, fields: splitList(inner, QUOTED).map(parseField) };
    case "map":
      return /^\s*string\b/i.test(inner) ? { kind: "json", name, holds: "object" } : { kind: "other", name };
    default:
      return asStored({ ...parseColumnType(name.replace(/\s+collate\s.*/is, ""), OWN_TYPES), name });
  }
}

/** What a map holds has the map's type name, but no `holds`. */
export function isMap({ name, holds }: ColumnType): boolean {
  return holds === "object" && /^map\b/i.test(name);
}

export const DOUBLE: ColumnType = parseType("DOUBLE");
