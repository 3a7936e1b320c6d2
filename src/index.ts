// Everything here is public and has to keep working. No driver is loaded until a warehouse is used.

import type { QueryResult, QueryValue } from "./warehouses/adapter.ts";
export type {
  Fingerprint,
  PartFingerprint,
  PartsQuery,
  RowTracking,
  TablePart,
  TableParts,
  WrittenRows,
} from "./warehouses/parts.ts";

export { loadContracts, type ContractFile } from "./contract/load.ts";
export type { ContractVariables } from "./contract/variables.ts";
export type { Contract, Property, SchemaObject, Server } from "./contract/model.ts";

export { checkContracts, type CheckOptions } from "./tools/check/check-contracts.ts";
export type { CheckProblem, CheckReport, CheckResult, CheckRun } from "./tools/check/report.ts";

export { diffContracts, type DiffOptions } from "./tools/diff/diff-contracts.ts";
export type { Change, ContractDiff, DiffReport } from "./tools/diff/diff-report.ts";

export type { BadRow, BatchReport, Violation } from "./tools/gate/report.ts";
export {
  BatchRejectedError,
  createValidator,
  type BadRecord,
  type RecordVerdict,
  type StreamOptions,
  type ValidatedBatch,
  type Validator,
  type ValidatorOptions,
} from "./tools/gate/validator.ts";

export type {
  Column,
  Estimate,
  ForeignKey,
  MissingTable,
  QueryResult,
  QueryValue,
  Session,
  SessionContext,
  Table,
  TableRequest,
  TableVersion,
  Warehouse,
} from "./warehouses/adapter.ts";
export {
  parseColumnType,
  type ColumnType,
  type TypeKind,
  type TypeMeaning,
} from "./warehouses/column-type.ts";
export type { Ddl, TypeNames } from "./warehouses/ddl.ts";
export type {
  Dialect,
  Expression,
  JsonKind,
  NestedDialect,
  TimeDialect,
  QueryLimits,
  Suspects,
  Syntax,
} from "./warehouses/dialect.ts";
export { UnsupportedError, WarehouseError, type FailureKind } from "./warehouses/errors.ts";
export type { Declarations, DeclaredColumn, Inventory, ServerEntry } from "./warehouses/inventory.ts";
export type { RegexFlavor } from "./warehouses/pattern/flavors.ts";
export { regexFlavor, translatePattern } from "./warehouses/pattern/named-flavors.ts";
export type { Plugin, PluginSettings } from "./warehouses/plugin/descriptor.ts";
export { resolveName } from "./warehouses/resolve-name.ts";
export type { Poll, PolledTable, WatchedTable, Watcher } from "./warehouses/watcher.ts";

/** @deprecated Use `QueryResult`. */
export type Answer = QueryResult;
/** @deprecated Use `QueryValue`. */
export type Cell = QueryValue;
