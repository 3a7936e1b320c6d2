import { delimiter } from "node:path";
import { expect, test } from "vitest";
import { findBinDir } from "../support/postgres-server.ts";
import { newDatabase } from "../support/postgres.ts";
import { tempDir } from "../support/temp-dir.ts";
import { followPage } from "./follow.ts";

test("each step of the tutorial prints what it shows", async () => {
  const [shop, store] = [await newDatabase(), await newDatabase()];
  const PATH = [await findBinDir(), process.env.PATH].join(delimiter);
  await followPage("docs/tutorial.md", tempDir(), { SHOP_URL: shop.url, DATABASE_URL: store.url, PATH });
  expect(await store.query("SELECT resolution FROM contractd.incidents")).toEqual([
    { resolution: "repaired" },
  ]);
});
