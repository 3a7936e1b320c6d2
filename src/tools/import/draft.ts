import type { LogicalType } from "../../contract/model.ts";
import type { ColumnType } from "../../warehouses/column-type.ts";
import type { ServerEntry } from "../../warehouses/inventory.ts";

/** A contract being imported. Each step adds rules to it or drops some, and `contractText` writes it as ODCS. */
export interface ContractDraft {
  readonly id: string;
  readonly server: ServerEntry & { readonly server: string };
  readonly tables: readonly TableDraft[];
  readonly version?: string;
  readonly description?: string;
  /** A contract that has one is deprecated. */
  readonly endOfLife?: string;
  readonly owners?: readonly { readonly username: string; readonly name?: string }[];
  readonly support?: readonly { readonly channel: string; readonly tool: string }[];
  readonly dependsOn?: readonly string[];
  readonly consumers?: readonly { readonly name: string; readonly contacts: readonly string[] }[];
  /** Beside the tables' own, as ODCS spells them. */
  readonly serviceLevels?: readonly Readonly<Record<string, unknown>>[];
  /** Beside the one named `contractd`. */
  readonly customProperties?: readonly { readonly property: string; readonly value: unknown }[];
}

export interface TableDraft {
  readonly name: string;
  readonly physicalName?: string;
  readonly description?: string;
  /** Set where the table may have more columns than these. */
  readonly isPartial?: boolean;
  /** The column by which a table that can't be read whole gets a window. */
  readonly windowColumn?: string;
  /** A SQL predicate: other rows are outside this object. */
  readonly filter?: string;
  columns: ColumnDraft[];
  primaryKey?: Key;
  uniqueKeys: Key[];
  foreignKeys: ForeignKeyDraft[];
  quality: QualityRule[];
  freshness?: {
    readonly column: string;
    readonly value: number;
    readonly unit: string;
    readonly severity?: "warning";
  };
}

export interface ColumnDraft {
  readonly name: string;
  readonly description?: string;
  /** The type in the source, even where the contract states none. */
  readonly type?: ColumnType;
  logicalType?: LogicalType;
  physicalType?: string;
  isRequired?: boolean;
  /** ODCS's `logicalTypeOptions`. */
  options?: Readonly<Record<string, string | number | undefined>>;
  fields?: ColumnDraft[];
  items?: ColumnDraft;
  quality: QualityRule[];
}

export type Key = readonly string[];

export interface ForeignKeyDraft {
  readonly columns: Key;
  /** In the same schema. */
  readonly target: { readonly name: string; readonly columns: Key };
}

/** An entry of `quality`, as ODCS spells it. */
export type QualityRule = Readonly<Record<string, unknown>>;

/** Records what was left out or changed, as a sentence that starts with the table or column. */
export type Note = (text: string) => void;

export function isSameKey(a: Key, b: Key): boolean {
  return a.length === b.length && a.every((name) => b.includes(name));
}

export function validValuesRule(validValues: readonly unknown[]): QualityRule {
  return { metric: "invalidValues", arguments: { validValues }, mustBe: 0 };
}
