import { describe } from "vitest";
import { describeConformance } from "../../conformance/suite.ts";
import { declareCommandTests } from "./commands.ts";
import { engineOver } from "./conformance.ts";
import { FORMATS, useTrino } from "./fixture.ts";
import { declareQueryTests, declareSignInTests } from "./queries.ts";
import { declareOtherHistoryTests, declareSnapshotTests } from "./snapshots.ts";

// One file, so that one Trino serves all of these.
const trino = useTrino();

describe("signing in", () => {
  declareSignInTests(trino);
});
describe("queries", () => {
  declareQueryTests(trino);
});
describe("snapshots", () => {
  for (const format of FORMATS) declareSnapshotTests(trino, format);
  declareOtherHistoryTests(trino);
});
describe("commands", () => {
  declareCommandTests(trino);
});
for (const format of FORMATS) describeConformance(engineOver(trino, format));
