import type { Knex } from "knex";
import { maintenanceSilences } from "../../alerting/incidents/maintenance.ts";
import type { SloMetrics } from "../../alerting/slo/report.ts";
import { listColumnChanges, type RecordedColumnChange } from "../../store/history/columns.ts";
import { listViolations } from "../../store/incidents/list.ts";
import { readReport } from "../../store/slo/read-report.ts";
import { findWatch } from "../../store/watches/watches.ts";
import type { CheckSummary } from "./checks.ts";
import { type FoundContract, loadCurrentContract } from "./find-contract.ts";
import { type IncidentJson, incidentJson, type SilenceJson } from "./incident-json.ts";
import { type DiscoveredTable, readDiscoveredTables } from "./readers.ts";
import { readTargetSilences } from "./silences.ts";
import { type ContractSummary, targetOf } from "./summary.ts";
import { type ContractTerms, termsOf } from "./terms.ts";
import { loadTrackRecords, STRIP_DAYS, type TrackRecord } from "./track-record.ts";

export interface VersionState extends Pick<
  ContractSummary,
  "major" | "version" | "server" | "lifecycle" | "status"
> {
  readonly endOfLife: string | null;
}

export interface ContractDetail extends ContractSummary, TrackRecord {
  readonly terms: ContractTerms;
  /** Null where its loads are not watched. */
  readonly onChange: { readonly settleSeconds: number } | null;
  /** Its other SLO metrics over the last 30 days. The API has released this key. */
  readonly figures: Omit<SloMetrics, "compliance" | "cost"> | null;
  readonly versions: readonly VersionState[];
  /** The clauses that were skipped or could not be measured, and why. */
  readonly unenforced: readonly Pick<CheckSummary, "check" | "status" | "message">[];
  /** For each object, where its warehouse has `discoverReaders`. */
  readonly readers: readonly DiscoveredTable[];
  /** The unresolved first, and then the latest few. */
  readonly incidents: readonly IncidentJson[];
  readonly silences: readonly SilenceJson[];
  /** Set during a maintenance window. */
  readonly maintenanceUntil: string | null;
  /** The latest changes to the columns of its tables. */
  readonly schemaChanges: readonly RecordedColumnChange[];
}

const MAX_INCIDENTS = 20;
const MAX_SCHEMA_CHANGES = 50;

export async function readContract(
  db: Knex,
  found: FoundContract,
  states: readonly CheckSummary[],
  now: Date,
): Promise<ContractDetail> {
  const { summary, contract, checks } = found;
  const { contract: id, major, server } = summary;
  const [record = { problem: null, compliance: null, days: [] }] = await loadTrackRecords(db, [summary], now);
  const incidents = await listViolations(db, {
    contract: id,
    target: { major, server },
    all: true,
    limit: MAX_INCIDENTS,
    offset: 0,
  });
  const silences = await readTargetSilences(db, targetOf(summary), now);
  const windowEnds = maintenanceSilences(contract, now.getTime()).map(({ endsAt }) => endsAt);
  const watch = await findWatch(db, targetOf(summary));
  return {
    ...summary,
    ...record,
    terms: termsOf(contract, server, checks, now),
    onChange: watch ? { settleSeconds: watch.definition.settleSeconds } : null,
    figures: await readSloMetrics(db, summary, now),
    versions: await readVersions(db, found),
    schemaChanges: await listColumnChanges(db, targetOf(summary), MAX_SCHEMA_CHANGES),
    unenforced: states
      .filter(({ status }) => status === "skipped" || status === "error")
      .map(({ check, status, message }) => ({ check, status, message })),
    readers: await readDiscoveredTables(db, contract, server),
    incidents: incidents.map((incident) => incidentJson(incident, now)),
    silences,
    maintenanceUntil: windowEnds.length > 0 ? new Date(Math.max(...windowEnds)).toISOString() : null,
  };
}

async function readSloMetrics(
  db: Knex,
  { contract, server, version }: ContractSummary,
  now: Date,
): Promise<ContractDetail["figures"]> {
  const { contracts } = await readReport(db, { days: STRIP_DAYS, now: now.getTime() }, { contract, server });
  const report = contracts.find((each) => each.version === version);
  if (!report) return null;
  const {
    availability,
    plannedSeconds,
    deadlines,
    timeToDetect,
    timeToNotify,
    timeToAcknowledge,
    timeToRepair,
  } = report;
  return {
    availability,
    plannedSeconds,
    deadlines,
    timeToDetect,
    timeToNotify,
    timeToAcknowledge,
    timeToRepair,
  };
}

async function readVersions(db: Knex, { siblings, contract }: FoundContract): Promise<VersionState[]> {
  const versions: VersionState[] = [];
  for (const sibling of siblings) {
    const { major, version, server, lifecycle, status } = sibling;
    const its = major === contract.major ? contract : await loadCurrentContract(db, targetOf(sibling));
    versions.push({
      major,
      version,
      server,
      lifecycle,
      status,
      endOfLife: its?.endOfLife?.toISOString() ?? null,
    });
  }
  return versions;
}
