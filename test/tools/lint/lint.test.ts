import { describe, expect, test } from "vitest";
import { lineageOf } from "../../../src/contract/lineage.ts";
import { parseContract } from "../../../src/contract/parse.ts";
import { lintFile } from "../../../src/tools/lint/lint.ts";
import { odcs, own, table } from "../../contract/samples.ts";
import { runCli } from "../../support/cli.ts";
import { tempDir } from "../../support/temp-dir.ts";
import { contractText } from "../../support/workspace.ts";

const withSla = (keys: string) => table(["name: at"], { root: `slaProperties: [{ ${keys} }]` });
const withRule = (keys: string) => table([`name: a, quality: [{ ${keys} }]`]);
const withWindow = (keys: string) => table(["name: a"], { root: own(`maintenance: [{ ${keys} }]`) });
const withSettings = (...lines: string[]) =>
  table(["name: a"], {
    root: ["customProperties:\n- property: contractd\n  value:", ...lines].join("\n    "),
  });

test.each([
  [table(["name: a, required: maybe"]), /^9 error: required must be true or false/],
  [table(["name: a, logicalTypeOptions: { pattern: '\\Aa' }"]), /^9 error: .*ECMA-262/],
  [table(["name: a, quality: [{ type: text }]"]), /^9 warning: Not enforced/],
  [
    table(["name: a, required: true, quality: [{ metric: nullValues, mustBe: 1 }]"]),
    /^9 warning: .*Give it an "id"/,
  ],
  [withSla("property: latency, value: 1h"), /^11 warning: .*rebuild from stale sources.*"element: t.COLUMN"/],
  [withSla("property: retention, value: 1y"), /^11 warning: .*age of its rows is unknown/],
  [withSla("property: latency, value: 1h, element: t.att"), /^11 warning: .*Did you mean "t.at"/],
  [table(["name: a"], { root: own("dependsOn: [paymnts]") }), /^11 warning: .*Did you mean "payments"/],
  [table(["name: a"], { root: own("dependsOn: [shop]") }), /^11 warning: .*itself/],
  [
    table(["name: a"], { root: own("escalation: [{ after: 1h, to: ['webhook:pagr'] }]") }),
    /^11 warning: .*Did you mean "pager"/,
  ],
  [table(["name: a"], { root: own("slo: 0.995") }), /^11 warning: .*Did you mean 99.5\?/],
  [withWindow("schedule: '0 * * * *', duration: 2h"), /^11 warning: .*about 100% of the time/],
  [withWindow("schedule: '0 2 * * *', duration: 18h"), /^11 warning: .*about 75% of the time/],
  [withWindow("schedule: '0 2 * * *', duration: 1h, openDaysOnly: true"), /^11 warning: .*has no calendar/],
  [withWindow("schedule: '* 2 * * *', duration: 1h"), /^11 error: .*at most once an hour/],
  [withWindow("schedule: sundays, duration: 1h"), /^11 error: .*not a cron schedule/],
  [withWindow("schedule: '0 2 1 * *', duration: 8d"), /^11 error: .*at most 7d/],
  [withSla("property: availability, value: 0.999"), /^11 warning: .*Did you mean 99.9\?/],
  [table(["name: a"], { root: own("alerts: off") }), /^11 error: .*one of on, shadow.$/],
  [
    table(["name: a"], { root: own("consumers: [{ name: f, uses: [a] }]") }),
    /^11 error: .*Did you mean "t.a"/,
  ],
  [withSettings("consumers:", "- name: f", "  contacts: #finance"), /^16 warning: "contacts" has no value/],
  [withSettings("slo: 99", "dependsOn:", "- payments", "- paymnts"), /^17 warning: .*"paymnts"/],
  [withRule("metric: nullValues, mustBeLessThan: 0.05"), /^9 warning: .*add "unit: percent"/],
  [withRule("metric: nullValues, query: SELECT 1"), /^9 error: .*never run.*"type: sql"/],
  [withRule("type: text, metric: nullValues"), /^9 warning: .*Remove its type/],
  [withRule("query: DELETE FROM t, mustBe: 0"), /^9 error: .*must be a SELECT/],
  [withRule("query: SELECT 1; SELECT 2, mustBe: 0"), /^9 error: .*one statement/],
  [
    table(["name: a"], { object: "quality: [{ query: 'SELECT {column}', mustBe: 0 }]" }),
    /error: .*not on a property/,
  ],
  [table(["name: a"], { object: own("filter: (a > 1") }), /^10 error: The filter of t has a bracket/],
  [table(["name: a, logicalType: string, physicalType: bigint"]), /^9 warning: .*bigint is no string/],
  [
    table(["name: a, logicalType: string, logicalTypeOptions: { minimum: 1 }"]),
    /^9 warning: .*needs a number/,
  ],
  [
    table(["name: a, logicalType: integer"], { object: own("window: { column: a, last: 1d }") }),
    /warning: The window needs a date/,
  ],
  [
    table([`name: a, logicalType: integer, ${own("timeFormat: ddMMyyyy")}`]),
    /^9 warning: .*a number can't hold/,
  ],
  [table([`name: a, ${own("timeFormat: M/d/yyyy")}`]), /^9 error: .*parts of fixed width/],
  [
    table([`name: a, logicalType: date, ${own("timeFormat: yyyyMMdd")}`]),
    /^9 warning: .*Add its physicalType/,
  ],
  [table(["name: a, logicalType: array, properties: [{ name: b }]"]), /^9 warning: .*under "items"/],
  ["schema: []", /^3 warning: .*nothing is checked/],
])("lint finds one problem (%#)", (body, problem) => {
  const text = odcs(body);
  const installation = {
    contractIds: ["shop", "payments"],
    channels: { webhooks: new Map([["pager", {}]]) },
  };
  const { problems } = lintFile(
    { file: "shop.yaml", text, ...parseContract(text, "shop.yaml") },
    installation,
  );
  expect(problems.map(({ line, level, message }) => `${line} ${level}: ${message}`)).toEqual([
    expect.stringMatching(problem),
  ]);
});

test.each([
  withRule(String.raw`query: "SELECT count(*) FROM t WHERE a = 'it\\'s; fine'", mustBe: 0.5`),
  table([
    "name: a, logicalType: number, physicalType: bigint",
    "name: b, logicalType: string, physicalType: inet",
  ]),
])("lint finds no fault with what some warehouse accepts (%#)", (body) => {
  const text = odcs(body);
  expect(lintFile({ file: "shop.yaml", text, ...parseContract(text, "shop.yaml") }, {}).problems).toEqual([]);
});

test.each([
  ["a cycle", { payments: ["ledger"], ledger: ["shop"] }, [], /cycle, since "payments" is built on this/],
  [
    "a cause with no escalation",
    { payments: ["ledger"] },
    ["ledger"],
    /caused by ledger escalates to this contract's contacts/,
  ],
])("lint warns of %s upstream", (_, graph, unescalated, message) => {
  const text = odcs(
    table(["name: a"], { root: own("dependsOn: [payments], escalation: [{ after: 1h, to: ['#oncall'] }]") }),
  );
  const lineage = lineageOf(
    Object.entries(graph).map(([id, dependsOn]) => ({ id, settings: { dependsOn } })),
  );
  const file = { file: "shop.yaml", text, ...parseContract(text, "shop.yaml") };
  expect(lintFile(file, { lineage, unescalated: new Set(unescalated) }).problems).toEqual([
    { level: "warning", line: 11, message: expect.stringMatching(message) },
  ]);
});

describe("strictly", () => {
  const owner = "team: { members: [{ username: shop@example.com, role: owner }] }";
  const sla = "slaProperties: [{ property: latency, value: 1h, element: t.a }]";
  const described = "name: a, description: When, items: { logicalType: string }";

  test.each([
    [described, [owner, sla], []],
    [described, ["team: [{ username: shop }]", "support: [{ channel: '#shop' }]", sla], []],
    [described, [owner, "slaProperties: [{ property: availability, value: 99 }]"], []],
    [described, [sla], [/no current owner/]],
    [described, ["team: [{ username: shop@example.com, dateOut: 2020-01-01 }]", sla], [/no current owner/]],
    [described, ["team: [{ username: shop }]", sla], [/can't be reached/]],
    [described, [owner, "slaProperties: [{ property: endOfLife, value: 2030-01-01 }]"], [/no SLA/]],
    ["name: a, properties: [{ name: b }]", [owner, sla], [/^t.a has no description/, /^t.a.b has no/]],
  ])("a contract needs an owner, an SLA and descriptions (%#)", (property, root, expected) => {
    const text = odcs(table([property], { root: root.join("\n") }));
    const { problems } = lintFile({ file: "shop.yaml", text, ...parseContract(text, "shop.yaml") }, {}, true);
    expect(problems.map(({ message }) => message)).toEqual(expected.map((one) => expect.stringMatching(one)));
  });

  test("the sample contracts pass", async () => {
    expect(await runCli(["lint", "contracts", "--strict"])).toMatchObject({ exit: 0 });
  });
});

describe("contractd lint", () => {
  const cwd = tempDir({
    "config/contractd.yaml":
      "contracts: ../contracts\nwarehouses: { shop: { type: duckdb, path: shop.duckdb } }",
    "contracts/clean.yaml": odcs(table(["name: a, required: true"])),
    "doubtful.yaml": odcs(table(["name: a, '<b>|': 1, quality: [{ id: phoned, type: text }]"])),
    "broken.yaml": "a: 1\na: 2",
    "empty/README.md": "",
  });
  const lint = (...args: string[]) => runCli(["lint", ...args], { cwd });

  test("takes the configuration's contracts, and says what is enforced", async () => {
    expect(await lint()).toMatchObject({
      exit: 0,
      stdout:
        "contracts/clean.yaml: shop, 3 of 3 clauses enforced (exists 2, nullValues 1)\n\nNo problems in 1 file.\n",
    });
  });

  test("reports each file as JSON, also one that doesn't load", async () => {
    const { exit, stdout } = await lint("broken.yaml", "doubtful.yaml", "--format", "json");
    expect(exit).toBe(2);
    expect(JSON.parse(stdout).files).toMatchObject([
      { file: "broken.yaml", contract: null, problems: [{ level: "error", line: 2 }], checks: [] },
      {
        contract: "shop",
        checks: [
          { enforced: true },
          { enforced: true },
          { check: "phoned", property: "a", line: 9, enforced: false },
        ],
      },
    ]);
  });

  test("fails on warnings only under --strict", async () => {
    expect(await lint("doubtful.yaml", "--format", "junit")).toMatchObject({
      exit: 0,
      stdout: expect.stringContaining('failures="0"'),
    });
    expect(await lint("doubtful.yaml", "--format", "junit", "--strict")).toMatchObject({
      exit: 2,
      stdout: expect.stringContaining('failures="5"'),
    });
  });

  test("keeps a contract's text out of the Markdown's structure", async () => {
    expect((await lint("doubtful.yaml", "--format", "markdown")).stdout).toContain(
      '| 9 | warning | "&lt;b&gt;\\|" is not a key',
    );
  });

  test("nothing to lint is no success", async () => {
    expect(await lint("empty")).toMatchObject({
      exit: 2,
      stderr: expect.stringContaining("no contract in empty"),
    });
  });
});

test.each([
  ["retention", "", false],
  ["latency", "", true],
  ["latency", "{ server: a, type: postgresql }", false],
  ["latency", "{ server: a, type: postgres }, { server: b, type: snowflake }", true],
])("a %s with no column on the servers [%s] is enforced: %s", (property, servers, enforced) => {
  const text = odcs(`${withSla(`property: ${property}, value: 1d`)}\nservers: [${servers}]`);
  const { checks, problems } = lintFile({ file: "t.yaml", ...parseContract(text, "t.yaml") }, {}, true);
  expect(checks.at(-1)!.enforced).toBe(enforced);
  expect(problems.some(({ message }) => message.includes("has no SLA"))).toBe(!enforced);
});

test.each([
  ["logicalType: integer", false],
  [`logicalType: integer, ${own("timeFormat: epochSeconds")}`, true],
  ["logicalType: string", true],
  ["logicalType: string, physicalType: timestamptz", true],
  ["logicalType: date", true],
])("an SLA on a column with %s is enforced: %s", (types, enforced) => {
  const root = "slaProperties: [{ property: latency, value: 1d, element: t.a }]";
  const text = odcs(table([`name: a, ${types}`], { root }));
  const { checks } = lintFile({ file: "t.yaml", ...parseContract(text, "t.yaml") }, {});
  expect(checks.at(-1)).toMatchObject({ metric: "freshness", enforced });
});

test("a query that is never sent is not enforced, and a chat that gets no alerts is reported", () => {
  const text = odcs(
    `${withRule("query: DELETE FROM t, mustBe: 0")}\nsupport: [{ channel: "#data", tool: Discord }]`,
  );
  const { checks, problems } = lintFile({ file: "t.yaml", ...parseContract(text, "t.yaml") }, {});
  expect(checks.at(-1)).toMatchObject({ metric: "sql", enforced: false });
  expect(problems.at(-1)!.message).toContain("can't send to discord");
});

test.each([
  ["onChange: true", undefined, true],
  ["alerts: on", { settle: 60 }, true],
  ["onChange: false", true, false],
])(
  "on PostgreSQL with %s and the default %j, an SLA with no column is enforced: %s",
  (setting, onChange, enforced) => {
    const text = odcs(
      `${withSla("property: latency, value: 1d")}\nservers: [{ server: a, type: postgres }]\n${own(setting)}`,
    );
    const { checks } = lintFile({ file: "t.yaml", ...parseContract(text, "t.yaml") }, { onChange });
    expect(checks.at(-1)!.enforced).toBe(enforced);
  },
);

test("on PostgreSQL, onChange does not enforce an SLA with no column for an object with a filter", () => {
  const contract = JSON.parse(contractText("a", { settings: { onChange: true } }));
  contract.schema[0].customProperties = [{ property: "contractd", value: { filter: "amount > 0" } }];
  const text = JSON.stringify({ ...contract, slaProperties: [{ property: "latency", value: "1d" }] });
  const { checks } = lintFile({ file: "t.yaml", ...parseContract(text, "t.yaml") }, {});
  expect(checks.find(({ metric }) => metric === "freshness")!.enforced).toBe(false);
});
