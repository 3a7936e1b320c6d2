import { didYouMean } from "../../lib/text/suggest.ts";
import type { Mapping } from "../model.ts";
import { ClauseError, type Problems } from "../problems.ts";
import { KNOWN_STATUSES } from "../status.ts";
import { asText, field, lenientTextAt, requiredText, wrongValue } from "../value.ts";

const NEWEST_MINOR = 2;

/** Variables came with ODCS 3.2. In an older contract `${` is plain text. */
export function hasVariables(root: Mapping): boolean {
  return !/^v?3(\.[01](\D.*)?)?$/i.test(lenientTextAt(root, "apiVersion") ?? "");
}

/** Which ODCS 3 the file is written in. */
export function readMinorVersion(root: Mapping, problems: Problems): number {
  const kind = field(root, "kind");
  if (kind && asText(kind, "kind").toLowerCase() !== "datacontract")
    throw wrongValue(kind, "kind", "DataContract");
  const api = field(root, "apiVersion");
  if (!api) {
    problems.warn(root, `The contract has no "apiVersion", and is read as v3.${NEWEST_MINOR}.0. Add one.`);
    return NEWEST_MINOR;
  }
  const match = /^v?3(?:\.(\d+).*)?$/i.exec(asText(api, "apiVersion").trim());
  if (!match)
    throw wrongValue(api, "apiVersion", `v3.0.0 to v3.${NEWEST_MINOR}.0`, " Convert the contract to ODCS 3.");
  const minor = Number(match[1] ?? 0);
  if (minor > NEWEST_MINOR) {
    problems.warn(
      api,
      `This ODCS is newer than v3.${NEWEST_MINOR}, so what it added is not checked. Upgrade contractd.`,
    );
  }
  return minor;
}

export function readVersion(root: Mapping): { version: string; major: number } {
  const version = requiredText(root, "version", "The contract").trim();
  const major = /^v?(\d{1,9})(?!\d)/i.exec(version)?.[1];
  if (major !== undefined) return { version, major: Number(major) };
  const message = `The version "${version}" doesn't start with a major version number. Write it as 1.0.0.`;
  throw new ClauseError(field(root, "version") ?? root, message);
}

export function readStatus(root: Mapping, problems: Problems): string {
  const value = field(root, "status");
  if (!value) {
    problems.warn(root, 'The contract has no "status", and is monitored. Add "status: active".');
    return "active";
  }
  const status = asText(value, "status").trim().toLowerCase();
  if (!KNOWN_STATUSES.includes(status)) {
    const advice = didYouMean(status, KNOWN_STATUSES) || ` Write one of ${KNOWN_STATUSES.join(", ")}.`;
    problems.warn(value, `The status "${status}" is unknown, so the contract is monitored.${advice}`);
  }
  return status;
}
