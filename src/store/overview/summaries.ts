import type { Knex } from "knex";
import { OWNERS, WITH_NAMES } from "../catalog/contract-names.ts";
import { COUNTS, type Counts } from "../history/results.ts";
import { iso, selectRows } from "../sql.ts";

/** A contract on a server, as far as it is known without reading its text or its history. */
export interface StoredSummary {
  readonly contract: string;
  readonly major: number;
  readonly name: string | null;
  readonly version: string;
  readonly lifecycle: string;
  readonly server: string;
  readonly warehouse: string;
  readonly schedule: string;
  readonly owners: readonly string[];
  readonly team: string | null;
  readonly consumers: readonly string[];
  readonly counts: Counts;
  readonly checkedAt: string | null;
  readonly nextRunAt: string | null;
  /** Since when a run has been missing. */
  readonly overdueSince: string | null;
  readonly isBroken: boolean;
  readonly matches: boolean;
}

export interface SummaryFilter {
  readonly contracts?: string[];
  /** Words that must all be among a contract's names. It sets `matches`, and leaves no row out. */
  readonly words?: readonly string[];
  readonly now: Date;
}

const GRACE_PERIOD = "interval '5 minutes'";

const SUMMARIES = `
  SELECT contract_id AS contract, major, c.name, c.version, c.status AS lifecycle, t.server, t.warehouse,
    t.timetable ->> 'schedule' AS schedule, ${OWNERS} AS owners, l.team,
    ARRAY(SELECT jsonb_array_elements(c.consumers) ->> 'name') AS consumers,
    r.counts, ${iso("r.checked_at")} AS "checkedAt", ${iso("t.due_at")} AS "nextRunAt",
    CASE WHEN o.overdue_at < :now THEN ${iso("o.overdue_at")} END AS "overdueSince",
    coalesce(r.is_broken, false) AS "isBroken",
    NOT EXISTS (
      SELECT FROM unnest(CAST(:words AS text[])) word
      WHERE strpos(lower(concat_ws(' ', contract_id, c.name, c.description, c.owner, n.search_text, r.names)), lower(word)) = 0
    ) AS matches
  FROM monitored_contracts c ${WITH_NAMES} LEFT JOIN contract_labels l USING (contract_id, major)
    JOIN targets t USING (contract_id, major), LATERAL (
    SELECT ${COUNTS} AS counts, max(checked_at) AS checked_at,
      bool_or(status = 'fail' AND severity = 'error') AS is_broken,
      string_agg(concat_ws('.', object, property), ' ')
        FILTER (WHERE :isSearch AND n.search_text IS NULL AND metric = 'exists') AS names
    FROM check_state WHERE (contract_id, major, server) = (t.contract_id, t.major, t.server)
  ) r, LATERAL (
    SELECT least(t.overdue_at, t.due_at + ${GRACE_PERIOD}, CASE WHEN t.ledger IS NULL THEN c.published_at + ${GRACE_PERIOD} END)
      AS overdue_at
  ) o
  WHERE CAST(:contracts AS text[]) IS NULL OR contract_id = ANY (:contracts)
  ORDER BY lower(coalesce(c.name, contract_id)), contract_id, major DESC, t.server`;

/** By name, and then the newest major first. */
export function listSummaries(
  db: Knex,
  { contracts, words = [], now }: SummaryFilter,
): Promise<StoredSummary[]> {
  return selectRows(db, SUMMARIES, {
    contracts: contracts ?? null,
    words: [...words],
    isSearch: words.length > 0,
    now,
  });
}
