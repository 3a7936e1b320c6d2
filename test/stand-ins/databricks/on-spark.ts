import { startSpark } from "./spark.ts";
import { Workspace } from "./workspace.ts";

const CREATE = /^CREATE OR REPLACE TABLE `main`\.`(\w+)`\.`(\w+)` .*?AS (SELECT .*)$/s;
const HISTORY = /DESCRIBE HISTORY `main`\.`(\w+)`\.`(\w+)`/;

/** What `DESCRIBE HISTORY` gives for a table that was replaced at each of these times. */
function historyOf(times: readonly number[]): string {
  const commits = times.map(
    (millis, version) =>
      `(${version}L, TIMESTAMP_MILLIS(${millis}), 'CREATE OR REPLACE TABLE AS SELECT', MAP('isManaged', 'true'), MAP('numFiles', '1'))`,
  );
  const columns = "version, timestamp, operation, operationParameters, operationMetrics";
  return `SELECT * FROM VALUES ${commits.join()} AS commits(${columns}) ORDER BY version DESC`;
}

/**
 * A workspace whose queries Spark runs. That Spark has no Delta, so a table is the saved result of its query, and
 * its history is a list of values.
 */
export async function startWorkspaceOnSpark() {
  const [spark, workspace] = await Promise.all([startSpark(), new Workspace().start()]);
  const commitTimes = new Map<string, number[]>();

  workspace.execute = async ({ statement, schema }) => {
    if (/^(CREATE|DROP) SCHEMA /.test(statement)) return {};
    const [, ownSchema, name, select] = CREATE.exec(statement) ?? [];
    const saveAs = select && `${ownSchema}.${name}`.toLowerCase();
    const sql =
      select ??
      statement.replace(HISTORY, (_, ...path) => historyOf(commitTimes.get(path.slice(0, 2).join("."))!));
    const { columns, rows, error } = await spark.send({ sql, schema, saveAs });
    if (error !== undefined) return { error: { error_code: "BAD_REQUEST", message: error } };
    if (!saveAs) return { columns: columns.map((each) => ({ name: each.name, type_text: each.sql })), rows };
    commitTimes.set(saveAs, [...(commitTimes.get(saveAs) ?? []), Date.now()]);
    workspace.addTable(`main.${saveAs}`, {
      table_id: saveAs,
      columns: columns.map((each) => ({
        name: each.name,
        type_text: each.sql.toLowerCase(),
        type_json: JSON.stringify({
          name: each.name,
          type: JSON.parse(each.json),
          nullable: true,
          metadata: {},
        }),
        nullable: true,
      })),
    });
    return {};
  };

  return {
    spark,
    workspace,
    async stop() {
      workspace.stop();
      await spark.stop();
    },
  };
}
