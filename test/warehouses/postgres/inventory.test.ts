import { expect, it } from "vitest";
import { postgresInventory } from "../../../src/warehouses/postgres/inventory.ts";

it.each([
  ["postgres://me@db.example:6432/shop?sslrootcert=system", "db.example", 6432],
  ["postgres://me@db.example/shop?sslmode=verify-ca", "db.example", 5432],
  ["postgres://me@db.example/shop?sslmode=require&uselibpqcompat=true", "db.example", 5432],
  ["postgres:///shop", "localhost", 5432],
])("names the server of %s", async (url, host, port) => {
  const inventory = postgresInventory(async () => [["shop"]], url, "public");
  expect(await inventory.serverEntry()).toEqual({
    type: "postgres",
    host,
    port,
    database: "shop",
    schema: "public",
  });
});
