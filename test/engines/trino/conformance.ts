import { quoteName, quoteText } from "../../../src/warehouses/trino/quote.ts";
import type { Engine, SeedTable, SeedType, SeedValue } from "../../conformance/engine.ts";
import type { Format, Trino } from "./fixture.ts";

const SCALARS = {
  text: "VARCHAR",
  bigint: "BIGINT",
  decimal: "DECIMAL(18, 4)",
  double: "DOUBLE",
  boolean: "BOOLEAN",
  date: "DATE",
  time: "TIME(6)",
  timestamp: "TIMESTAMP(6)",
  instant: "TIMESTAMP(6) WITH TIME ZONE",
  json: "JSON",
};

function spell(type: SeedType): string {
  if (typeof type === "string") return SCALARS[type];
  if ("array" in type) return `ARRAY(${spell(type.array)})`;
  const fields = Object.entries(type.struct).map(([name, field]) => `${quoteName(name)} ${spell(field)}`);
  return `ROW(${fields.join()})`;
}

/** Neither format has JSON. Delta has no TIME either, and Trino gives its instants only milliseconds. */
function isStorable(catalog: Format, type: SeedType, values: SeedValue[]): boolean {
  if (catalog === "iceberg" || typeof type !== "string") return type !== "json";
  if (type === "instant") return values.every((value) => typeof value !== "string" || value.endsWith("000"));
  return type !== "json" && type !== "time";
}

/** The rows travel as one text of JSON, which Trino plans far sooner than a long VALUES. */
function rowsSql({ columns, rows }: SeedTable): string {
  const textual = (type: SeedType) => (typeof type === "string" ? "VARCHAR" : spell(type));
  const fields = Object.values(columns).map((type, at) => `c${at} ${textual(type)}`);
  return `UNNEST(CAST(JSON ${quoteText(JSON.stringify(rows))} AS ARRAY(ROW(${fields.join()}))))`;
}

/** Where a column can't be stored, the table holds its text, and a view of the table has its type. */
function seedStatements(
  catalog: Format,
  schema: string,
  table: SeedTable,
): { create: string[]; drop: string[] } {
  const [name, stored] = [table.name, `stored_${table.name}`].map((each) => quoteName(catalog, schema, each));
  const columns = Object.entries(table.columns).map(([column, type], at) => {
    const isStored = isStorable(
      catalog,
      type,
      table.rows.map((row) => row[at] ?? null),
    );
    const isInMillis = isStored && catalog === "delta" && type === "instant";
    const cast = `CAST(c${at} AS ${isInMillis ? "TIMESTAMP(3) WITH TIME ZONE" : spell(type)})`;
    return { at, isStored, name: quoteName(column), typed: type === "json" ? `json_parse(c${at})` : cast };
  });
  const typed = columns.map((column) => `${column.typed} AS ${column.name}`);
  if (columns.every(({ isStored }) => isStored)) {
    const needsMapping =
      catalog === "delta" && Object.keys(table.columns).some((column) => /\W/.test(column));
    const options = needsMapping ? "WITH (column_mapping_mode = 'name')" : "";
    return {
      create: [`CREATE TABLE ${name} ${options} AS SELECT ${typed.join()} FROM ${rowsSql(table)}`],
      drop: [`DROP TABLE ${name}`],
    };
  }
  const kept = columns.map((column) =>
    column.isStored ? `${column.typed} AS c${column.at}` : `c${column.at}`,
  );
  return {
    create: [
      `CREATE TABLE ${stored} AS SELECT ${kept.join()} FROM ${rowsSql(table)}`,
      `CREATE VIEW ${name} AS SELECT ${typed.join()} FROM ${stored}`,
    ],
    drop: [`DROP VIEW ${name}`, `DROP TABLE ${stored}`],
  };
}

export function engineOver(trino: Trino, catalog: Format): Engine {
  return {
    name: `trino (${catalog})`,
    lacks: ["caseSensitiveColumns"],
    randomTables: 5,
    async start() {
      const warehouse = trino.warehouse();
      const seeded = new Map<string, ReturnType<typeof seedStatements>>();
      return {
        warehouse,
        server: trino.serverIn(catalog),
        async seed(table) {
          const [before, wanted] = [seeded.get(table.name), seedStatements(catalog, trino.schema, table)];
          if (String(before?.create) === String(wanted.create)) return;
          seeded.delete(table.name);
          await trino.admin(...(before?.drop ?? []), ...wanted.create);
          seeded.set(table.name, wanted);
        },
        stop: () => warehouse.close(),
      };
    },
  };
}
