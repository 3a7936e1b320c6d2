import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Format, Trino } from "./fixture.ts";

/** Changes a table that exists. */
export interface Writer {
  append(select: string): Promise<unknown>;
  /** Commits as a job does that found nothing new. */
  appendNothing(): Promise<unknown>;
  compact(): Promise<unknown>;
  /** Undoes all but the first commit. */
  rollBack(): Promise<unknown>;
}

function icebergWriter(trino: Trino, name: string): Writer {
  return {
    append: (select) => trino.admin(`INSERT INTO ${name} ${select}`),
    appendNothing: () => trino.admin(`INSERT INTO ${name} SELECT * FROM ${name} WHERE random() < 0`),
    compact: () => trino.admin(`ALTER TABLE ${name} EXECUTE optimize`),
    async rollBack() {
      const [[first]] = await trino.admin(
        `SELECT snapshot_id FROM "${name}$snapshots" WHERE parent_id IS NULL`,
      );
      await trino.admin(`CALL iceberg.system.rollback_to_snapshot('${trino.schema}', '${name}', ${first})`);
    },
  };
}

/** Trino 434 can create a Delta table in a local folder, but not change it. So these commits are written as Spark would. */
function deltaWriter(trino: Trino, name: string): Writer {
  const schemaDir = join(trino.server.dir, "delta", trino.schema);
  const dirOf = (table: string) =>
    join(
      schemaDir,
      readdirSync(schemaDir).find((each) => each.startsWith(`${table}-`))!,
    );
  const logOf = (table: string, version: number) =>
    join(dirOf(table), "_delta_log", `${String(version).padStart(20, "0")}.json`);
  const added: { path: string }[] = [];

  async function commit(operation: string, actions: object[], operationParameters = {}) {
    const version = readdirSync(join(dirOf(name), "_delta_log")).filter((file) =>
      /^\d+\.json$/.test(file),
    ).length;
    const entries = [{ commitInfo: { timestamp: Date.now(), operation, operationParameters } }, ...actions];
    writeFileSync(logOf(name, version), entries.map((entry) => JSON.stringify(entry)).join("\n"));
  }

  return {
    async append(select) {
      const source = `${name}_${added.length}`;
      await trino.admin(`CREATE TABLE delta.${trino.schema}.${source} AS ${select}`);
      const { add } = JSON.parse(/^{"add".*/m.exec(readFileSync(logOf(source, 0), "utf8"))![0]);
      copyFileSync(join(dirOf(source), add.path), join(dirOf(name), add.path));
      added.push(add);
      await commit("WRITE", [{ add }], { mode: "Append" });
    },
    appendNothing: () => commit("WRITE", [], { mode: "Append" }),
    compact: () => commit("OPTIMIZE", []),
    rollBack: () =>
      commit(
        "RESTORE",
        added.map(({ path }) => ({ remove: { path, deletionTimestamp: Date.now(), dataChange: true } })),
        { version: "0", timestamp: null },
      ),
  };
}

export function writerOf(trino: Trino, format: Format, name: string): Writer {
  return (format === "iceberg" ? icebergWriter : deltaWriter)(trino, name);
}
