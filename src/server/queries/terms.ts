import type { Check } from "../../checks/check.ts";
import { allowsNoRows } from "../../checks/evaluate/threshold.ts";
import type { AppliedWaiver } from "../../checks/result.ts";
import { appliedWaiverOf, contractWaivers, describeWaiver } from "../../checks/waivers.ts";
import type {
  ByServerType,
  Contract,
  PropertyPath,
  SchemaObject,
  ServiceLevel,
} from "../../contract/model.ts";
import { leafOf, pathName } from "../../contract/property-path.ts";
import { pathsOf } from "../../contract/references.ts";
import { lenientTextAt } from "../../contract/value.ts";
import { usesElement } from "../../checks/affected-consumers.ts";
import { admits } from "../../contract/dependencies.ts";
import { describeMaintenance } from "../../contract/maintenance.ts";
import { ownersOf } from "../../contract/owners.ts";
import { overrideFor } from "../../warehouses/overrides.ts";

type TextField =
  | "description"
  | "unit"
  | "populatedWhen"
  | "nullMeans"
  | "notMeaning"
  | "classification"
  | "type";

export interface FieldTerms extends Readonly<Record<TextField, string | null>> {
  readonly name: string;
  readonly physicalName: string;
  readonly required: boolean;
  readonly deprecated: boolean;
  readonly usedBy: readonly string[];
}

export interface ObjectTerms {
  readonly name: string;
  readonly physicalName: string;
  /** Its names on some types of server, where the contract doesn't say which type this one is. */
  readonly physicalNames: ByServerType;
  readonly description: string | null;
  readonly grain: string | null;
  readonly filter: string | null;
  readonly window: {
    readonly column: string;
    readonly lastSeconds: number;
    readonly sweepSeconds: number | null;
  } | null;
  readonly deprecated: boolean;
  readonly fields: readonly FieldTerms[];
  readonly measures: readonly { readonly name: string; readonly transformLogic: string | null }[];
}

export interface ConsumerTerms {
  readonly name: string;
  readonly contacts: readonly string[];
  /** Null for everything. */
  readonly uses: readonly string[] | null;
  readonly version: string;
}

/** What a contract says, for people to read. */
export interface ContractTerms {
  readonly description: string | null;
  readonly usage: string | null;
  readonly limitations: string | null;
  readonly owners: readonly string[];
  readonly support: readonly string[];
  readonly alerts: "on" | "shadow";
  readonly escalation: readonly { readonly afterSeconds: number; readonly to: readonly string[] }[];
  readonly confirmAfterSeconds: number | null;
  /** Each maintenance window, in words. */
  readonly maintenance: readonly string[];
  readonly notifyConsumersAfterSeconds: number;
  readonly consumers: readonly ConsumerTerms[];
  /** Those that have not ended. */
  readonly waivers: readonly (AppliedWaiver & { readonly check: string; readonly description: string })[];
  readonly dependsOn: readonly string[];
  readonly regulations: readonly string[];
  readonly timezone: string;
  readonly noticeSeconds: number;
  readonly serviceLevels: readonly { name: string; value: string | null; element: string | null }[];
  readonly objects: readonly ObjectTerms[];
}

/** The names of tables and the types of columns are those on `server`. */
export function termsOf(
  contract: Contract,
  server: string,
  checks: readonly Check[],
  now: Date,
): ContractTerms {
  const { alerts, escalation, consumers, dependsOn, regulations, timezone, ...settings } = contract.settings;
  const serverType = contract.servers.find(({ name }) => name === server)?.type;
  const required = new Set(
    checks.filter(forbidsNull).flatMap(({ property }) => (property ? leafOf(property) : [])),
  );
  const readers = consumers.filter(({ version }) => admits(version, contract.version));

  function fieldOf(object: SchemaObject, path: PropertyPath): FieldTerms {
    const property = leafOf(path);
    const {
      description = null,
      unit = null,
      populatedWhen = null,
      nullMeans = null,
      notMeaning = null,
    } = property.meaning;
    const name = pathName(path);
    return {
      name,
      physicalName: property.physicalName,
      type:
        overrideFor(property.physicalTypes, serverType) ??
        property.physicalType ??
        property.logicalType ??
        null,
      required: required.has(property),
      deprecated: property.isDeprecated ?? false,
      classification: property.classification ?? null,
      description,
      unit,
      populatedWhen,
      nullMeans,
      notMeaning,
      usedBy: readers
        .filter((reader) => usesElement(reader, `${object.name}.${name}`))
        .map((reader) => reader.name),
    };
  }

  function objectOf(object: SchemaObject): ObjectTerms {
    const { name, description = null, grain = null, filter = null, window } = object;
    const physicalName = overrideFor(object.physicalNames, serverType) ?? object.physicalName;
    const scope = window
      ? { column: pathName(window.column), lastSeconds: window.last, sweepSeconds: window.sweep ?? null }
      : null;
    const fields = pathsOf(object.properties).map((path) => fieldOf(object, path));
    const physicalNames = serverType === undefined ? (object.physicalNames ?? {}) : {};
    const measures = (object.measures ?? []).map(({ name, transformLogic = null }) => ({
      name,
      transformLogic,
    }));
    const deprecated = object.isDeprecated ?? false;
    return {
      name,
      physicalName,
      physicalNames,
      description,
      grain,
      filter,
      window: scope,
      deprecated,
      fields,
      measures,
    };
  }

  return {
    description: contract.description ?? null,
    usage: contract.usage ?? null,
    limitations: contract.limitations ?? null,
    owners: ownersOf(contract, now),
    support: contract.support.map(({ channel }) => channel),
    alerts,
    escalation: escalation.map(({ after, to }) => ({ afterSeconds: after, to })),
    confirmAfterSeconds: settings.confirmAfter ?? null,
    maintenance: describeMaintenance(contract.settings),
    notifyConsumersAfterSeconds: settings.notifyConsumersAfter,
    consumers: consumers.map(({ name, contacts, uses = null, version }) => ({
      name,
      contacts,
      uses,
      version,
    })),
    waivers: contractWaivers(contract)
      .filter(({ endsAt }) => endsAt > now)
      .map((waiver) => ({
        check: waiver.check,
        ...appliedWaiverOf(waiver),
        description: describeWaiver(waiver),
      })),
    dependsOn,
    regulations,
    timezone,
    noticeSeconds: settings.changePolicy.notice,
    serviceLevels: contract.serviceLevels.map(serviceLevelOf),
    objects: contract.objects.map(objectOf),
  };
}

function forbidsNull({ rule, severity, filter }: Check): boolean {
  return (
    filter === undefined && rule.kind === "nullValues" && severity === "error" && allowsNoRows(rule.threshold)
  );
}

function serviceLevelOf({ name, clauses }: ServiceLevel): ContractTerms["serviceLevels"][number] {
  const value = [lenientTextAt(clauses, "value"), lenientTextAt(clauses, "unit")].filter(Boolean).join(" ");
  return { name, value: value || null, element: lenientTextAt(clauses, "element") ?? null };
}
