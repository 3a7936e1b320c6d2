import { z } from "zod";
import { limitsBytes } from "../checks/budget/limits.ts";
import { isMapping } from "../lib/collections.ts";
import { shortDigest } from "../lib/hash.ts";
import { WAREHOUSE_DESCRIPTORS } from "../warehouses/registry.ts";
import type { ConfiguredWarehouse } from "./config.ts";
import { commonWarehouseSchema } from "./schema.ts";
import type { SettingsParser } from "./validate.ts";

const COMMON_KEYS = Object.keys(commonWarehouseSchema.shape);

function readWarehouse(
  name: string,
  value: unknown,
  baseDir: string,
  parser: SettingsParser,
): ConfiguredWarehouse | undefined {
  const path = ["warehouses", name];
  const common = parser.parse(commonWarehouseSchema, value, path);
  if (!isMapping(value)) return undefined;
  const descriptor = WAREHOUSE_DESCRIPTORS.find((each) => each.name === value.type);
  const own = Object.fromEntries(Object.entries(value).filter(([key]) => !COMMON_KEYS.includes(key)));
  const settings = descriptor && parser.parse(descriptor.settings(z), own, path, COMMON_KEYS);
  if (!common || !settings) return undefined;
  if (descriptor.noByteBudget !== undefined && limitsBytes(common.budget ?? {}))
    parser.report([...path, "budget"], `can't limit bytes, ${descriptor.noByteBudget}. Use timePerDay`);
  const { concurrency } = common;
  return {
    ...common,
    revision: shortDigest(own),
    load: (redact, timeout = common.timeout) =>
      descriptor.load({ ...settings, name, timeout, concurrency, baseDir }, redact),
  };
}

/** The valid warehouses. Problems with the others are reported to the parser. */
export function readWarehouses(
  values: unknown,
  baseDir: string,
  parser: SettingsParser,
): Map<string, ConfiguredWarehouse> {
  const given = isMapping(values) && isMapping(values.warehouses) ? values.warehouses : {};
  return new Map(
    Object.entries(given).flatMap(([name, value]) => {
      const warehouse = readWarehouse(name, value, baseDir, parser);
      return warehouse ? [[name, warehouse]] : [];
    }),
  );
}
