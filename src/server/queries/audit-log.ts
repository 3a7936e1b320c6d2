import type { Knex } from "knex";
import { type AuditEntry, type AuditFilter, listAuditEntries } from "../../store/audit-log.ts";
import { type AccessRequest, type Actor, ForbiddenError, refusalOf } from "../access/authorize.ts";
import { peekPage } from "./paging.ts";

export const WHOLE_AUDIT_LOG: AccessRequest = { operation: "read_audit_log", contracts: "all" };

export interface AuditPage {
  readonly entries: readonly (Omit<AuditEntry, "at"> & { readonly at: string })[];
  readonly more: boolean;
}

/** Whoever can read a contract may read its entries. The whole log also has who signed in, and in which groups they are. */
export async function readAuditLog(
  db: Knex,
  filter: AuditFilter,
  reader: Actor,
  now: Date,
): Promise<AuditPage> {
  const refusal =
    filter.contract === undefined ? refusalOf(reader, WHOLE_AUDIT_LOG, now.getTime()) : undefined;
  if (refusal !== undefined) throw new ForbiddenError(refusal);
  const { items, more } = await peekPage(filter, (page) => listAuditEntries(db, { ...filter, ...page }));
  return { entries: items.map((entry) => ({ ...entry, at: entry.at.toISOString() })), more };
}
