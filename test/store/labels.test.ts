import { expect, it } from "vitest";
import { parseContract } from "../../src/contract/parse.ts";
import { contractText, newWorkspace } from "../support/workspace.ts";

const labelled = (more: object) =>
  JSON.stringify({
    ...JSON.parse(contractText("orders", { settings: { consumers: [{ name: "bi" }] } })),
    ...more,
  });
const SALES = { team: { name: "Sales", members: [] }, domain: "commerce", tags: ["tier1", 2030, "tier1"] };
const VIEWS =
  "contracts consumers runs check_results latest_results incidents incident_checks slo_daily column_history".split(
    " ",
  );

it("reads labels in both formats, and warns of one that is not text", () => {
  const legacy =
    "dataContractSpecification: 1.1.0\nid: t\ninfo: { title: t, version: 1.0.0, owner: Sales }\ntags: [a]";
  expect(parseContract(legacy, "t.yaml").contract.labels).toEqual({ team: "Sales", tags: ["a"] });

  const { contract, problems } = parseContract(labelled({ tags: "one", domain: { name: "x" } }), "t.json");
  expect(contract.labels).toEqual({ tags: ["one"] });
  expect(problems.map(({ message }) => message)).toEqual([
    expect.stringMatching(/^domain must be text.*ignored/),
  ]);
});

it("shows a contract's labels and each incident's checks in the views, also after the contract has gone", async () => {
  const site = await newWorkspace({ contracts: { other: { required: [] } } });
  const runAt = (time: string) => site.cli("run", "--once", "--at", `2030-01-10T${time}:00Z`);
  const labelsIn = (view: string) =>
    site.rows(`SELECT DISTINCT team, domain, tags FROM ${view} WHERE contract_id = 'orders'`);
  const checks = () =>
    site.rows(
      "SELECT check_id, failing_since, ended_at, resolution, message, confirmed FROM incident_checks",
    );
  const sales = [{ team: "Sales", domain: "commerce", tags: ["tier1", "2030"] }];
  site.write("orders", labelled(SALES));
  await site.warehouse.query("UPDATE orders SET amount = NULL");
  await runAt("09:00");

  for (const view of VIEWS) expect([view, await labelsIn(view)]).toEqual([view, sales]);
  const unlabelled = await site.rows(
    `SELECT table_name FROM information_schema.views JOIN information_schema.columns USING (table_schema, table_name)
     WHERE table_schema = 'contractd' GROUP BY 1 HAVING NOT array_agg(column_name::text) @> '{team,domain,tags}' ORDER BY 1`,
  );
  expect(unlabelled.flatMap(Object.values)).toEqual(["lineage", "notifications"]);
  const failing = {
    check_id: "orders.amount.nullValues",
    failing_since: new Date("2030-01-10T09:00Z"),
    confirmed: true,
  };
  expect(await checks()).toEqual([
    { ...failing, ended_at: null, resolution: null, message: expect.stringContaining("1 of 1") },
  ]);

  // As in a store that 0.1.0 has written: the contract is current, and has no labels.
  await site.rows("DELETE FROM contract_labels");
  await site.warehouse.query("UPDATE orders SET amount = 1");
  await runAt("10:00");
  expect(await checks()).toEqual([
    {
      ...failing,
      ended_at: new Date("2030-01-10T10:00Z"),
      resolution: "repaired",
      message: "1 of 1 row is NULL; expected none",
    },
  ]);

  site.write("orders", labelled({ ...SALES, status: "retired" }));
  await runAt("11:00");
  expect([await labelsIn("contracts"), await labelsIn("check_results")]).toEqual([[], sales]);
});
