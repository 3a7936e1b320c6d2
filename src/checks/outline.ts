import type { Contract, ContractSettings, Waiver } from "../contract/model.ts";
import { pathName } from "../contract/property-path.ts";
import { nonEmpty } from "../lib/collections.ts";
import type { Check } from "./check.ts";
import { applicableWaivers } from "./waivers.ts";

/** A check without its rule: enough to say whom its result concerns, and for how long it holds. */
export interface CheckOutline extends Pick<
  Check,
  "id" | "object" | "metric" | "severity" | "schedule" | "sweep"
> {
  readonly property: string | null;
  /** Those that can apply to it, the longest first. */
  readonly waivers?: readonly Waiver[];
}

/** A contract without its schema. */
export interface ContractHeader extends Pick<
  Contract,
  "id" | "version" | "major" | "status" | "endOfLife" | "file"
> {
  readonly servers: readonly { readonly name: string }[];
  readonly settings: Pick<ContractSettings, "consumers" | "timezone" | "calendar">;
}

/** What a consumer's status needs of a contract. It is small enough to keep for thousands, which a parsed one is not. */
export interface ContractOutline extends ContractHeader {
  readonly checks: readonly CheckOutline[];
}

export function checkOutlineOf(check: Check, contract: Contract): CheckOutline {
  const { id, object, property, metric, severity, schedule, sweep } = check;
  const waivers = nonEmpty(applicableWaivers(check, contract));
  return {
    id,
    object,
    property: property ? pathName(property) : null,
    metric,
    severity,
    schedule,
    sweep,
    waivers,
  };
}

export function contractOutlineOf(contract: Contract, checks: readonly Check[]): ContractOutline {
  const { id, version, major, status, endOfLife, file, servers, settings } = contract;
  const { consumers, timezone, calendar } = settings;
  return {
    id,
    version,
    major,
    status,
    endOfLife,
    file,
    servers: servers.map(({ name }) => ({ name })),
    settings: { consumers, timezone, calendar },
    checks: checks.map((check) => checkOutlineOf(check, contract)),
  };
}
