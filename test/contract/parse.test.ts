import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { checksOf } from "../../src/checks/derive/checks-of.ts";
import { parseContract } from "../../src/contract/parse.ts";
import { isMonitored } from "../../src/contract/status.ts";
import { load, odcs, own, problemsOf, table } from "./samples.ts";

const ORDERS = readFileSync(new URL("fixtures/orders.odcs.yaml", import.meta.url), "utf8");

describe("an ODCS contract", () => {
  test("loads into the model, with its lines", () => {
    expect(problemsOf(ORDERS)).toEqual([]);
    expect(load(ORDERS)).toMatchObject({
      id: "orders",
      version: "1.10",
      major: 1,
      status: "active",
      line: 3,
      description: "One row for each order of the café's web shop.",
      servers: [{ name: "analytics", type: "bigquery", database: "acme", schema: "marts", line: 10 }],
      team: [{ username: "checkout@example.com", role: "Owner", dateIn: "2024-03-01" }],
      support: [{ channel: "#checkout", tool: "slack", scope: "notifications" }],
      objectives: { availability: 99.9, timeToRepair: 7200 },
      endOfLife: new Date("2031-01-31T00:00:00Z"),
      settings: { consumers: [{ name: "finance", uses: ["orders.amount"], version: "1.10" }] },
      objects: [
        {
          name: "orders",
          physicalName: "orders_v1",
          grain: "One order",
          filter: "NOT is_test",
          line: 24,
          window: { column: [{ name: "placed_at" }], last: 86_400, lag: 900 },
          properties: [
            { name: "id", physicalName: "id", logicalType: "integer", classification: "public", line: 36 },
            { name: "country", classification: "confidential" },
            { name: "amount", meaning: { unit: "EUR", nullMeans: "not priced yet" } },
            { name: "placed_at", defaultTimezone: "Europe/Oslo" },
          ],
        },
      ],
    });
  });

  test("means the same as JSON indented with tabs", () => {
    const plain = parse(ORDERS.replace("007", "DK"));
    const ids = (text: string) => checksOf(load(text)).map(({ id }) => id);
    expect(ids(JSON.stringify(plain, null, "\t"))).toEqual(ids(stringify(plain)));
  });

  test("may list its team as 3.0 does", () => {
    expect(load(odcs("team: [{ username: a@example.com }]", "v3.0.2")).team).toMatchObject([
      { username: "a@example.com" },
    ]);
  });

  test("hands a classification down to nested properties and items", () => {
    const [parent] = load(
      odcs(table(["name: a, classification: Secret, items: { properties: [{ name: b }] }"])),
    ).objects[0]!.properties;
    expect(parent!.items).toMatchObject({ isItems: true, properties: [{ classification: "secret" }] });
  });

  test.each([
    ["DRAFT", false],
    ["Proposed", false],
    ["retired", false],
    ["deprecated", true],
    ["retird", true],
  ])("with the status %s is monitored: %s", (status, monitored) => {
    expect(isMonitored(load(odcs("").replace("active", status)))).toBe(monitored);
  });
});

test.each([
  [odcs(table(["name: a, requird: true"])), /^9 warning: "requird".*Did you mean "required"/],
  [odcs(table(["name: a, logicalTypeOptions: { minimun: 0 }"])), /^9 warning: .*"minimum"/],
  [odcs(table(["name: a, minimum: 0"])), /^9 warning: Move "minimum" under logicalTypeOptions/],
  [odcs("slaProperty: []"), /^6 warning: .*"slaProperties"/],
  [
    odcs("servers: [{ server: a, schema: '${SCHEMA}' }]"),
    /^6 warning: Variables are not replaced before ODCS 3.2/,
  ],
  [odcs("support:\n- channel: #data"), /^7 warning: .*starts with # needs quotes/],
  [odcs("support: [{ channel: data, tool: email }]"), /^6 warning: .*gets no alerts/],
  [odcs("support: [{ channel: data alerts, tool: slack }]"), /^6 warning: .*not the name of a Slack channel/],
  [odcs("team: [{ username: 'Data <data@example.com>' }]"), /^6 warning: .*one plain email address/],
  [
    odcs("customProperties: [{ property: contractD, value: { alerts: shadow } }]"),
    /^6 warning: .*Did you mean "contractd"/,
  ],
  [odcs("").replace("active", "retird"), /^5 warning: .*Did you mean "retired"/],
  [odcs("", "v3.3.0"), /^1 warning: .*newer/],
])("a likely mistake is a warning, and the contract loads (%#)", (text, problem) => {
  expect(problemsOf(text)[0]).toMatch(problem);
  expect(load(text).id).toBe("shop");
});

test.each([
  ["models: []", /^1 error: This is not a data contract/],
  ["- a", /^1 error: This is not a data contract/],
  [odcs("", "v2.2.2"), /^1 error: apiVersion must be v3/],
  [odcs("").replace("DataContract", "Deployment"), /^2 error: kind must be DataContract/],
  [odcs("").replace("id: shop\n", ""), /^1 error: The contract has no "id"/],
  [odcs("").replace("1.2.0", "latest"), /^4 error: .*Write it as 1.0.0/],
  [odcs("schema: { name: t }"), /^6 error: schema must be a list/],
  [odcs(table(["required: true"])), /^9 error: This property has no "name"/],
  [odcs(table(["name: a", "name: a"])), /^10 error: .*declared twice, first on line 9/],
  [odcs(table(["name: a, logicalTypeOptions: { defaultTimezone: Mars }"])), /^9 error: .*IANA/],
  [odcs("team: [{ username: a, dateOut: 01/02/2030 }]"), /^6 error: dateOut must be a day/],
  [odcs("contractd: { alerts: shadow }"), /^6 error: Move these settings into customProperties/],
])("a broken contract says where and what to do (%#)", (text, problem) => {
  expect(problemsOf(text)).toEqual([expect.stringMatching(problem)]);
  expect(parseContract(text, "shop.yaml").contract).toBeUndefined();
});

test("one pass reports every broken part", () => {
  const text = odcs(
    table(["required: true", "name: [b]"], { root: `servers: [{ type: postgres }]\n${own("slo: 101")}` }),
  );
  expect(problemsOf(text).map((problem) => Number.parseInt(problem))).toEqual([9, 10, 12, 13]);
});
