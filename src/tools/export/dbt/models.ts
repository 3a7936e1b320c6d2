import type { Check } from "../../../checks/check.ts";
import { digest } from "../../../checks/derive/draft.ts";
import type { SchemaObject } from "../../../contract/model.ts";
import { ownersOf } from "../../../contract/owners.ts";
import { listOf } from "../../../lib/text/format.ts";
import { nonEmpty } from "../../../lib/collections.ts";
import { yamlFileOf } from "../../../lib/text/yaml.ts";
import { storedName } from "../../../warehouses/ddl.ts";
import type { Destination } from "../destination.ts";
import { filterOf } from "../filter.ts";
import type { ExportJob } from "../job.ts";
import { type PlannedColumn, PlannedTable } from "../planned-table.ts";
import { beyondRows, isShape } from "../rules.ts";
import { type DataTest, dataTestOf, type TestContext } from "./data-tests.ts";
import { modelName, quotable, withoutJinja } from "./names.ts";

/** A piece of a properties file. What is undefined is not written. */
type Yaml = Readonly<Record<string, unknown>>;

interface Entry extends DataTest {
  readonly yaml: Yaml;
  /** Whether one bad row of any fails the build. */
  readonly isAbsolute: boolean;
}

/** Unique in a project, also beside another major version of the contract. */
function testName({ contract, table }: TestContext, { id }: Check): string {
  return `${id.replace(/\W+/g, "_")}_${digest(JSON.stringify([contract.id, table.object.physicalName, id]))}`;
}

function entryOf(context: TestContext, check: Check): Entry {
  const test = dataTestOf(context, check);
  const filter = filterOf(context.table.object, context.destination);
  if (filter?.isSimple && filter.unknown.length > 0) {
    context.omissions.remark(
      `The filter of ${check.object} reads ${listOf(filter.unknown)}. Declare that, as an enforced contract allows no other column.`,
    );
  }
  const where = [...(filter ? [filter.sql] : []), ...(test.where ?? [])].join(" AND ");
  const config = {
    severity: check.severity === "warning" ? "warn" : undefined,
    where: withoutJinja(where) || undefined,
    error_if: test.failsIf,
    warn_if: test.failsIf,
  };
  const hasConfig = Object.values(config).some(Boolean);
  const settings = {
    name: testName(context, check),
    arguments: test.arguments,
    config: hasConfig ? config : undefined,
  };
  return { ...test, yaml: { [test.test]: settings }, isAbsolute: !hasConfig };
}

function columnOf({ destination }: TestContext, column: PlannedColumn, entries: readonly Entry[]): Yaml {
  const { description } = column.property.meaning;
  const own = entries.filter((entry) => entry.column === column);
  const takesNotNull = destination.ddl.hasRequiredArrays || column.type.kind !== "array";
  const isRequired = takesNotNull && own.some(({ test, isAbsolute }) => test === "not_null" && isAbsolute);
  return {
    name: quotable(column.name),
    // A list of the words that each warehouse reserves would go out of date.
    quote: true,
    description: description && withoutJinja(description),
    data_type: withoutJinja(column.type.name),
    constraints: isRequired ? [{ type: "not_null" }] : undefined,
    data_tests: nonEmpty(own.map(({ yaml }) => yaml)),
  };
}

function modelOf(
  { contract, checks, omissions }: ExportJob,
  object: SchemaObject,
  destination: Destination,
  now: Date,
): Yaml {
  const table = new PlannedTable(contract, object, destination, omissions);
  const context = { contract, table, destination, omissions };
  const entries = omissions.each(
    checks.filter((check) => check.object === object.name),
    (check) => {
      if (!isShape(check)) return [entryOf(context, check)];
      table.requireShape(check);
      return [];
    },
  );
  if (object.window) omissions.leaveOut(`the window of ${object.name}`, "dbt tests every row");
  if (entries.some(({ test }) => test.startsWith("dbt_utils.")))
    omissions.remark("The tests need the package dbt_utils.");
  const name = modelName(object.physicalName);
  const isAliased = storedName(destination.ddl, name) !== storedName(destination.ddl, object.physicalName);
  const meta = {
    contract: withoutJinja(contract.id),
    version: contract.version,
    owner: nonEmpty(ownersOf(contract, now).map(withoutJinja)),
  };
  return {
    name,
    description: object.description && withoutJinja(object.description),
    config: {
      alias: isAliased ? quotable(object.physicalName) : undefined,
      contract: { enforced: true },
      meta,
    },
    columns: table.columns.map((column) => columnOf(context, column, entries)),
    data_tests: nonEmpty(entries.filter(({ column }) => !column).map(({ yaml }) => yaml)),
  };
}

/** A properties file with a model for each object. The models' queries are the producer's. */
export function dbtModels(job: ExportJob, destination: Destination, now: Date): string {
  const models = job.objects.map((object) => modelOf(job, object, destination, now));
  for (const check of job.checks) {
    if (check.object === null) job.omissions.leaveOut(check.id, beyondRows(check).message);
  }
  return yamlFileOf({ version: 2, models });
}
