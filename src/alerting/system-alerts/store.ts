import { type Instant, MINUTE, SECOND } from "../../lib/time/units.ts";
import type { SystemAlert } from "./system-alert.ts";

/** A restart or a failover of the store takes less than this, and alerts nobody. */
const STORE_ALERT_DELAY: number = MINUTE;
/** A store that fails again within this time is still in the same outage. */
const STORE_RECOVERY_PERIOD: number = 30 * SECOND;

/** A period in which one replica could not write the store. It is kept in memory. */
export interface StoreOutage {
  readonly since: Instant;
  readonly lastFailedAt: Instant;
  /** Since when writes have succeeded again. */
  readonly calmSince?: Instant;
}

export function afterProbe(
  outage: StoreOutage | undefined,
  hasFailed: boolean,
  now: Instant,
): StoreOutage | undefined {
  if (hasFailed) return { since: outage?.since ?? now, lastFailedAt: now };
  return outage && { ...outage, calmSince: outage.calmSince ?? now };
}

/** `stagger` adds to the delay, so that replicas don't all act at one moment. */
export function needsAlert({ since, lastFailedAt }: StoreOutage, stagger: number): boolean {
  return lastFailedAt - since >= STORE_ALERT_DELAY + stagger;
}

export function isOver({ calmSince }: StoreOutage, stagger: number, now: Instant): boolean {
  return calmSince !== undefined && now - calmSince >= STORE_RECOVERY_PERIOD + stagger;
}

export function storeAlert(failure: string): SystemAlert {
  return {
    key: "store",
    title: "contractd can't write to its store",
    text: `${failure}\nUntil then no result is recorded, and no owner is alerted.`,
  };
}
