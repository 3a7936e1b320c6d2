import { afterAll, beforeAll, describe } from "vitest";
import { describeConformance } from "../../conformance/suite.ts";
import { testCommands } from "./commands.ts";
import { type Databricks, startDatabricks } from "./engine.ts";
import { testSql } from "./sql.ts";

// One file, so that Spark starts once.
let databricks: Databricks;
beforeAll(async () => void (databricks = await startDatabricks()), 1_200_000);
afterAll(() => databricks?.stop());

describeConformance({
  name: "databricks",
  lacks: ["caseSensitiveColumns"],
  start: async () => ({ ...databricks, stop: async () => {} }),
});

describe("databricks' SQL", () => {
  testSql(() => databricks);
});

describe("databricks in commands", () => {
  testCommands(() => databricks);
});
