/** One kind of mapping in a contract, with every key that its format gives it. */
export interface Place {
  /** Its name in the reader's list of keys. */
  of?: string;
  document: object;
  /** The steps from the document to the mapping. */
  path: string;
  /** Keys that the others need. */
  beside?: object;
  /** For each key that may promise something, a value to add, or a value and another to change it to. */
  keys: Record<string, [unknown] | [unknown, unknown]>;
  /** Those of `keys` that only `diff` reads, as a part of a clause that is reported as not enforced. */
  onlyCompared?: string;
  /** Those of `keys` whose change is no change to a consumer. */
  noChange?: string;
  /** These promise nothing. */
  descriptive?: string;
  /** These identify the contract or hold another place. */
  structural?: string;
}

const ANNOTATIONS = "tags customProperties authoritativeDefinitions";
const ELEMENT = `${ANNOTATIONS} businessName synonyms context`;
const RULES = [{ metric: "rowCount", mustBe: 1 }];
const NULLS = [{ metric: "nullValues", mustBe: 1 }];
const settings = (value: object) => [{ property: "contractd", value }];

const odcs = (object = {}, root = {}, property = {}) => ({
  apiVersion: "v3.1.0",
  kind: "DataContract",
  id: "shop",
  version: "1.0.0",
  status: "active",
  schema: [
    {
      name: "t",
      properties: [{ name: "a", ...property }, { name: "b" }, { name: "at" }, { name: "to" }],
      ...object,
    },
  ],
  ...root,
});
const PROPERTY = "schema 0 properties 0";
const onProperty = (rule: object) => ({
  of: "rule",
  document: odcs({}, {}, { quality: [rule] }),
  path: `${PROPERTY} quality 0`,
});
const sla = (keys: object) => ({
  of: "serviceLevel",
  document: odcs({}, { slaProperties: [keys] }),
  path: "slaProperties 0",
});

const OPTIONS: Place["keys"] = {
  minLength: [1],
  maxLength: [9],
  pattern: ["^a"],
  format: ["email"],
  minimum: [1],
  maximum: [9],
  exclusiveMinimum: [1],
  exclusiveMaximum: [9],
  multipleOf: [2],
  timezone: [true, false],
  defaultTimezone: ["Asia/Tokyo"],
  minItems: [1],
  maxItems: [9],
  uniqueItems: [true],
  minProperties: [1],
  maxProperties: [9],
};
const OPERATORS: Place["keys"] = {
  mustBe: [1, 2],
  mustNotBe: [1, 2],
  mustBeGreaterThan: [1, 2],
  mustBeGreaterOrEqualTo: [1, 2],
  mustBeGreaterThanOrEqualTo: [1, 2],
  mustBeLessThan: [1, 2],
  mustBeLessOrEqualTo: [1, 2],
  mustBeLessThanOrEqualTo: [1, 2],
  mustBeBetween: [
    [1, 2],
    [1, 3],
  ],
  mustNotBeBetween: [
    [1, 2],
    [1, 3],
  ],
};
const zoneIsAdded = { ...OPTIONS, timezone: [true] as [unknown] };

export const ODCS: Record<string, Place> = {
  contract: {
    of: "contract",
    document: odcs({}, { slaProperties: [{ property: "latency", value: "1h" }] }),
    path: "",
    keys: { name: ["Shop"], description: ["Sales"], quality: [RULES], slaDefaultElement: ["t.at"] },
    noChange: "name",
    descriptive: `${ANNOTATIONS} tenant domain dataProduct context price roles contractCreatedTs`,
    structural: "apiVersion kind id version status servers schema team support slaProperties",
  },
  description: {
    of: "description",
    document: odcs(),
    path: "description",
    keys: { purpose: ["x"], usage: ["x"], limitations: ["x"] },
    descriptive: "authoritativeDefinitions customProperties",
  },
  server: {
    of: "server",
    document: odcs({}, { servers: [{ server: "wh" }] }),
    path: "servers 0",
    keys: {
      server: ["wh", "other"],
      type: ["postgres", "snowflake"],
      ...Object.fromEntries(
        "database project catalog schema dataset namespace path location"
          .split(" ")
          .map((key) => [key, ["x", "y"]]),
      ),
      format: ["csv", "json"],
      delimiter: [",", ";"],
      encoding: ["utf-8", "latin1"],
      environment: ["prod", "dev"],
    },
    noChange: "server environment",
    // How to connect comes from the configuration alone.
    descriptive: `${ANNOTATIONS} id description roles host port account warehouse catalogUrl endpointUrl
      region regionName stagingDir workgroup serviceName stream topic driver endpoint clusterIdentifier storageAccount`,
  },
  object: {
    of: "object",
    document: odcs(),
    path: "schema 0",
    keys: {
      id: ["x"],
      name: ["t", "u"],
      physicalName: ["u"],
      physicalType: ["table", "view"],
      description: ["x"],
      dataGranularityDescription: ["x"],
      deprecated: [true],
      quality: [RULES],
      relationships: [[{ from: "t.a", to: "t.b" }]],
    },
    noChange: "id",
    descriptive: `${ELEMENT} logicalType`,
    structural: "properties",
  },
  property: {
    of: "property",
    document: odcs(),
    path: PROPERTY,
    keys: {
      ...zoneIsAdded,
      id: ["x"],
      name: ["a", "z"],
      physicalName: ["z"],
      logicalType: ["string"],
      physicalType: ["text"],
      description: ["x"],
      classification: ["restricted", "public"],
      ...Object.fromEntries(
        "required unique primaryKey isUnique isPrimaryKey isPrimary".split(" ").map((key) => [key, [true]]),
      ),
      isNullable: [false],
      enum: [["x"]],
      map: [{ value: { required: true } }],
      $ref: ["other.yaml#/a"],
      items: [{ logicalType: "string" }],
      properties: [[{ name: "z" }]],
      quality: [NULLS],
      relationships: [[{ to: "t.b" }]],
      semanticType: ["dimension"],
      deprecated: [true],
    },
    noChange: "id semanticType",
    // The order of a key's parts doesn't change what is unique.
    descriptive: `${ELEMENT} primaryKeyPosition partitioned partitionKeyPosition encryptedName transformSourceObjects
      transformLogic transformDescription examples criticalDataElement`,
    structural: "logicalTypeOptions",
  },
  options: {
    of: "typeOptions",
    document: odcs({}, {}, { properties: [{ name: "z" }] }),
    path: `${PROPERTY} logicalTypeOptions`,
    keys: {
      ...zoneIsAdded,
      required: [["z"]],
      dimensions: [3],
      elementType: ["float32"],
      normalized: [true],
      embeddingModel: ["x"],
      embeddingModelVersion: ["1"],
    },
    descriptive: "distanceMetric",
  },
  "options of a timestamp": {
    document: odcs({}, {}, { logicalType: "timestamp" }),
    path: `${PROPERTY} logicalTypeOptions`,
    keys: { timezone: [true, false] },
  },
  metric: {
    ...onProperty({ metric: "missingValues" }),
    keys: {
      ...OPERATORS,
      id: ["x"],
      name: ["x"],
      description: ["x"],
      type: ["library", "text"],
      metric: ["nullValues", "duplicateValues"],
      rule: ["rowCount"],
      arguments: [{ missingValues: ["x"] }],
      missingValues: [["x"]],
      validValues: [["x"]],
      pattern: ["x"],
      properties: [["a"]],
      query: ["SELECT 1"],
      engine: ["soda"],
      implementation: ["x"],
      severity: ["warning"],
      schedule: ["0 6 * * *"],
    },
    // `rule`, `engine` and `implementation` are reported as ignored here.
    noChange: "id name description schedule rule engine implementation",
    descriptive: `${ANNOTATIONS} dimension method businessImpact dialect`,
  },
  "metric with a threshold": {
    ...onProperty({ metric: "nullValues", mustBeLessThan: 5, schedule: "0 6 * * *" }),
    keys: { unit: ["percent"], scheduler: ["airflow"] },
    noChange: "scheduler",
  },
  "SQL rule": {
    ...onProperty({ type: "sql", query: "SELECT 1", mustBe: 1 }),
    keys: { query: ["SELECT 2"], metric: ["nullValues"], engine: ["soda"], arguments: [{ pattern: "x" }] },
    noChange: "metric engine",
  },
  "rule of contractd": {
    ...onProperty({ type: "custom", engine: "contractd", implementation: { cardinality: { max: 5 } } }),
    keys: {
      implementation: [{ cardinality: { max: 6 } }],
      mustBe: [1],
      query: ["SELECT 1"],
      unit: ["percent"],
      arguments: [{}],
    },
    noChange: "query unit arguments",
  },
  "rule of another engine": {
    ...onProperty({ type: "custom", engine: "soda", implementation: "row_count > 10" }),
    keys: {
      engine: ["montecarlo"],
      implementation: ["row_count > 0"],
      severity: ["warning"],
      mustBe: [1, 2],
    },
    onlyCompared: "mustBe",
  },
  "rule in words": {
    ...onProperty({ type: "text", description: "Few are late" }),
    keys: { description: ["None is late"], ...OPERATORS },
    onlyCompared: Object.keys(OPERATORS).join(" "),
  },
  relationship: {
    of: "relationship",
    document: odcs({ relationships: [{ from: "t.a", to: "t.b" }] }),
    path: "schema 0 relationships 0",
    keys: { id: ["x"], description: ["x"], type: ["lineage"], from: ["t.at"], to: ["t.to"] },
    noChange: "id description",
    descriptive: ANNOTATIONS,
  },
  SLA: {
    ...sla({ property: "latency", value: 4, unit: "h", element: "t.at", schedule: "0 5 * * *" }),
    keys: {
      id: ["x"],
      description: ["x"],
      property: ["retention"],
      value: [5],
      valueExt: [9],
      unit: ["d"],
      element: ["t.to"],
      severity: ["warning"],
      schedule: ["0 6 * * *"],
      scheduler: ["airflow"],
    },
    noChange: "id description valueExt schedule scheduler",
    descriptive: `${ANNOTATIONS} driver`,
  },
  deadline: {
    ...sla({ property: "timeOfAvailability", value: "06:00", element: "t.at" }),
    keys: { value: ["07:00"], valueExt: [1] },
  },
  "SLA that is not measured": {
    ...sla({ property: "throughput", value: 5 }),
    keys: { value: [4], unit: ["rows"] },
    onlyCompared: "value unit",
  },
  "end of support": {
    ...sla({ property: "endOfSupport", value: "2031-01-01" }),
    keys: { value: ["2030-06-01"] },
    onlyCompared: "value",
  },
  team: {
    of: "team",
    document: odcs(),
    path: "team",
    keys: {},
    descriptive: `${ANNOTATIONS} id name description`,
    structural: "members",
  },
  member: {
    of: "member",
    document: odcs({}, { team: [{ username: "a@example.com" }] }),
    path: "team 0",
    keys: {
      username: ["b@example.com"],
      name: ["x"],
      role: ["owner"],
      dateIn: ["2030-01-01"],
      dateOut: ["2030-01-01"],
      replacedByUsername: ["x"],
    },
    noChange: "username name role dateIn dateOut replacedByUsername",
    descriptive: `${ANNOTATIONS} id description comment`,
  },
  support: {
    of: "support",
    document: odcs({}, { support: [{ channel: "#data" }] }),
    path: "support 0",
    keys: { channel: ["#other"], url: ["https://example.com"], tool: ["teams"], scope: ["issues"] },
    noChange: "channel url tool scope",
    descriptive: `${ANNOTATIONS} id description invitationUrl`,
  },
};

const legacy = (root = {}) => ({
  dataContractSpecification: "1.1.0",
  id: "shop",
  info: { version: "1.0.0" },
  definitions: { key: { required: true } },
  models: { t: { fields: { a: {}, b: {}, at: {} } } },
  ...root,
});
const level = (name: string, keys: object) => ({
  of: name,
  document: legacy({ servicelevels: { [name]: keys } }),
  path: `servicelevels ${name}`,
});
const soda = (check: string) => ({ type: "SodaCL", specification: { "checks for t": [check] } });

export const LEGACY: Record<string, Place> = {
  "older contract": {
    of: "contract",
    document: legacy(),
    path: "",
    keys: {
      quality: [soda("row_count > 10"), soda("row_count > 0")],
      schema: [
        { type: "avro", specification: "x" },
        { type: "avro", specification: "y" },
      ],
    },
    onlyCompared: "schema",
    descriptive: "examples links tags customProperties",
    structural: "dataContractSpecification id info servers terms models definitions servicelevels",
  },
  info: {
    of: "info",
    document: legacy(),
    path: "info",
    keys: { title: ["x"], description: ["x"], owner: ["x"] },
    noChange: "title owner",
    structural: "version status contact",
  },
  contact: {
    of: "contact",
    document: legacy(),
    path: "info contact",
    beside: { email: "a@example.com" },
    keys: { name: ["x"], url: ["https://example.com"], email: ["b@example.com"] },
    noChange: "name url email",
  },
  terms: {
    of: "terms",
    document: legacy(),
    path: "terms",
    keys: { usage: ["x"], limitations: ["x"], noticePeriod: ["P3M"] },
    noChange: "noticePeriod",
    descriptive: "description policies billing",
  },
  "older server": {
    document: legacy(),
    path: "servers wh",
    keys: { type: ["postgres"], schema: ["x"] },
    descriptive: "host topic driver",
  },
  model: {
    of: "model",
    document: legacy(),
    path: "models t",
    keys: {
      type: ["view"],
      description: ["x"],
      primaryKey: [["a"]],
      quality: [RULES],
      additionalFields: [false],
    },
    noChange: "additionalFields",
    descriptive: "title examples links tags customProperties",
    structural: "fields config",
  },
  "model's config": {
    document: legacy(),
    path: "models t config",
    keys: Object.fromEntries(
      "postgresTable snowflakeTable databricksTable sqlserverTable physicalName"
        .split(" ")
        .map((key) => [key, ["u"]]),
    ),
    descriptive: "avroNamespace",
  },
  field: {
    of: "field",
    document: legacy(),
    path: "models t fields a",
    keys: {
      ...zoneIsAdded,
      $ref: ["#/definitions/key"],
      ref: ["#/definitions/key"],
      type: ["timestamp_tz", "timestamp_ntz"],
      description: ["x"],
      ...Object.fromEntries("required primary primaryKey unique pii".split(" ").map((key) => [key, [true]])),
      classification: ["restricted"],
      references: ["t.b"],
      enum: [["x"]],
      precision: [5],
      scale: [2],
      fields: [{ z: {} }],
      items: [{ type: "text" }],
      keys: [{ type: "text" }],
      values: [{ type: "text" }],
      quality: [NULLS],
    },
    // Without a decimal type these are reported as not checked.
    noChange: "precision scale",
    descriptive: "name domain title example examples tags links lineage customProperties",
    structural: "config",
  },
  decimal: {
    document: legacy(),
    path: "models t fields a",
    beside: { type: "decimal", precision: 9 },
    keys: { precision: [5], scale: [2] },
  },
  "field's config": {
    document: legacy(),
    path: "models t fields a config",
    keys: Object.fromEntries(
      "postgres snowflake bigquery duckdb redshift sqlserver databricks trino glue physical"
        .split(" ")
        .map((type) => [`${type}Type`, ["varchar(9)", "varchar(5)"]]),
    ),
    descriptive: "avroType avroLogicalType",
  },
  "service levels": {
    of: "serviceLevels",
    document: legacy(),
    path: "servicelevels",
    keys: {},
    structural: "availability retention latency freshness frequency support backup",
  },
  availability: {
    ...level("availability", { percentage: "99%" }),
    keys: { percentage: ["98%"] },
    descriptive: "description",
  },
  retention: {
    ...level("retention", { period: "P1Y" }),
    keys: { period: ["P1M"], unlimited: [true], timestampField: ["t.at"], description: ["x"] },
    noChange: "description",
  },
  latency: {
    ...level("latency", { threshold: "1h" }),
    keys: {
      threshold: ["2h"],
      sourceTimestampField: ["t.at"],
      processedTimestampField: ["t.at"],
      timestampField: ["t.at"],
      description: ["x"],
    },
    onlyCompared: "threshold sourceTimestampField processedTimestampField",
    noChange: "description",
  },
  freshness: {
    ...level("freshness", { threshold: "1h" }),
    keys: { threshold: ["2h"], timestampField: ["t.at"], description: ["x"] },
    noChange: "description",
  },
  frequency: {
    ...level("frequency", { interval: "daily" }),
    keys: { interval: ["weekly"], timestampField: ["t.at"], description: ["x"] },
    noChange: "description",
    descriptive: "type cron",
  },
  "frequency by cron": {
    ...level("frequency", { cron: "0 0 * * *" }),
    keys: { cron: ["0 0 * * 0"] },
    onlyCompared: "cron",
  },
  "older support": {
    ...level("support", {}),
    keys: { description: ["x"], time: ["24/7"], responseTime: ["1h"] },
    onlyCompared: "time responseTime",
  },
  backup: {
    ...level("backup", {}),
    keys: {
      description: ["x"],
      interval: ["daily"],
      cron: ["0 0 * * *"],
      recoveryTime: ["1d"],
      recoveryPoint: ["1d"],
    },
    onlyCompared: "interval cron recoveryTime recoveryPoint",
  },
};

const SLAS = [
  { property: "timeOfAvailability", value: "06:00", element: "t.at" },
  { property: "retention", value: "1y", element: "t.at" },
];
const WINDOW = { column: "at", last: "1d" };

export const EXTENSION: Record<string, Place> = {
  "contract's settings": {
    of: "contract",
    document: odcs({}, { slaProperties: SLAS, customProperties: settings({}) }),
    path: "customProperties 0 value",
    keys: {
      schedule: ["0 6 * * *"],
      timezone: ["Asia/Tokyo"],
      calendar: [{ days: ["mon"] }],
      warnBefore: ["1h"],
      alerts: ["shadow"],
      dependsOn: [["x"]],
      classification: ["restricted", "public"],
      regulations: [["GDPR"], []],
      retentionIs: ["maximum"],
      slo: [99],
      escalation: [[{ after: "1h", to: ["#x"] }]],
      onChange: [true],
      confirmAfter: ["5m"],
      maintenance: [[{ schedule: "0 2 * * sun", duration: "2h" }]],
      notifyConsumersAfter: ["1h"],
      consumers: [[{ name: "x" }], []],
      waivers: [[{ check: "t.exists", until: "2030-01-12", reason: "moving" }]],
      changePolicy: [{ notice: "1d" }],
    },
    noChange: "schedule onChange warnBefore dependsOn escalation notifyConsumersAfter",
  },
  "object's settings": {
    of: "object",
    document: odcs({ customProperties: settings({}) }),
    path: "schema 0 customProperties 0 value",
    keys: {
      filter: ["a > 0"],
      onViolation: ["warn"],
      additionalColumns: ["fail"],
      dimensions: [["b"]],
      window: [WINDOW],
    },
  },
  window: {
    document: odcs({ customProperties: settings({ window: WINDOW }) }),
    path: "schema 0 customProperties 0 value window",
    keys: {
      column: ["to"],
      last: ["2d"],
      lag: ["1h"],
      align: ["day"],
      keysWithin: ["9d"],
      sweep: ["7d"],
      partitionColumn: ["b"],
    },
  },
  "property's settings": {
    of: "property",
    document: odcs({}, {}, { customProperties: settings({}) }),
    path: `${PROPERTY} customProperties 0 value`,
    keys: {
      unit: ["EUR"],
      populatedWhen: ["x"],
      nullMeans: ["x"],
      notMeaning: ["x"],
      timeFormat: ["yyyyMMdd"],
    },
  },
};
