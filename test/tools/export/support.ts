import { exportContract, type ExportOptions } from "../../../src/tools/export/export-contract.ts";
import { resolvePhysicalType } from "../../../src/warehouses/physical-type.ts";
import { saved } from "../import/support.ts";
import { NOON } from "../../support/contract.ts";

export function contractWith(schema: object[], more: object = {}): string {
  const heading = {
    apiVersion: "v3.1.0",
    kind: "DataContract",
    id: "shop",
    version: "1.0.0",
    status: "active",
  };
  return JSON.stringify({ ...heading, schema, ...more });
}

export function exported(kind: ExportOptions["kind"], text: string, options: Partial<ExportOptions> = {}) {
  return exportContract({ kind, file: saved(text), now: NOON, ...options });
}

export const settings = (value: object) => ({ customProperties: [{ property: "contractd", value }] });
export const listed = (validValues: unknown[], more: object = {}) => ({
  metric: "invalidValues",
  arguments: { validValues },
  ...more,
});

export const ORDERS = {
  name: "orders",
  description: "It's {{ one }} order\n-- per row",
  properties: [
    { name: "id", logicalType: "integer", primaryKey: true },
    { name: "customer", logicalType: "integer", relationships: [{ to: "customers.id" }] },
    {
      name: "status",
      logicalType: "string",
      required: true,
      description: "Now",
      quality: [listed(["new", "it's (x"])],
    },
    {
      name: "total",
      physicalType: "decimal(12,2)",
      logicalTypeOptions: { exclusiveMinimum: 0, maximum: 100, multipleOf: 0.5 },
    },
    {
      name: "Code",
      logicalType: "string",
      unique: true,
      logicalTypeOptions: { pattern: "^[A-Z]\\d*$", maxLength: 3 },
    },
    {
      name: "note",
      logicalType: "string",
      quality: [
        listed(["a"], { id: "soft", severity: "warning" }),
        { id: "some", metric: "nullValues", mustBeLessThan: 9 },
      ],
    },
  ],
  quality: [{ metric: "rowCount", mustBeLessThan: 99 }],
};
export const CUSTOMERS = {
  name: "customers",
  properties: [{ name: "id", logicalType: "integer", primaryKey: true }],
};

export const GOOD = { id: 2, customer: 1, status: "new", total: 100, Code: "B12", note: "a" };

/** Changes to a good row, and whether a row with them breaks a rule of severity `error` by itself. */
export const ROWS: [change: object, breaks: boolean][] = [
  [{}, false],
  [{ customer: null, total: null, Code: null, note: null }, false],
  [{ status: "it's (x" }, false],
  [{ note: "other" }, false],
  [{ id: null }, true],
  [{ status: null }, true],
  [{ status: "New" }, true],
  [{ total: 0 }, true],
  [{ total: 100.5 }, true],
  [{ total: 1.25 }, true],
  [{ Code: "b1" }, true],
  [{ Code: "B123" }, true],
];

export const SHOP = contractWith([ORDERS, CUSTOMERS]);
export const TYPES = contractWith([
  {
    name: "Every type",
    properties: [
      ...["string", "integer", "number", "boolean", "date", "timestamp", "time", "object", "array"].map(
        (logicalType) => ({ name: logicalType, logicalType }),
      ),
      { name: "local", logicalType: "timestamp", logicalTypeOptions: { defaultTimezone: "UTC" } },
      {
        name: "home",
        logicalType: "object",
        properties: [{ name: "city", logicalType: "string", required: true }],
      },
      { name: "tags", logicalType: "array", required: true, items: { logicalType: "string" } },
    ],
  },
]);

const PHYSICAL_TYPES =
  `TINYINT; UTINYINT; UBIGINT; HUGEINT; INT; FLOAT; NUMBER; NUMERIC(50, 2); BIGNUMERIC; STRING(5); UUID; ENUM;
  TIMESTAMP; TIMESTAMP(9); TIMESTAMP_LTZ; DATETIME; BINARY(4); VARIANT; OBJECT; MAP(TEXT, INT); STRUCT; STRUCT<a INT64>; ARRAY;
  ARRAY<TINYINT>; ARRAY<ARRAY<INT>>; ARRAY<STRUCT<a INT64>>`.split(/;\s*/);

/** Types that some engine lacks or reads otherwise, for a server of `type`. Such a server's unknown names are left out, as they may be domains. */
export function physicalTypes(table: string, type?: string): string {
  const isKnown = (name: string) => !type || !resolvePhysicalType(name, [{ type }]).isGuess;
  const tiny = { logicalType: "integer", physicalType: "TINYINT" };
  const home = { logicalType: "object", physicalType: "STRUCT", properties: [{ name: "floor", ...tiny }] };
  const properties = [
    ...PHYSICAL_TYPES.filter(isKnown).map((physicalType, at) => ({ name: `c${at}`, physicalType })),
    { name: "home", ...home },
    { name: "homes", logicalType: "array", physicalType: "ARRAY", items: home },
  ];
  return contractWith([{ name: table, properties }], type ? { servers: [{ server: "own", type }] } : {});
}

export const statementsOf = (text: string) => text.split(";\n").filter((sql) => sql.trim());
