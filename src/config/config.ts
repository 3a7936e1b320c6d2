import type { ChannelSettings } from "../channels/registry.ts";
import type { BudgetLimits } from "../checks/budget/limits.ts";
import type { OnChange } from "../contract/model.ts";
import type { Warehouse } from "../warehouses/adapter.ts";
import type { WarehouseType } from "../warehouses/registry.ts";
import type { AccessToken, OidcSettings } from "./access.ts";
import type { SecretRotation } from "./rotation.ts";

/** The configuration, with variables replaced, defaults filled in, paths absolute and durations in seconds. */
export interface Config extends ChannelSettings {
  readonly contracts: readonly ContractSource[];
  /** For the `${NAME}` references of contracts. */
  readonly variables: ReadonlyMap<string, string>;
  /** A PostgreSQL URL. Without one, the store is embedded in `stateDir`. */
  readonly store?: string;
  readonly stateDir: string;
  readonly warehouses: ReadonlyMap<string, ConfiguredWarehouse>;
  /** The contacts that get system alerts. */
  readonly operators: readonly string[];
  readonly defaults: { readonly schedule: string; readonly onChange?: OnChange };
  readonly http: HttpSettings;
  /** Pinged while runs are finishing. */
  readonly heartbeat?: { readonly url: string };
  readonly history: { readonly keep: number; readonly keepAuditLog: number };
  readonly weeklyDigest?: WeeklyDigestSettings;
  readonly samples: "none" | "public" | "unclassified";
  /** Blanks out every secret of this configuration, in a text that is about to be shown or stored. */
  readonly redact: (text: string) => string;
  /** Set where settings come from files. They may then change, so read each one when it is needed. */
  readonly rotation?: SecretRotation;
}

/** When it is sent. */
export interface WeeklyDigestSettings {
  readonly cron: string;
  readonly timezone: string;
}

export interface ContractSource {
  readonly path: string;
  /** The only warehouses that these contracts may use. */
  readonly warehouses?: readonly string[];
}

export interface ConfiguredWarehouse {
  readonly type: WarehouseType;
  /** How many runs may use it at once, across all replicas. */
  readonly concurrency: number;
  /** For one query. */
  readonly timeout: number;
  /** The only schemas that contracts may name. */
  readonly schemas?: readonly string[];
  readonly budget?: BudgetLimits;
  readonly discoverReaders?: boolean;
  /** A digest of its own settings, which changes when one of its secrets is rotated. */
  readonly revision?: string;
  /** Makes the warehouse from its own settings, which stay in here so that no log can show them. */
  readonly load: (redact: Config["redact"], timeout?: number) => Promise<Warehouse>;
}

export interface HttpSettings {
  readonly host: string;
  readonly port: number;
  /** `http.token` is among them, with the scope `admin`. */
  readonly tokens: readonly AccessToken[];
  readonly oidc?: OidcSettings;
  readonly publicUrl?: string;
}
