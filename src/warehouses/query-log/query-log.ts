import { escapeRegExp } from "../../lib/text/escape-regexp.ts";
import type { QueryResult } from "../adapter.ts";

/** A warehouse's own record of who ran what. No statement's text leaves it. */
export interface QueryLog {
  /** Leaves out contractd's own statements, and those that write the relation which they read. */
  read(request: QueryLogRequest): Promise<LoggedReads>;
}

/** A table or a view in the session's database, as the catalog spells it. */
export interface LoggedRelation {
  readonly schema: string;
  readonly name: string;
  readonly columns: readonly string[];
}

export interface QueryLogRequest {
  readonly relations: readonly LoggedRelation[];
  /** A log that keeps no times gives all that it has. */
  readonly since: Date;
  /** The session's `query`, within the warehouse's budget. */
  readonly query: (sql: string) => Promise<QueryResult>;
}

export interface LoggedRead {
  /** One of the request's own objects. */
  readonly relation: LoggedRelation;
  readonly name: string;
  readonly kind: "role" | "user";
  /** Undefined where the log doesn't show which. Empty for a bare count of rows. */
  readonly columns: readonly string[] | undefined;
  readonly at?: Date;
}

/** A reason why reads may be missing. */
export interface LogGap {
  /** Whole sentences, with what to do about it. */
  readonly message: string;
  /** Where it concerns only this one. */
  readonly relation?: LoggedRelation;
  /** Whether a grant would close it. */
  readonly needsGrant?: boolean;
}

export interface LoggedReads {
  /** What was read, how far back it goes, and what it never holds. Absent where it could not be read at all. */
  readonly source?: string;
  readonly reads: readonly LoggedRead[];
  readonly gaps: readonly LogGap[];
}

export function unreadableLog(message: string): LoggedReads {
  return { reads: [], gaps: [{ message }] };
}

/** Whether a text has the name as a whole word, in any case. For SQL that could not be parsed. */
export function mentions(sql: string, name: string): boolean {
  return new RegExp(`(?<![\\w$])${escapeRegExp(name)}(?![\\w$])`, "i").test(sql);
}
