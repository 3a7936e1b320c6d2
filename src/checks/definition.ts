import type { Contract } from "../contract/model.ts";
import { shortDigest } from "../lib/hash.ts";
import type { Check } from "./check.ts";
import { objectsOf } from "./plan/plan.ts";
import { isSla, isWindowed, scopeOf } from "./rules/registry.ts";

/** Leaves out lines and a threshold's limits, and reduces a property to what says how its column is read. */
function essentials(key: string, value: unknown): unknown {
  if (key === "line" || key === "conditions") return undefined;
  const isProperty = typeof value === "object" && value !== null && "physicalName" in value;
  if (!isProperty) return value;
  const format = "timeFormat" in value && value.timeFormat ? [value.timeFormat] : [];
  return [value.physicalName, "defaultTimezone" in value && value.defaultTimezone, ...format];
}

/** A digest of what a check measures on a server, without its threshold and without its place in the file. */
export function definitionOf(check: Check, { objects, servers, settings }: Contract, server: string): string {
  const { rule, property, by = [], filter: own } = check;
  const tables = objectsOf(check).map((object) => {
    const { physicalName, physicalNames, filter } = objects.find(({ name }) => name === object) ?? {};
    return [physicalName, physicalNames, scopeOf(rule) === "query" ? null : filter];
  });
  const { database, schema, path } = servers.find(({ name }) => name === server) ?? {};
  const { window } = objects.find(({ name }) => name === check.object) ?? {};
  const isWindowLimited =
    window && (isWindowed(rule, property, window) || (rule.kind === "type" && property?.length !== 1));
  // Only the lag limits a sweep, and how often that runs changes no check.
  const limits = check.sweep ? window?.lag : { ...window, sweep: undefined };
  const time = [settings.timezone, isWindowLimited ? limits : null, isSla(rule) ? settings.calendar : null];
  return shortDigest(
    JSON.stringify(
      [rule, property, tables, [database, schema, path], time, ...by, ...(own ? [own] : [])],
      essentials,
    ),
  );
}
