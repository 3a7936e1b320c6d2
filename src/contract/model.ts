import type { Calendar } from "../lib/time/calendar.ts";

/** One contract, whichever standard it was written in. Durations are seconds, and lines count from 1. */
export interface Contract {
  readonly id: string;
  readonly name?: string;
  readonly version: string;
  readonly major: number;
  /** In lower case. */
  readonly status: string;
  /** Its purpose, where the description has parts. The next two are the others. */
  readonly description?: string;
  readonly usage?: string;
  readonly limitations?: string;
  readonly file: string;
  readonly servers: readonly Server[];
  readonly objects: readonly SchemaObject[];
  readonly team: readonly TeamMember[];
  readonly support: readonly SupportChannel[];
  readonly labels?: Labels;
  readonly objectives: Objectives;
  readonly endOfLife?: Date;
  readonly settings: ContractSettings;
  readonly serviceLevels: readonly ServiceLevel[];
  /** Quality rules that stand on no object. */
  readonly clauses: Mapping;
  /** Before ODCS 3.1 `date` was the only type for a point in time. */
  readonly dateAcceptsTimestamp: boolean;
  /** Of the `id`. */
  readonly line: number;
}

/** What reports group a contract by. */
export interface Labels {
  /** The team's name. */
  readonly team?: string;
  readonly domain?: string;
  readonly tags: readonly string[];
}

/** Where in a warehouse the objects are. Hosts and credentials never come from a contract. */
export interface Server {
  readonly name: string;
  /** In lower case, as written: `postgres`, `postgresql`, `local` and so on. */
  readonly type?: string;
  /** In lower case, such as `prod`. Lineage crosses warehouses only within one. */
  readonly environment?: string;
  /** Also BigQuery's project, and a lakehouse's catalog. */
  readonly database?: string;
  /** Also BigQuery's dataset. */
  readonly schema?: string;
  /** For files: their path or pattern, their format, and a CSV delimiter. */
  readonly path?: string;
  readonly format?: string;
  readonly delimiter?: string;
  /** Of CSV and JSON files, as written. */
  readonly encoding?: string;
  readonly line?: number;
  /** The file of defaults that gave it. */
  readonly file?: string;
}

/** Keyed by a server's `type` in lower case, as the older format's `postgresTable` is by `postgres`. */
export type ByServerType = Readonly<Record<string, string>>;

export interface SchemaObject {
  /** What fully qualified references call it. */
  readonly id?: string;
  readonly name: string;
  /** The name in the warehouse, which is `name` unless the contract gives another. */
  readonly physicalName: string;
  /** Other names, which replace `physicalName` on some servers. */
  readonly physicalNames?: ByServerType;
  /** In lower case, such as `table` or `view`. It is not checked, but versions are compared by it. */
  readonly physicalType?: string;
  readonly description?: string;
  /** Its columns. */
  readonly properties: readonly Property[];
  /** Absent where there are none. */
  readonly measures?: readonly Measure[];
  /** A SQL predicate: other rows are outside the contract. */
  readonly filter?: string;
  readonly filterLine?: number;
  readonly window?: Window;
  readonly onViolation?: "reject" | "quarantine" | "warn";
  /** What a column that the object does not declare causes. */
  readonly additionalColumns?: "allow" | "warn" | "fail";
  /** The columns that a diagnosis searches, and whose values it may show. With none it is turned off. */
  readonly dimensions?: readonly PropertyPath[];
  /** Set where it should no longer be used. It is still checked. */
  readonly isDeprecated?: true;
  /** What one row stands for. */
  readonly grain?: string;
  /** Its quality rules and relationships, as written. Absent on a table that the contract doesn't declare. */
  readonly clauses?: Mapping;
  readonly line: number;
}

export type LogicalType =
  | "string"
  | "integer"
  | "number"
  | "boolean"
  | "date"
  | "timestamp"
  | "time"
  | "object"
  | "array";

export interface Property {
  /** What fully qualified references call it. */
  readonly id?: string;
  readonly name: string;
  readonly physicalName: string;
  /** Set on the description of an array's items, which has no name of its own. */
  readonly isItems?: boolean;
  readonly logicalType?: LogicalType;
  readonly physicalType?: string;
  /** Other types, which replace `physicalType` on some servers. */
  readonly physicalTypes?: ByServerType;
  /** Whether a timestamp carries a zone. Absent where either will do. */
  readonly hasTimezone?: boolean;
  /** The older format's type name, such as `long`. Only its family is checked, but versions are compared by it. */
  readonly legacyType?: string;
  /** The zone of timestamps that carry none. */
  readonly defaultTimezone?: string;
  /** How text or a number spells a time: `epochSeconds`, `epochMillis`, `iso8601` or a pattern such as `yyyyMMdd`. */
  readonly timeFormat?: string;
  /** In lower case: its own, else its parent's, else the contract's default. */
  readonly classification?: string;
  /** A diagnosis searches dimensions, and never picks a measure. */
  readonly semanticType?: "dimension" | "measure";
  /** Set where it should no longer be used. It is still checked. */
  readonly isDeprecated?: true;
  /** Of a vector: the model that made it, with its version. */
  readonly embeddingModel?: string;
  readonly meaning: Meaning;
  readonly properties: readonly Property[];
  readonly items?: Property;
  /**
   * Its constraints as written, under the newest ODCS names, with `logicalTypeOptions` spread among them.
   * Absent on a column that the contract mentions and doesn't declare.
   */
  readonly clauses?: Mapping;
  readonly line: number;
}

/** A property that ODCS 3.2 marks as an aggregate of the rows, such as `SUM(revenue)`. It is no column. */
export interface Measure {
  readonly name: string;
  readonly transformLogic?: string;
  /** Its index among the `properties` in the file. */
  readonly position: number;
  readonly clauses?: Mapping;
  readonly line: number;
}

/** A column, then each step down to a nested property. */
export type PropertyPath = readonly [Property, ...Property[]];

export interface Meaning {
  readonly description?: string;
  readonly unit?: string;
  readonly populatedWhen?: string;
  readonly nullMeans?: string;
  readonly notMeaning?: string;
}

export interface Window {
  readonly column: PropertyPath;
  readonly last: number;
  readonly lag: number;
  readonly align?: "day" | "hour";
  readonly keysWithin?: number;
  /** How often the row rules and keys are also checked on the whole table. */
  readonly sweep?: number;
  /** A physical name, which may be a pseudo-column that no contract lists. */
  readonly partitionColumn?: string;
}

/** A value as the file spells it, because only the column's type decides whether `007` is text or seven. */
export interface Scalar {
  readonly kind: "text" | "number" | "boolean" | "null";
  readonly text: string;
}

/** Where something is written. */
export interface Place {
  readonly line: number;
  /** A file of defaults. Absent in the contract's own file. */
  readonly file?: string;
}

/**
 * A piece of the file. Clauses stay in this form until checks are derived from them,
 * so that a malformed one costs only its own check. The line of a key's value is the key's.
 */
export type Value = ScalarValue | List | Mapping;

export interface ScalarValue extends Scalar, Place {
  /** Written after `|`, so that its lines are the file's next ones. */
  readonly isBlock?: true;
}

export interface List extends Place {
  readonly kind: "list";
  readonly items: readonly Value[];
}

export interface Mapping extends Place {
  readonly kind: "mapping";
  readonly fields: Readonly<Record<string, Value>>;
}

export interface ServiceLevel {
  /** The standard's name where it has one, whichever case or synonym the file uses. */
  readonly name: string;
  /** With `slaDefaultElement` filled in as `defaultElement`. */
  readonly clauses: Mapping;
}

export interface TeamMember {
  readonly username: string;
  readonly name?: string;
  readonly role?: string;
  /** Calendar days, as `2030-01-10`. */
  readonly dateIn?: string;
  readonly dateOut?: string;
  readonly replacedByUsername?: string;
}

export interface SupportChannel {
  readonly channel: string;
  readonly tool?: string;
  readonly scope?: string;
  readonly url?: string;
}

/** Objectives that are measured from history rather than from the table. */
export interface Objectives {
  /** Percent. */
  readonly availability?: number;
  readonly timeToDetect?: number;
  readonly timeToNotify?: number;
  readonly timeToRepair?: number;
}

/** Whether the daemon runs a contract after each load. `settle` is in seconds. */
export type OnChange = boolean | { readonly settle?: number };

/** A recurring time in which the contract sends no alerts. */
export interface MaintenanceWindow {
  /** Cron, for its starts. */
  readonly schedule: string;
  readonly duration: number;
  /** By default, the contract's. */
  readonly timezone?: string;
  /** Whether it is left out on the days that the contract's calendar closes. */
  readonly openDaysOnly?: boolean;
  readonly reason?: string;
}

/** The contract's `contractd` property, with its defaults filled in. */
export interface ContractSettings {
  readonly schedule?: string;
  readonly onChange?: OnChange;
  readonly timezone: string;
  readonly calendar?: Calendar;
  readonly warnBefore?: number;
  /** How long a failure must last before anyone is notified. */
  readonly confirmAfter?: number;
  readonly alerts: "on" | "shadow";
  readonly maintenance?: readonly MaintenanceWindow[];
  readonly dependsOn: readonly string[];
  readonly regulations: readonly string[];
  readonly retentionIs: "minimum" | "maximum";
  readonly slo?: number;
  readonly escalation: readonly { readonly after: number; readonly to: readonly string[] }[];
  readonly notifyConsumersAfter: number;
  readonly consumers: readonly Consumer[];
  /** Absent where there are none. */
  readonly waivers?: readonly Waiver[];
  readonly changePolicy: {
    readonly compatibility: "forward" | "backward" | "full" | "none";
    readonly notice: number;
  };
  /** As written. Absent where the contract has no such property. */
  readonly source?: Value;
}

export interface Consumer {
  readonly name: string;
  readonly contacts: readonly string[];
  /** `object` or `object.property`. Everything, when left out. */
  readonly uses?: readonly string[];
  /** A semver range. */
  readonly version: string;
  /** The roles, users and views by which it reads the warehouse. */
  readonly identities?: readonly string[];
}

/** A failure of one check that is accepted for a time. */
export interface Waiver extends Place {
  /** The check's id. */
  readonly check: string;
  readonly reason: string;
  /** As written: its last day, or an instant. */
  readonly until: string;
  /** The first instant at which it no longer holds. */
  readonly endsAt: Date;
  readonly upTo?: WaiverLimit;
  /** A SQL predicate for the rows that may fail. */
  readonly rows?: string;
}

/** The highest value of the check that is waived. */
export interface WaiverLimit {
  readonly value: number;
  /** Absent where it is a bare number. */
  readonly unit?: "percent" | "seconds" | "segments";
  /** As written. */
  readonly text: string;
}
