import type { z } from "zod";
import type { Warehouse } from "./adapter.ts";
import type { ColumnType } from "./column-type.ts";
import type { CommonSettings } from "./common-settings.ts";
import type { Ddl } from "./ddl.ts";
import type { Dialect } from "./dialect.ts";
import type { ServerEntry } from "./inventory.ts";
import type { RegexFlavor } from "./pattern/flavors.ts";

export type Zod = typeof z;

/** Blanks out the configuration's secrets in a text. */
export type Redact = (text: string) => string;

/**
 * One `type` of warehouse in the configuration. Every command imports every descriptor, so a descriptor must
 * import neither its driver nor zod: the driver is imported in `load`, and zod is passed to `settings`.
 */
export interface WarehouseDescriptor<Name extends string = string, Settings extends object = object> {
  readonly name: Name;
  /** Where tables are when a contract names no schema. */
  readonly defaultSchema?: string;
  /** Why a budget can't be in bytes, where it can't. Completes "can't limit bytes, …". */
  readonly noByteBudget?: string;
  /** The schema of its own settings, beside those that every warehouse has. */
  settings(z: Zod): z.ZodType<Settings>;
  /** Imports the driver and creates the warehouse, without connecting. */
  load(settings: Settings & CommonSettings, redact: Redact): Promise<Warehouse>;
}

/** All that contractd knows about a built-in engine. Each has one, in the `engine.ts` of its folder. */
export interface Engine<
  Name extends string = string,
  Settings extends object = object,
> extends WarehouseDescriptor<Name, Settings> {
  /** Its name in messages. */
  readonly title: string;
  /** The values of a contract's `servers[].type` that mean this engine, `name` among them. */
  readonly serverTypes: readonly string[];
  /** Whether its queries cost money, so that `diff` sends none unless it is told to. */
  readonly billsQueries: boolean;
  /** Whether it may know when a table last changed, which stands in for an SLA's column. */
  readonly keepsLastChange: boolean;
  /** Whether the daemon can find that time in the rows of a table that it watches. */
  readonly findsLastWrite?: boolean;
  readonly dialect: Dialect;
  readonly regexFlavor: RegexFlavor;
  readonly ddl: Ddl;
  /** Absent where one URL can't hold the settings, so that `--url` can't name it. */
  readonly url?: {
    readonly pattern: RegExp;
    /** For help and messages. */
    readonly example: string;
    settings(url: string): Settings;
    /** Where one URL reaches several databases: the one that it names, which replaces that of a contract's server. */
    database?(url: string): string | undefined;
  };
  readonly dbt: {
    /** The `adapter_type` in a manifest. */
    readonly adapter: string;
    /** The server of a model. `unknown` stands for what ODCS requires and a manifest lacks, such as a host. */
    serverEntry(model: { database: string; schema: string | undefined }, unknown: string): ServerEntry;
  };
  /** The size of a decimal that states none, where the engine has several such types. */
  impliedSize?(decimal: ColumnType): Pick<ColumnType, "precision" | "scale">;
}
