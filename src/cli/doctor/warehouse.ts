import type { HealthCheck } from "../../channels/channel.ts";
import { RunSession } from "../../checks/run/session.ts";
import type { Warehouses } from "../../config/open-warehouses.ts";
import type { SchemaObject } from "../../contract/model.ts";
import { objectOn, serverTypeOf } from "../../warehouses/overrides.ts";
import { messageOf } from "../../lib/errors.ts";
import { asSentence, countOf, listOf } from "../../lib/text/format.ts";
import type { CheckJob } from "../../tools/check/select.ts";
import type { Warehouse } from "../../warehouses/adapter.ts";
import type { Dialect } from "../../warehouses/dialect.ts";
import { type FailureKind, WarehouseError } from "../../warehouses/errors.ts";
import { resolveName } from "../../warehouses/resolve-name.ts";

const REMEDIES: Readonly<Record<FailureKind, string>> = {
  unreachable: "Check where the warehouse's settings point, and that it is up and open to this machine.",
  transient: "The warehouse is busy. Try again.",
  credentials: "Check the user and the secret in the warehouse's settings.",
  permission: "Grant the warehouse's role the right to read it.",
  budget: "Raise the limit, or give the contract a window.",
  timeout: "Look for locks in the warehouse, or raise its timeout.",
  query: "",
};

/** These queries read no rows, so the database's error can't contain data and is shown. */
function explainFailure({ kind, message, engineText }: WarehouseError): string {
  const sentences = [message, engineText, REMEDIES[kind]].filter((sentence): sentence is string =>
    Boolean(sentence),
  );
  return sentences.map(asSentence).join(" ");
}

async function findConnectionProblem(name: string, warehouses: Warehouses): Promise<string | undefined> {
  const warehouse = await warehouses.get(name);
  const context = { contract: "doctor", server: { name } };
  const session = new RunSession(warehouse, context);
  const result = await session.query("SELECT 1").finally(() => session.close());
  if (result instanceof WarehouseError) return explainFailure(result);
  const opened = await warehouse.open(context);
  try {
    await opened.checkCompute?.();
    return undefined;
  } finally {
    await opened.close();
  }
}

export async function checkWarehouse(name: string, warehouses: Warehouses): Promise<HealthCheck> {
  const problem = await findConnectionProblem(name, warehouses).catch(messageOf);
  return {
    subject: `warehouse ${name}`,
    status: problem === undefined ? "ok" : "error",
    message: problem ?? "It answers.",
  };
}

type TableProblem = Omit<HealthCheck, "subject">;

async function findTableProblem(
  object: SchemaObject,
  session: RunSession,
  dialect: Dialect,
): Promise<TableProblem | undefined> {
  const failure = (error: WarehouseError): TableProblem => ({
    status: "error",
    message: `${object.name}: ${explainFailure(error)}`,
  });
  const table = await session.describe({ name: object.physicalName, object });
  if (table instanceof WarehouseError) return failure(table);
  if ("missing" in table) {
    return {
      status: "error",
      message: `${asSentence(table.missing)} Check the server's schema and the object's name.`,
    };
  }

  const names = object.properties.map(({ physicalName }) => physicalName);
  const columns = names.flatMap((name) => resolveName(name, table.columns) ?? []);
  // Being in the catalog doesn't prove the right to read. A table that demands a partition filter would refuse.
  if (table.requiredPartitionColumn === undefined) {
    const selected = columns.map(({ name }) => `t.${dialect.identifier(name)}`).join(", ") || "1";
    const result = await session.query(`SELECT ${selected} FROM ${table.sql} AS t LIMIT 0`);
    if (result instanceof WarehouseError) return failure(result);
  }

  const absent = names.filter((name) => !resolveName(name, table.columns));
  if (absent.length === 0) return undefined;
  return {
    status: "warning",
    message: `${table.name} lacks ${listOf(absent, 5)}, which will be reported as a violation.`,
  };
}

export function subjectOf({ contract, server }: CheckJob): string {
  return `contract ${contract.id} ${contract.version} on ${server.name}`;
}

/** Whether each of a contract's tables is there and may be read. No row is read. */
export async function checkTables(job: CheckJob, warehouse: Warehouse): Promise<HealthCheck[]> {
  const { contract, server } = job;
  const subject = subjectOf(job);
  if (contract.objects.length === 0)
    return [{ subject, status: "warning", message: "It has no tables. Add a schema." }];
  const session = new RunSession(warehouse, { contract: contract.id, server });
  const problems: HealthCheck[] = [];
  try {
    for (const object of contract.objects) {
      const problem = await findTableProblem(
        objectOn(object, serverTypeOf(server, warehouse.dialect)),
        session,
        warehouse.dialect,
      );
      if (problem) problems.push({ subject, ...problem });
    }
  } finally {
    await session.close();
  }
  return problems.length > 0
    ? problems
    : [{ subject, status: "ok", message: `${countOf(contract.objects.length, "table")} can be read.` }];
}
