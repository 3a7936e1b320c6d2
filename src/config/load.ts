import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { isMapping } from "../lib/collections.ts";
import { UserError } from "../lib/errors.ts";
import { decodeUnicode } from "../lib/text/encoding.ts";
import { secretsIn } from "../lib/text/redact.ts";
import { channelSecrets, resolveChannels } from "./channels.ts";
import type { Config, HttpSettings } from "./config.ts";
import type { VariableOptions } from "./contract-variables.ts";
import { type ConfigDocument, readDocument } from "./document.ts";
import { DEFAULT_FILE, namedConfigFile, unreadableConfig } from "./file.ts";
import { configError } from "./problem.ts";
import { checkReferences } from "./references.ts";
import { SecretRotation, type Snapshot } from "./rotation.ts";
import { fileSchema, type FileSettings } from "./schema.ts";
import { SettingsParser } from "./validate.ts";
import type { Environment } from "./variables.ts";
import { readWarehouses } from "./warehouses.ts";
import { weeklyDigestOf } from "./weekly-digest.ts";

const STORE_KEYS = ["store", "stateDir"];

function httpOf({ token, tokens, publicUrl, ...address }: FileSettings["http"]): HttpSettings {
  return {
    ...address,
    tokens: token === undefined ? tokens : [{ name: "admin", token, scope: "admin" }, ...tokens],
    publicUrl: publicUrl?.replace(/\/+$/, ""),
  };
}

/** Whoever knows the heartbeat's URL can ping it, so that is a secret too. */
function secretsOf(settings: FileSettings): string[] {
  const heartbeat = settings.heartbeat?.url;
  return [...(heartbeat ? [heartbeat] : []), ...channelSecrets(settings), ...secretsIn(settings)];
}

/** Leaves out every section but the store's, so that their secrets need not be set. A misspelt key stays, and is reported. */
function withStoreOnly(document: ConfigDocument): ConfigDocument {
  const { values, unresolved } = document;
  if (!isMapping(values)) return document;
  const isKept = (key: string): boolean => STORE_KEYS.includes(key) || !Object.hasOwn(fileSchema.shape, key);
  return {
    ...document,
    values: Object.fromEntries(Object.entries(values).filter(([key]) => isKept(key))),
    unresolved: unresolved.filter(({ setting }) => STORE_KEYS.includes(setting)),
  };
}

/** `file` names the text in errors, and relative paths start from its folder. */
export function parseConfig(
  text: string,
  file: string,
  env: Environment,
  part: "all" | "store" = "all",
  variables: VariableOptions["variables"] = {},
): Config {
  const baseDir = dirname(resolve(file));
  return new SecretRotation((read) => {
    const whole = readDocument(text, file, { env, readFile: (path) => read(resolve(baseDir, path)) });
    return parseSnapshot(part === "store" ? withStoreOnly(whole) : whole, file, baseDir, variables);
  }).config;
}

function parseSnapshot(
  document: ConfigDocument,
  file: string,
  baseDir: string,
  variables: VariableOptions["variables"],
): Snapshot {
  const parser = new SettingsParser(document);
  const settings = parser.parse(fileSchema, document.values);
  const warehouses = readWarehouses(document.values, baseDir, parser);
  if (settings) checkReferences(settings, document.values, parser);
  if (!settings || parser.problems.length > 0) throw configError(file, parser.problems);

  const { heartbeat } = settings;
  const resolved = {
    ...settings,
    contracts: settings.contracts.map((source) => ({ ...source, path: resolve(baseDir, source.path) })),
    stateDir: resolve(baseDir, settings.stateDir),
    warehouses,
    variables: new Map(Object.entries({ ...settings.variables, ...variables })),
    ...resolveChannels(settings),
    heartbeat: heartbeat?.url === undefined ? undefined : { url: heartbeat.url },
    http: httpOf(settings.http),
    weeklyDigest: settings.weeklyDigest && weeklyDigestOf(settings.weeklyDigest),
  };
  return { settings: resolved, secrets: secretsOf(settings) };
}

async function readText(file: string): Promise<string> {
  const bytes = await readFile(file).catch((error: unknown) => {
    throw unreadableConfig(file, error);
  });
  return decodeUnicode(bytes, file);
}

/** Reads the file that is named, else the one in `CONTRACTD_CONFIG`, else `config/contractd.yaml`. `variables` win over its own. */
export async function loadConfig(
  named?: string,
  part: "all" | "store" = "all",
  variables?: VariableOptions["variables"],
): Promise<Config> {
  const file = namedConfigFile(named) ?? DEFAULT_FILE;
  const text = await readText(file);
  // A failed template leaves an empty file, and the defaults would then quietly start a new history.
  if (text.trim() === "")
    throw new UserError(`The configuration ${file} is empty. It needs at least a warehouse.`);
  return parseConfig(text, file, process.env, part, variables);
}
