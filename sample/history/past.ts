import type { Knex } from "knex";
import type { Monitored } from "../../src/server/contract-sync/monitored.ts";
import type { IncidentEvent } from "../../src/alerting/incidents/change.ts";
import { decide } from "../../src/alerting/incidents/decide.ts";
import { type Incident, isFinished, isSameTopic } from "../../src/alerting/incidents/incident.ts";
import { NO_RECHECKS, type RecheckState } from "../../src/alerting/incidents/recheck-state.ts";
import { shortId } from "../../src/lib/ids.ts";
import { updateSlo, type SloUpdate, unrecordedDays } from "../../src/alerting/slo/state.ts";
import type { TargetKey } from "../../src/store/catalog/keys.ts";
import { bindingsOf, lockTarget, IS_TARGET } from "../../src/store/catalog/targets.ts";
import { recordRun, type RunRecord } from "../../src/store/history/record-run.ts";
import { insertEvents, insertIncident } from "../../src/store/incidents/incidents.ts";
import { lockState } from "../../src/store/incidents/state.ts";
import { saveSloUpdate } from "../../src/store/slo/record-slo.ts";
import { selectRows } from "../../src/store/sql.ts";
import { backdate } from "./backdate.ts";

const NO_CHANNELS = { operators: [] };
const NO_DEADLINES = { deadlinesDue: 0, deadlinesMet: 0, deadlinesLate: 0 };

/**
 * A contract's runs from before its monitoring began, with the SLO days and the incidents that follow from them.
 * The store's SLO state and incidents only move forward, so these are computed separately and added at the end.
 */
export class Past {
  readonly #monitored: Monitored;
  readonly #runs: { record: RunRecord; entry: SloUpdate }[] = [];
  readonly #incidents = new Map<string, Incident>();
  readonly #events: { id: string; events: readonly IncidentEvent[]; at: Date }[] = [];
  #recheckState: RecheckState = NO_RECHECKS;

  constructor(monitored: Monitored) {
    this.#monitored = monitored;
  }

  /** Runs must come oldest first. They send no alerts. */
  add(record: RunRecord): void {
    const { contract, checks, timetable } = this.#monitored;
    const { run, server, startedAt } = record;
    const seen = { contract, checks, run, now: startedAt.getTime() };
    const observation = { ...seen, schedule: timetable.schedule, finishedAt: record.finishedAt.getTime() };
    this.#runs.push({ record, entry: updateSlo(this.#runs.at(-1)?.entry.state, observation, Date.now()) });

    const incidents = [...this.#incidents.values()].filter((incident) => !isFinished(incident));
    const state = {
      incidents,
      recheckState: this.#recheckState,
      silences: [],
      settled: new Set<string>(),
    };
    const decision = decide({
      ...seen,
      ...state,
      server,
      channels: NO_CHANNELS,
      sendAlerts: false,
      newId: shortId,
    });
    this.#recheckState = decision.recheckState;
    for (const { incident, events } of decision.updates) {
      this.#incidents.set(incident.id, incident);
      this.#events.push({ id: incident.id, events, at: startedAt });
    }
  }

  async save(trx: Knex.Transaction, target: TargetKey, end: Date): Promise<void> {
    const state = (await lockTarget(trx, target))?.sloState;
    const last = this.#runs.at(-1)?.entry.state;
    if (!state || !last) return;
    const counted = await daysWithDeadlines(trx, target);
    const saveUpdate = ({ days, ...entry }: SloUpdate): Promise<void> => {
      const once = days.map((each) => (counted.includes(each.day) ? { ...each, ...NO_DEADLINES } : each));
      return saveSloUpdate(trx, target, { ...entry, days: once, state });
    };
    for (const { record, entry } of this.#runs) {
      await recordRun(trx, record);
      await saveUpdate(entry);
    }
    await saveUpdate({ state, days: unrecordedDays(last, end.getTime()) });
    await this.#saveIncidents(trx, target, end);
  }

  /** What is still broken at `end` has its incident in the store already. */
  async #saveIncidents(trx: Knex.Transaction, target: TargetKey, end: Date): Promise<void> {
    const { incidents: stored } = await lockState(trx, target, end);
    for (const incident of this.#incidents.values()) {
      const timeline = this.#events.filter(({ id }) => id === incident.id);
      if (incident.resolved) {
        await insertIncident(trx, incident);
        for (const { events, at } of timeline) await insertEvents(trx, incident.id, events, at);
        continue;
      }
      const live = stored.find((each) => !each.resolved && isSameTopic(each, incident));
      if (live) await backdate(trx, this.#monitored.contract, live, { incident, timeline });
    }
  }
}

/** The first live run may have counted a deadline that had already passed. */
async function daysWithDeadlines(db: Knex, target: TargetKey): Promise<string[]> {
  const sql = `SELECT day::text FROM slo_days WHERE ${IS_TARGET} AND deadlines_due > 0`;
  return (await selectRows<{ day: string }>(db, sql, bindingsOf(target))).map(({ day }) => day);
}
