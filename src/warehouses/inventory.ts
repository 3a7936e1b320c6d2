import type { ForeignKey, Table } from "./adapter.ts";

/** What `contractd import` reads from a session. No check needs any of it, and none of it reads a row. */
export interface Inventory {
  /** The tables and views in the server's schema that the role may read. */
  listTables(): Promise<readonly string[]>;
  /** Those that `listTables` leaves out for want of a grant, where the catalog shows them. */
  listForbiddenTables?(): Promise<readonly string[]>;
  declarationsOf(table: Table): Promise<Declarations>;
  serverEntry(): Promise<ServerEntry>;
}

/** What a table's definition says, whether or not the engine enforces it. Names are as the catalog spells them. */
export interface Declarations {
  readonly comment?: string;
  readonly columns?: readonly DeclaredColumn[];
  readonly primaryKey?: readonly string[];
  readonly uniqueKeys?: readonly (readonly string[])[];
  readonly foreignKeys?: readonly ForeignKey[];
}

export interface DeclaredColumn {
  readonly name: string;
  readonly comment?: string;
  /** Declared NOT NULL. */
  readonly isRequired?: boolean;
  /** Of a struct, or of the structs in an array. */
  readonly fields?: readonly DeclaredColumn[];
}

/** An entry of ODCS's `servers` without its name: the type, and the keys that the standard demands for it. No secret. */
export interface ServerEntry {
  readonly type: string;
  readonly [key: string]: string | number | undefined;
}
