import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { checksOf } from "../../src/checks/derive/checks-of.ts";
import type { Result } from "../../src/checks/result.ts";
import { quarantineSql } from "../../src/checks/run/quarantine.ts";
import { runChecks } from "../../src/checks/run/run-checks.ts";
import { contractFrom, NOON, tableOf, verifyBody } from "../support/contract.ts";
import type { Case } from "./case.ts";
import { customSqlCases } from "./cases/custom-sql.ts";
import { figureCases } from "./cases/aggregates.ts";
import { expressionCases } from "./cases/expressions.ts";
import { sodaCases } from "./cases/soda.ts";
import { statisticCases } from "./cases/statistics.ts";
import { keyCases } from "./cases/keys.ts";
import { anomalyCases } from "./cases/anomaly.ts";
import { encodedTimeCases } from "./cases/encoded-times.ts";
import { nestedCases } from "./cases/nested.ts";
import { segmentCases } from "./cases/segments.ts";
import { shapeCases } from "./cases/shape.ts";
import { timeCases } from "./cases/time.ts";
import { valueCases } from "./cases/values.ts";
import {
  expectBadRowsToBeDiagnosed,
  expectChangesToBeDiagnosed,
  expectLargeTableToBeDiagnosed,
} from "./diagnoses.ts";
import type { Engine, RunningEngine } from "./engine.ts";
import { expectStatesToMerge } from "./merged-states.ts";
import { randomCase } from "./random-tables.ts";

const CASES = [
  ...shapeCases,
  ...valueCases,
  ...keyCases,
  ...timeCases,
  ...encodedTimeCases,
  ...customSqlCases,
  ...nestedCases,
  ...figureCases,
  ...statisticCases,
  ...sodaCases,
  ...expressionCases,
  ...anomalyCases,
  ...segmentCases,
];

async function run(
  { tables, contract, now, keeps }: Case,
  { warehouse, server, ...engine }: RunningEngine,
  samples: "none" | "all",
) {
  for (const table of tables) await engine.seed(table);
  const body = contract.replace(/«(\w+)»/g, (_, name) => warehouse.dialect.identifier(name));
  return verifyBody(body, {
    warehouse,
    server,
    samples,
    baselineStore: keeps ? { baselines: new Map(), pastTheHour: () => 0 } : undefined,
    reach: async () => ({ warehouse, server }),
    now: now ? new Date(now) : NOON,
  });
}

function expectResults(results: readonly Result[], expected: string[]) {
  const lines = results
    .filter(({ metric, status }) => status !== "pass" || !["exists", "type"].includes(metric))
    .map(({ object, property, metric, status, value }) => {
      const line = `${[object, property].filter(Boolean).join(".")} ${metric} ${status}`;
      return expected.includes(line) ? line : `${line} ${value}`;
    });
  const errors = results.filter(({ status }) => status === "error").map(({ message }) => message);
  expect(lines.toSorted(), errors.join("\n")).toEqual(expected.toSorted());
}

async function expectEvidence(results: readonly Result[], { warehouse, server }: RunningEngine) {
  const session = await warehouse.open({ contract: "test", server });
  try {
    for (const { check, metric, value, expected, message, status, segments, failingRowsSql } of results) {
      const isOfCatalog = ["exists", "additionalColumns"].includes(metric);
      if (status !== "fail" || isOfCatalog || (metric === "type" && !failingRowsSql)) continue;
      const { rows } = await session.query(failingRowsSql!);
      const count = segments?.reduce((sum, each) => sum + each.value!, 0) ?? value;
      // Duplicates are listed with the rows that they repeat.
      const isCount = (segments?.[0]?.expected ?? expected) === "none" && !message.includes("%");
      const isWrong = metric === "duplicateValues" ? rows.length <= value! : rows.length !== count;
      expect(isCount && isWrong, `${check} lists ${rows.length} rows for a count of ${count}`).toBe(false);
    }
  } finally {
    await session.close();
  }
}

function declareTests(engine: Engine) {
  const { name } = engine;
  let running: RunningEngine;
  beforeAll(async () => void (running = await engine.start()), 600_000);
  afterAll(() => running?.stop());

  for (const each of CASES.filter(({ needs }) => !needs || !engine.lacks.includes(needs))) {
    it(`${name}: ${each.name}`, async () => {
      const { results, queries } = await run(
        each,
        running,
        each.samples || each.showsValues ? "all" : "none",
      );
      expectResults(results, each.results);
      const segments = results
        .flatMap((result) => result.segments ?? [])
        .map(({ key, status, value }) => `${JSON.stringify(key)} ${status} ${value}`);
      expect({
        queries,
        segments,
        samples: results.find(({ status }) => status === "fail")?.samples?.toSorted(),
      }).toEqual({
        queries: each.queries ?? queries,
        segments: each.segments ?? [],
        samples: each.samples,
      });
      expect(results.map(({ message }) => message).join("\n")).toMatch(each.says ?? /./);
      await expectEvidence(results, running);
    });
  }

  it(`${name}: checks a staging table, and splits its rows into good and bad`, async () => {
    const { warehouse, server } = running;
    await running.seed({ name: "next", columns: { v: "bigint" }, rows: [["1"], ["1"], ["-1"], ["2"]] });
    const contract = contractFrom(tableOf(["name: v, unique: true, logicalTypeOptions: { minimum: 0 }"]));
    const tables = new Map([["t", { name: "next" }]]);
    const request = {
      contract,
      checks: checksOf(contract),
      warehouse,
      server,
      now: NOON,
      samples: "none",
      tables,
    } as const;
    expectResults((await runChecks(request)).results, ["t.v duplicateValues fail 1", "t.v range fail 1"]);

    // contractd can't write, so the query that the first statement stores is run by itself.
    const session = await warehouse.open({ contract: "test", server });
    const { rows } = await session
      .query(/ AS\n(.*?);/s.exec(await quarantineSql(request))![1]!)
      .finally(() => session.close());
    expect(rows.map(String).toSorted()).toEqual(["-1,t.v.range", "1,", "1,t.v.duplicateValues", "2,"]);
  });

  it(`${name}: diagnoses row rules, repeated keys and orphans`, () => expectBadRowsToBeDiagnosed(running));
  it(`${name}: diagnoses anomalies and drift`, () => expectChangesToBeDiagnosed(running));
  it(`${name}: diagnoses a table that is larger than a sample`, () => expectLargeTableToBeDiagnosed(running));

  it(`${name}: merges the aggregate states of a table's parts into that of the whole`, async () => {
    await expectStatesToMerge(running, !engine.lacks.includes("nan"), engine.randomTables);
  });

  it(`${name}: agrees with plain TypeScript on random tables and rules`, async () => {
    await fc.assert(
      fc.asyncProperty(randomCase, async (each) =>
        expectResults((await run(each, running, "none")).results, each.results),
      ),
      { seed: 20_300_110, numRuns: engine.randomTables ?? 25, endOnFailure: true },
    );
  });
}

/** Declares the tests that every engine must pass. */
export function describeConformance(engine: Engine) {
  describe(`${engine.name}`, () => {
    declareTests(engine);
  });
}
