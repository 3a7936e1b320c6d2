import { closedKeys, openKeys, withSettings } from "../unknown-keys.ts";

// The keys of ODCS 3.0 to 3.2 together, with the older spellings that are still read.

const ANNOTATIONS = "id description tags customProperties authoritativeDefinitions";
const ELEMENT = `${ANNOTATIONS} name physicalName logicalType physicalType businessName synonyms deprecated
  context properties quality relationships`;

/** The `logicalTypeOptions` that mean the same when they are written on the property itself. */
export const TYPE_OPTIONS: readonly string[] =
  `minLength maxLength pattern format minimum maximum exclusiveMinimum
  exclusiveMaximum multipleOf timezone defaultTimezone minItems maxItems uniqueItems minProperties
  maxProperties`.split(/\s+/);

export const OPERATORS = {
  mustBe: "=",
  mustNotBe: "!=",
  mustBeGreaterThan: ">",
  mustBeGreaterOrEqualTo: ">=",
  mustBeGreaterThanOrEqualTo: ">=",
  mustBeLessThan: "<",
  mustBeLessOrEqualTo: "<=",
  mustBeLessThanOrEqualTo: "<=",
  mustBeBetween: "between",
  mustNotBeBetween: "notBetween",
} as const;

export const OPERATOR_KEYS: readonly string[] = Object.keys(OPERATORS);

/** The arguments of metrics, which ODCS 3.0 wrote on the rule itself. */
export const ARGUMENT_KEYS: readonly string[] = ["validValues", "missingValues", "pattern", "properties"];

/** Of a server's keys. Hosts and credentials never come from a contract. */
export const READ_SERVER_KEYS: readonly string[] =
  "server type environment database project catalog schema dataset namespace path location format delimiter encoding".split(
    " ",
  );

export const ODCS_KEYS = {
  contract: withSettings(
    closedKeys(
      ANNOTATIONS,
      `apiVersion kind name version status tenant domain dataProduct context servers schema quality support price
    team roles slaDefaultElement slaProperties contractCreatedTs`,
    ),
  ),
  description: openKeys("purpose usage limitations authoritativeDefinitions customProperties"),
  server: openKeys(
    ANNOTATIONS,
    `server type environment roles host port account warehouse database schema project dataset catalog catalogUrl
    namespace path location format delimiter encoding endpointUrl region regionName stagingDir workgroup
    serviceName stream topic driver endpoint clusterIdentifier storageAccount`,
  ),
  object: withSettings(closedKeys(ELEMENT, "dataGranularityDescription")),
  property: withSettings(
    closedKeys(
      ELEMENT,
      `logicalTypeOptions items map enum required unique primaryKey primaryKeyPosition partitioned
    partitionKeyPosition classification encryptedName transformSourceObjects transformLogic transformDescription
    examples criticalDataElement semanticType isNullable isUnique isPrimaryKey isPrimary $ref`,
      ...TYPE_OPTIONS,
    ),
  ),
  typeOptions: closedKeys(
    "required dimensions elementType distanceMetric normalized embeddingModel embeddingModelVersion",
    ...TYPE_OPTIONS,
  ),
  rule: closedKeys(
    ANNOTATIONS,
    `name type metric rule arguments query dialect engine implementation unit severity dimension method
    businessImpact schedule scheduler`,
    ...OPERATOR_KEYS,
    ...ARGUMENT_KEYS,
  ),
  relationship: closedKeys(ANNOTATIONS, "type from to"),
  serviceLevel: closedKeys(
    ANNOTATIONS,
    "property value valueExt unit element driver severity schedule scheduler",
  ),
  team: closedKeys(ANNOTATIONS, "name members"),
  member: closedKeys(ANNOTATIONS, "username name role dateIn dateOut replacedByUsername comment"),
  support: closedKeys(ANNOTATIONS, "channel url tool scope invitationUrl"),
};
