import { expect, test } from "vitest";
import { newDatabase } from "../support/postgres.ts";
import { shell } from "../support/shell.ts";
import { tempDir } from "../support/temp-dir.ts";
import { followPage } from "./follow.ts";

test("the README takes a user from their own table to an alert", async () => {
  const [cwd, warehouse, store] = [tempDir(), await newDatabase(), await newDatabase()];
  await warehouse.query(
    `CREATE TABLE orders AS SELECT n AS id, n * 1.5 AS total FROM generate_series(1, 50) n;
     CREATE TABLE customers AS SELECT generate_series(1, 5) AS id`,
  );
  const env = {
    ANALYTICS_URL: warehouse.url,
    DATABASE_URL: store.url,
    SLACK_BOT_TOKEN: undefined,
    SMTP_URL: undefined,
  };
  await followPage("README.md", cwd, env);

  await warehouse.query("INSERT INTO orders VALUES (51, -1)");
  const { output } = await shell("contractd run --once", cwd, env);
  expect(output).toContain("orders.total");
  expect(output).toContain("you@example.com");
});
