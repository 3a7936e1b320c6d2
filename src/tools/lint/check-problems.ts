import { meetsNeed } from "../../checks/rules/rule-type.ts";
import type { Check } from "../../checks/check.ts";
import type { Identified } from "../../checks/derive/identify.ts";
import { canBeSwept } from "../../checks/derive/sweeps.ts";
import { limitsOf, toleratesNone } from "../../checks/evaluate/threshold.ts";
import { countsBadRows, isSla, quantityOf, ruleTypeOf } from "../../checks/rules/registry.ts";
import type { Contract } from "../../contract/model.ts";
import type { Problem } from "../../contract/problems.ts";
import { pathName } from "../../contract/property-path.ts";
import { notDeclared } from "../../contract/references.ts";
import type { Engine } from "../../warehouses/engine.ts";
import { engineOf } from "../../warehouses/registry.ts";
import { isNeverSent } from "./sql-problems.ts";

function warning({ line }: { readonly line: number }, message: string): Problem {
  return { level: "warning", line, message };
}

function unenforcedProblems(check: Check): Problem[] {
  const { rule, line } = check;
  if (rule.kind !== "unenforced") return [];
  return [
    rule.status === "error"
      ? { level: "error", line, message: rule.reason }
      : warning(check, `Not enforced: ${rule.reason}`),
  ];
}

/** Whether an SLA has no column, and the contract shows that nothing will stand in for one. */
function lacksColumn({ rule, object, property }: Check, { objects, servers, settings }: Contract): boolean {
  if (!isSla(rule) || property) return false;
  if (rule.kind === "retention") return true;
  const hasFilter = objects.some(({ name, filter }) => name === object && filter !== undefined);
  const knowsNoTime = (engine: Engine | undefined): boolean =>
    engine?.keepsLastChange === false && !(engine.findsLastWrite && settings.onChange && !hasFilter);
  return servers.length > 0 && servers.map((server) => engineOf(server)).every(knowsNoTime);
}

/** A physical type decides over the logical one, so only a column without one is known to be unsuitable. */
function isOnUnsuitableColumn({ rule, property }: Check): boolean {
  const [column, nested] = property ?? [];
  const required = isSla(rule) ? ruleTypeOf(rule).requiredType?.(rule) : undefined;
  if (!required || !column?.logicalType || column.physicalType || nested) return false;
  return !meetsNeed(column, required);
}

/** Whether the check can be measured, as far as the contract shows. */
export function isEnforced(check: Check, contract: Contract): boolean {
  return (
    check.rule.kind !== "unenforced" &&
    !isOnUnsuitableColumn(check) &&
    !lacksColumn(check, contract) &&
    !isNeverSent(check)
  );
}

function slaProblems(check: Check, contract: Contract): Problem[] {
  const { objects } = contract;
  const { rule, object, property, metric } = check;
  if (!isSla(rule)) return [];
  if (property) {
    return property[0].clauses
      ? []
      : [warning(property[0], `The SLA's column ${notDeclared(objects, `${object}.${pathName(property)}`)}`)];
  }
  const consequence =
    rule.kind === "retention"
      ? "so the age of its rows is unknown"
      : lacksColumn(check, contract)
        ? "and its warehouse keeps no time of a table's last change, which only onChange can find, for an object with no filter"
        : "so it goes by the table's last change where the warehouse or the daemon knows it, and a rebuild from stale sources would pass it";
  return [
    warning(
      check,
      `${lacksColumn(check, contract) ? "Not enforced: " : ""}The ${metric} of ${object} has no column, ${consequence}. Add "element: ${object}.COLUMN".`,
    ),
  ];
}

/** `mustBeLessThan: 0.05` on a count of rows is nearly always a percentage without its unit. */
function fractionProblems(check: Check): Problem[] {
  const { rule } = check;
  if (!("threshold" in rule) || quantityOf(rule) === "number" || rule.threshold.unit === "percent") return [];
  const fraction = limitsOf(rule.threshold).find((limit) => limit.includes("."));
  if (fraction === undefined) return [];
  const advice = countsBadRows(rule) ? ', or add "unit: percent" for a share from 0 to 100' : "";
  return [
    warning(check, `This rule counts rows, and ${fraction} is not a count. Write a whole number${advice}.`),
  ];
}

/** A count of bad rows that suits one window is soon passed by all windows together. */
function sweepProblems(check: Check, { objects }: Contract): Problem[] {
  const { rule } = check;
  const window = objects.find(({ name }) => name === check.object)?.window;
  if (window?.sweep === undefined || !canBeSwept(check, window) || !("threshold" in rule)) return [];
  if (rule.threshold.unit === "percent" || toleratesNone(rule.threshold)) return [];
  return [
    warning(
      check,
      'The sweep holds the whole table to the number of bad rows that this rule allows in one window. Use "unit: percent".',
    ),
  ];
}

/** Which clauses are malformed, unenforced or weaker than they look, and which ids could be swapped by an edit. */
export function checkProblems(contract: Contract, { checks, ties }: Identified): Problem[] {
  return [
    ...checks.flatMap((check) => [
      ...unenforcedProblems(check),
      ...slaProblems(check, contract),
      ...fractionProblems(check),
      ...sweepProblems(check, contract),
    ]),
    ...ties.flatMap(({ id, checks: tied }) =>
      tied.map((check) =>
        warning(
          check,
          `This rule and another both get the id "${id}", and only a number tells them apart. Give it an "id" of its own, so that it keeps its history.`,
        ),
      ),
    ),
  ];
}
