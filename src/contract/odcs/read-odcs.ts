import type { Contract, Mapping } from "../model.ts";
import { readExtension } from "../extension/read-extension.ts";
import { settingsOf } from "../extension/settings.ts";
import type { Problems } from "../problems.ts";
import { allServiceFacts } from "../sla-values.ts";
import { warnOfIgnoredKeys } from "../unknown-keys.ts";
import { field, requiredText, lenientTextAt } from "../value.ts";
import { readRuleClauses } from "./clauses.ts";
import { hasVariables, readMinorVersion, readStatus, readVersion } from "./identity.ts";
import { ODCS_KEYS } from "./keys.ts";
import { readLabels } from "./labels.ts";
import { readObjects } from "./objects.ts";
import { readSupport, readTeam } from "./people.ts";
import { readServers, warnOfPlainReferences } from "./servers.ts";
import { readServiceLevels } from "./service-levels.ts";
import { refuseLargeSchema, refuseManySlas } from "./size.ts";

function descriptionOf(
  root: Mapping,
  problems: Problems,
): Pick<Contract, "description" | "usage" | "limitations"> {
  const parts = field(root, "description");
  if (parts?.kind !== "mapping") return { description: lenientTextAt(root, "description") };
  warnOfIgnoredKeys(parts, ODCS_KEYS.description, problems);
  return {
    description: lenientTextAt(parts, "purpose"),
    usage: lenientTextAt(parts, "usage"),
    limitations: lenientTextAt(parts, "limitations"),
  };
}

/** Continues after an invalid part to report every problem, so the result is valid only if `problems.isBroken` is false. */
export function readOdcs(root: Mapping, file: string, problems: Problems): Contract {
  refuseLargeSchema(root);
  const minor = readMinorVersion(root, problems);
  warnOfIgnoredKeys(root, ODCS_KEYS.contract, problems);
  const section = <T>(read: (root: Mapping, problems: Problems) => T[]): T[] =>
    problems.attempt(() => read(root, problems)) ?? [];
  const { version, major } = problems.attempt(() => readVersion(root)) ?? { version: "", major: 0 };
  const extension = readExtension(root, (schemas) => schemas.contract, problems);
  const classification = extension?.settings.classification?.trim().toLowerCase();
  const objects = section(() => readObjects(root, { classification, problems }, minor >= 2));
  const settings = settingsOf(extension, { major, objects, problems });
  if (!hasVariables(root)) warnOfPlainReferences(root, problems);
  const serviceLevels = section(readServiceLevels);
  refuseManySlas(serviceLevels, objects);
  const { endOfLife, ...objectives } = allServiceFacts(serviceLevels);
  return {
    id: problems.attempt(() => requiredText(root, "id", "The contract").trim()) ?? "",
    name: lenientTextAt(root, "name"),
    version,
    major,
    status: problems.attempt(() => readStatus(root, problems)) ?? "",
    ...descriptionOf(root, problems),
    file,
    servers: section(readServers),
    objects,
    team: section(readTeam),
    support: section(readSupport),
    labels: readLabels(root, problems),
    objectives,
    endOfLife,
    settings,
    serviceLevels,
    clauses: readRuleClauses(root, problems),
    dateAcceptsTimestamp: minor < 1,
    line: (field(root, "id") ?? root).line,
  };
}
