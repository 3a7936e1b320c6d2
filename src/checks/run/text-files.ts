import type { Table } from "../../warehouses/adapter.ts";
import { resolveName } from "../../warehouses/resolve-name.ts";
import type { Check } from "../check.ts";
import type { Evaluation } from "../result.ts";

/** A date's `format` is skipped on a typed column, but a column of a text file has been read in that format. */
export function passDateFormats(
  evaluations: Map<Check, Evaluation>,
  tables: ReadonlyMap<string, Table>,
): void {
  for (const [check, evaluation] of evaluations) {
    const { rule, metric, object, property: [root, nested] = [] } = check;
    if (rule.kind !== "unenforced" || rule.status !== "skipped" || metric !== "pattern" || !root || nested)
      continue;
    const format = resolveName(root.physicalName, tables.get(object ?? "")?.columns ?? [])?.dateFormat;
    if (format)
      evaluations.set(check, {
        ...evaluation,
        status: "pass",
        message: `The type check reads values as ${format}`,
      });
  }
}
