import { basename, dirname } from "node:path";
import { didYouMean } from "../../lib/text/suggest.ts";
import { EXTENSION_NAME, extensionValueOf, readExtension } from "../extension/read-extension.ts";
import type { Mapping, Value } from "../model.ts";
import { readSupport, readTeam } from "../odcs/people.ts";
import { readServers } from "../odcs/servers.ts";
import { ClauseError, type Problem, Problems } from "../problems.ts";
import type { FileText } from "../read-text.ts";
import { warnIfBlank } from "../unknown-keys.ts";
import {
  asBoolean,
  asMapping,
  asText,
  field,
  lenientTextAt,
  listAt,
  mappingValue,
  optional,
  pick,
  relocated,
  textAt,
} from "../value.ts";
import { type ContractVariables, NO_VARIABLES, resolveVariables } from "../variables.ts";
import { readOptionalYaml } from "../yaml/read-yaml.ts";
import { INHERITED_KEYS, withExtension } from "./merge.ts";

/** One `_defaults.yaml`. */
export interface DefaultsFile {
  readonly file: string;
  /** By `INHERITED_KEYS`, and the settings under `contractd`. Undefined where the file is broken. */
  readonly values: Mapping | undefined;
  /** Whether the files above it don't apply. */
  readonly isRoot: boolean;
  /** Whether it has no text at all, which is also what a failed write leaves. */
  readonly isBlank: boolean;
  /** Each names this file. */
  readonly problems: readonly Problem[];
}

export const BLANK_DEFAULTS = "The file is empty. Write defaults or a comment in it, or delete it.";

const KEYS = [...INHERITED_KEYS, EXTENSION_NAME, "customProperties", "root"];

/** A contract only warns of an unknown key. Here a misspelt `support` would leave a whole folder without alerts. */
function refuseUnknownKeys(root: Mapping, problems: Problems): void {
  for (const [key, value] of Object.entries(root.fields)) {
    if (KEYS.includes(key)) warnIfBlank(key, value, problems);
    else if (!key.startsWith("x-") && key !== "$schema") {
      const advice = didYouMean(key, KEYS) || ` The keys here are: ${KEYS.join(", ")}.`;
      problems.refuse(value, `"${key}" can't be given as a default.${advice}`);
    }
  }
}

/** The settings may stand as they do in a contract, or under a plain key, since no other tool reads this file. */
function readSettings(root: Mapping, problems: Problems): Value | undefined {
  for (const entry of listAt(root, "customProperties")) {
    if (lenientTextAt(asMapping(entry, "A custom property"), "property") !== EXTENSION_NAME)
      problems.warn(entry, `Only the "${EXTENSION_NAME}" property is inherited, so this one is ignored.`);
  }
  const plain = field(root, EXTENSION_NAME);
  if (plain && extensionValueOf(root))
    throw new ClauseError(plain, `"${EXTENSION_NAME}" is also in customProperties. Merge the two.`);
  const holder = plain ? withExtension(root, plain) : root;
  readExtension(holder, (schemas) => schemas.contract, problems);
  return extensionValueOf(holder);
}

function readValues(root: Mapping, problems: Problems): Mapping {
  refuseUnknownKeys(root, problems);
  for (const read of [readTeam, readSupport, readServers]) problems.attempt(() => read(root, problems));
  problems.attempt(() => textAt(root, "domain"));
  problems.attempt(() => listAt(root, "tags").map((tag) => asText(tag, "A tag")));
  const team = field(root, "team");
  const values = {
    ...pick(root, INHERITED_KEYS),
    // As a list it could not be merged with a nearer team that has only a name.
    team: team?.kind === "list" ? mappingValue({ members: team }, team.line) : team,
    [EXTENSION_NAME]: problems.attempt(() => readSettings(root, problems)),
  };
  return mappingValue(values, root.line);
}

/** Checks the file by itself, so that a mistake is found even where every contract overrides it. */
export function parseDefaults(
  text: FileText,
  file: string,
  variables: ContractVariables = NO_VARIABLES,
): DefaultsFile {
  const problems = new Problems();
  const isBlank = typeof text === "string" && text.trim() === "";
  if (isBlank) problems.warn({ line: 1 }, BLANK_DEFAULTS);
  const read = problems.attempt(() => {
    if (typeof text !== "string") throw text;
    const written = readOptionalYaml(text);
    // A value names its file wherever it is merged, so that a problem with it does too.
    const located = written && relocated(written, () => ({ file }));
    const root = located ? asMapping(located, "A file of defaults") : mappingValue({}, 1);
    return {
      values: readValues(resolveVariables(root, variables, problems), problems),
      isRoot: optional(root, "root", asBoolean),
    };
  });
  return {
    file,
    values: problems.isBroken ? undefined : read?.values,
    isRoot: read?.isRoot ?? false,
    isBlank,
    problems: problems.all.map((problem) => ({ ...problem, file })),
  };
}

/** Of the files in a contract's folder and above, the nearest last, those that apply to it. */
export function applicable(found: readonly DefaultsFile[]): DefaultsFile[] {
  const files = found.map((each, index): DefaultsFile => {
    const { file } = each;
    const other = found[index - 1]?.file;
    if (other === undefined || dirname(other) !== dirname(file)) return each;
    const message = `This folder also has ${basename(other)}. Merge the two.`;
    return { ...each, values: undefined, problems: [{ level: "error", file, line: 1, message }] };
  });
  return files.slice(
    Math.max(
      0,
      files.findLastIndex(({ isRoot }) => isRoot),
    ),
  );
}
