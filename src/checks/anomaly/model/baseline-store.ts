import type { Check } from "../../check.ts";
import type { Contract } from "../../../contract/model.ts";
import { nextSlot } from "../../../lib/time/slots.ts";
import type { Baseline } from "./baseline.ts";
import type { Mark } from "./marks.ts";
import { HOUR } from "../../../lib/time/units.ts";

/** The baselines of earlier runs. A run has none where nothing is stored, as under `check`. */
export interface BaselineStore {
  /** By check id. */
  readonly baselines: ReadonlyMap<string, Baseline>;
  /** By check id, the anomalies that were marked as expected. */
  readonly marks?: ReadonlyMap<string, readonly Mark[]>;
  /** The milliseconds past the hour at which a check's schedule runs it. */
  pastTheHour(check: Check): number;
}

/** Any day will do, so long as every run uses the same one. */
const BEFORE_REFERENCE_DAY = new Date(Date.UTC(2030, 0, 1) - 1);

export function baselineStoreOf(
  baselines: BaselineStore["baselines"],
  { settings }: Contract,
  fallback: string,
): BaselineStore {
  const { schedule = fallback, timezone } = settings;
  return {
    baselines,
    pastTheHour: (check) =>
      (nextSlot({ cron: check.schedule ?? schedule, timezone }, BEFORE_REFERENCE_DAY)?.getTime() ?? 0) % HOUR,
  };
}
