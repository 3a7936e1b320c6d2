import { type Database, startPostgres } from "../../test/support/postgres-server.ts";
import { installation } from "../daemon.ts";
import { type Measurement, medianTimes, type Options, seconds } from "../harness.ts";

const CONTRACTS = 2000;
const COLUMNS = Array.from({ length: 10 }, (_, n) => `column${n}`);

/** 31 checks each. One in ten is broken, and each consumer reads 100. */
function contract(n: number) {
  const settings = {
    schedule: "0 * * * *",
    slo: 99,
    consumers: [{ name: `reader${n % 20}`, contacts: ["#readers"] }],
  };
  return JSON.stringify({
    apiVersion: "v3.1.0",
    kind: "DataContract",
    id: `c${n}`,
    version: "1.0.0",
    status: "active",
    team: { members: [{ username: `team${n % 50}@example.com`, role: "owner" }] },
    customProperties: [{ property: "contractd", value: settings }],
    schema: [
      {
        name: n % 10 === 0 ? "broken" : "healthy",
        properties: COLUMNS.map((name) => ({ name, logicalType: "integer", required: true })),
      },
    ],
  });
}

/** Copies the one real run back in time: every contract's daily totals, and a run every five minutes for `c0`. */
function addMonth(store: Database) {
  return store.query(`
    SET search_path = contractd;
    CREATE TEMP TABLE days AS SELECT d.*, back FROM slo_days d, generate_series(1, 30) AS back;
    UPDATE days SET day = day - back, starts_at = starts_at - back * interval '1 day', compliant_ms = 86400000;
    ALTER TABLE days DROP back;
    INSERT INTO slo_days SELECT * FROM days;
    CREATE TEMP TABLE results AS
      SELECT r.*, back FROM result_log r, generate_series(1, 30 * 288) AS back WHERE contract_id = 'c0';
    UPDATE results SET checked_at = checked_at - back * interval '5 minutes';
    ALTER TABLE results DROP back;
    INSERT INTO result_log SELECT * FROM results;
    ANALYZE`);
}

export async function* measure({ rounds }: Options): AsyncIterable<Measurement> {
  const server = await startPostgres();
  const [store, warehouse] = [await server.newDatabase(), await server.newDatabase()];
  await warehouse.query(`
    CREATE TABLE healthy AS SELECT ${COLUMNS.map((name) => `1 AS ${name}`).join()};
    CREATE TABLE broken AS TABLE healthy;
    UPDATE broken SET column0 = NULL`);
  const contracts = Object.fromEntries(Array.from({ length: CONTRACTS }, (_, n) => [`c${n}`, contract(n)]));
  const workspace = await installation(contracts, store, warehouse);
  const daemon = await workspace.start("--at", "2030-01-10T11:01:00Z", "--no-alerts");
  await workspace.runsRecorded(CONTRACTS);
  await addMonth(store);
  const [incident] = await store.query(
    "SELECT incident_id FROM contractd.incidents WHERE contract_id = 'c0'",
  );

  const views = {
    "the overview": "",
    "a search": "?q=column7+team3",
    "a contract checked every 5 minutes for a month": "contracts/c0",
    "its incident": `incidents/${incident!.incident_id}`,
    "a consumer of 100 contracts": "consumers/reader0",
    "the list of their 20 consumers": "consumers",
  };
  for (const [view, path] of Object.entries(views)) {
    let bytes = 0;
    const load = async () => {
      const response = await fetch(`${workspace.url}/${path}`);
      if (!response.ok) throw new Error(`/${path} answered ${response.status}`);
      bytes = (await response.arrayBuffer()).byteLength;
    };
    const { load: time } = await medianTimes({ load }, rounds);
    yield {
      workload: `status page with 2,000 contracts: ${view}`,
      measured: `${seconds(time)}, ${Math.round(bytes / 1000)} kB`,
      target: "under 1 s",
      isMet: time < 1,
    };
  }
  await daemon.stop();
  await server.stop();
}
