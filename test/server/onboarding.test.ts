import { expect, it } from "vitest";
import { importContracts } from "../../src/tools/import/import-contracts.ts";
import { newDatabase } from "../support/postgres.ts";
import { changeCounted } from "../support/postgres-warehouse.ts";
import { runsOn } from "./in-process.ts";
import { schedulerAt } from "./simulated-time.ts";

const at = (day: number, hour: number) => new Date(Date.UTC(2030, 0, day, hour));
const sqlTime = (time: Date) => `timestamptz '${time.toISOString()}'`;

/** A table that is loaded at 02:00. `rows` selects those of each day in `days`, which are loaded at `loaded`. */
const TABLES = {
  "a weekday table with a load time": {
    columns: "id bigint, amount int, loaded_at timestamptz",
    rows: (days: string, loaded: string) =>
      `SELECT extract(epoch FROM day)::bigint + n, 9 + n % 30, ${loaded}
       FROM ${days} day, generate_series(1, 60 + abs(hashint8(extract(epoch FROM day)::bigint)) % 6) n
       WHERE extract(isodow FROM day AT TIME ZONE 'UTC') < 6`,
    catchesUp: true,
  },
  "a daily table with only the times of its events": {
    columns: "id bigint, amount int, paid_at timestamptz",
    rows: (days: string) =>
      `SELECT extract(epoch FROM day)::bigint + n, 9 + n % 30, day - n * interval '21 minutes'
       FROM ${days} day, generate_series(1, 60 + abs(hashint8(extract(epoch FROM day)::bigint)) % 6) n`,
    catchesUp: false,
  },
};

it.each(Object.entries(TABLES))(
  "%s is quiet for two weeks, and then alerts once for each bad load",
  async (_, { columns, rows, catchesUp }) => {
    const warehouse = await newDatabase();
    const days = (from: number, to: number) =>
      `generate_series(${sqlTime(at(from, 0))}, ${sqlTime(at(to, 0))}, '24 hours')`;
    await changeCounted(
      warehouse,
      `CREATE TABLE t (${columns}); INSERT INTO t ${rows(days(-26, 2), "day + interval '2 hours'")}`,
    );
    const options = { names: [], url: warehouse.url, server: "wh", profile: true, now: at(2, 6) };
    const { contracts } = await importContracts(options);
    const text = `${contracts[0]!.text}support: [{ channel: "#owners", tool: slack }]\n`;
    const site = await runsOn({ type: "postgres", url: warehouse.url }, { t: text });
    const { tick, noticeLoad, printed } = await schedulerAt(at(2, 6), site.runner, "wh");

    async function change(day: number, hour: number, sql: string) {
      await changeCounted(warehouse, sql);
      await noticeLoad(at(day, hour));
    }
    const load = (day: number, hour = 2, since = day) =>
      change(day, hour, `INSERT INTO t ${rows(days(since, day), sqlTime(at(day, hour)))}`);
    /** Loads that only the schedule checks, in one run where the watch would add a second. */
    async function scheduledLoads(from: number, to = from) {
      await changeCounted(warehouse, `INSERT INTO t ${rows(days(from, to), "day + interval '2 hours'")}`);
      await tick(at(to, 3));
    }
    const ticks = async (day: number, ...hours: number[]) => {
      for (const hour of hours) await tick(at(day, hour));
    };
    let seen = 0;
    const news = async () => (await site.notified()).slice(seen).map((each) => ((seen += 1), each));
    const ONE_ALERT = ["#owners opened", "#owners resolved"];

    for (let day = 3; day <= 16; day += 1) {
      // The rows are at their oldest just before the loads that follow a weekend.
      if (day % 7 === 0) await ticks(day, 1);
      await scheduledLoads(day);
    }
    expect(await news(), "quiet").toEqual([]);

    // Thursday's load runs twice, and the copies stay until its day has been counted.
    await scheduledLoads(17);
    await load(17, 4);
    await ticks(17, 9);
    await ticks(18, 0);
    await change(18, 1, "DELETE FROM t a USING t b WHERE a.id = b.id AND a.ctid > b.ctid");
    await scheduledLoads(18, 21);
    expect(await news(), "doubled").toEqual(ONE_ALERT);

    await ticks(22, 5, 8, 9);
    await ticks(23, 0);
    await load(23, 2, catchesUp ? 22 : 23);
    await ticks(23, 4, 12);
    await scheduledLoads(24);
    expect(await news(), "missing").toEqual(ONE_ALERT);
    const leftOver = () => printed().match(/Last seen failing +t.anomaly\S+ \d+ rows/g);
    expect(leftOver()).toEqual([expect.stringContaining(" 0 rows")]);

    await ticks(25, 9);
    await load(25, 13);
    await scheduledLoads(26, 27);
    expect(await news(), "late").toEqual(ONE_ALERT);
    expect(leftOver()).toHaveLength(1);

    // A load that brings only half of its rows ends the lateness, and is a fault of its own.
    await ticks(28, 9);
    await change(28, 10, `INSERT INTO t ${rows(days(28, 28), sqlTime(at(28, 10)))} LIMIT 30`);
    await ticks(29, 1);
    expect((await news()).toSorted(), "late and halved").toEqual(["#owners opened", ...ONE_ALERT]);
    await scheduledLoads(29, 30);
    expect(await site.db("incidents").whereNull("resolved_at")).toEqual([]);
  },
  120_000,
);
