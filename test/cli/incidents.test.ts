import { expect, it } from "vitest";
import { userName } from "../../src/lib/user-name.ts";
import { runCli } from "../support/cli.ts";
import { newDatabase } from "../support/postgres.ts";
import { tempDir } from "../support/temp-dir.ts";

const CONTRACT = `
apiVersion: v3.1.0
kind: DataContract
id: shop
version: 1.0.0
status: active
servers: [{ server: wh, type: postgres, schema: public }]
team: { members: [{ username: sales@example.com, role: owner }] }
schema: [{ name: orders, properties: [{ name: amount, required: true }] }]`;

it("lists, acknowledges and silences an incident from the command line", async () => {
  const { url, query } = await newDatabase();
  await query("CREATE TABLE orders (amount int); INSERT INTO orders VALUES (NULL)");
  const config = { contracts: "shop.yaml", store: url, warehouses: { wh: { type: "postgres", url } } };
  const cwd = tempDir({ "shop.yaml": CONTRACT, "config.yaml": JSON.stringify(config) });
  const cli = async (time: string, ...args: string[]) => {
    const { exit, stdout, stderr } = await runCli(
      [...args, "--config", "config.yaml", "--at", `2030-01-10T${time}:00Z`],
      { cwd },
    );
    return exit === 0 ? stdout : `exit ${exit}: ${stderr}`;
  };

  const id = /contractd ack (\w+)/.exec(await cli("09:00", "run", "--once"))![1]!;
  expect(await cli("09:10", "incidents")).toMatch(
    new RegExp(`${id} +open +error +shop +wh +orders .* 10m +orders.amount.nullValues`),
  );
  expect(await cli("09:15", "ack", id, "--note", "on it")).toBe(
    `${id} (shop / orders on wh) is acknowledged by ${userName()}.\n`,
  );

  const terms = ["--for", "1h", "--reason", "backfill"];
  expect(await cli("09:20", "silence", "shop", "--for", "1h")).toMatch(/^exit 2: .*needs a reason/);
  expect(await cli("09:20", "silence", "shop", "--object", "order", ...terms)).toMatch(
    /^exit 2: .*Did you mean "orders"/,
  );
  const made = await cli("09:20", "silence", "shop", ...terms);
  expect(made).toContain("Silenced shop until 2030-01-10 10:20 UTC.");
  const silence = /--lift (\w+)/.exec(made)![1]!;
  expect(await cli("09:25", "silence", "--list")).toMatch(new RegExp(`${silence} +shop .* backfill`));
  expect(await cli("09:30", "silence", "--lift", silence)).toContain("ended at 2030-01-10 09:30 UTC");

  expect(await cli("09:35", "incidents", id)).toMatch(
    /SELECT.*opened.*acknowledged.*on it.*silenced.*unsilenced/s,
  );
  expect(
    await cli("09:40", "silence", "--warehouse", "wh", "--from", "2030-01-11T22:00Z", ...terms),
  ).toContain("Silenced the warehouse wh from 2030-01-11 22:00 UTC until 2030-01-11 23:00 UTC.");
  expect(await query("SELECT DISTINCT actor, via FROM contractd.audit_log")).toEqual([
    { actor: userName(), via: "cli" },
  ]);
});
