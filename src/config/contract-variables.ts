import { existsSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { ContractVariables } from "../contract/variables.ts";
import { decodeUnicode } from "../lib/text/encoding.ts";
import { type ConfigDocument, readDocument } from "./document.ts";
import { DEFAULT_FILE, namedConfigFile, unreadableConfig } from "./file.ts";
import { configError } from "./problem.ts";
import { readSecretFileSync } from "./secret-files.ts";

/** Where the `${NAME}` references of contracts get their values. */
export interface VariableOptions {
  /** The configuration file. By default `CONTRACTD_CONFIG`, else `config/contractd.yaml`. */
  readonly config?: string;
  /** They win over the configuration's `variables`. */
  readonly variables?: Readonly<Record<string, string>>;
}

function readBytes(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw unreadableConfig(file, error);
  }
}

function valueIn(document: ConfigDocument, file: string, name: string): string | undefined {
  const problems = document.unresolved.filter(({ setting }) => setting === `variables.${name}`);
  if (problems.length > 0) throw configError(file, problems);
  const value = (document.values as { variables?: Record<string, unknown> }).variables?.[name];
  if (typeof value === "number" || typeof value === "boolean")
    return document.spellingOf(["variables", name]);
  return typeof value === "string" ? value : undefined;
}

/**
 * For commands that can work without a configuration. It is read only when a contract has a reference, and only
 * for that variable, so a producer's build needs none of its secrets.
 */
export function variableReader({ config, variables = {} }: VariableOptions): ContractVariables {
  const named = namedConfigFile(config);
  const file = named ?? DEFAULT_FILE;
  let document: ConfigDocument | undefined;
  return {
    get(name) {
      if (Object.hasOwn(variables, name)) return variables[name];
      if (!document && named === undefined && !existsSync(file)) return undefined;
      document ??= readDocument(decodeUnicode(readBytes(file), file), file, {
        env: process.env,
        readFile: (path) => readSecretFileSync(resolve(dirname(file), path)),
      });
      return valueIn(document, file, name);
    },
  };
}
