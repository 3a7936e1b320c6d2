import type { LogicalType } from "../../contract/model.ts";
import type { Calendar } from "../../lib/time/calendar.ts";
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
  /** Whether it leaves its server and `onChange` to a `_defaults.yaml`. */
  readonly hasDefaults?: boolean;
  timezone?: string;
  calendar?: Calendar;
  /** Sentences for the head of the file. */
  comments?: string[];
}

export interface TableDraft {
  readonly name: string;
  readonly physicalName?: string;
  readonly description?: string;
  /** Set where the table may have more columns than these. */
  readonly isPartial?: boolean;
  window?: WindowDraft;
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
  /** A `timeOfAvailability`, as `04:00` in the contract's zone. */
  deadline?: { readonly column: string; readonly time: string };
  dimensions?: readonly string[];
  /** Sentences that stand above the table, and say why it has these rules and no others. */
  comments?: string[];
}

/** As a contract spells it. */
export interface WindowDraft {
  readonly column: string;
  readonly last: string;
  readonly align?: "day";
  readonly lag?: string;
  readonly keysWithin?: string;
  readonly sweep?: string;
}

export interface ColumnDraft {
  readonly name: string;
  readonly description?: string;
  /** The type in the source, even where the contract states none. */
  readonly type?: ColumnType;
  logicalType?: LogicalType;
  physicalType?: string;
  isRequired?: boolean;
  timeFormat?: string;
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
