import type { Audience, Fact, Recipient } from "../../channels/notification.ts";
import type { Severity } from "../../checks/check.ts";
import type { Symptom } from "../../checks/rules/symptom.ts";
import type { Interval } from "../../checks/result.ts";
import type { Instant } from "../../lib/time/units.ts";
import type { FailingSegments } from "./segments.ts";

/** One major version of a contract, on one server. */
export interface Target {
  readonly contractId: string;
  readonly major: number;
  readonly server: string;
}

/** A failed check, an SLA that is about to be breached, or a rule that could not be measured. */
export type IncidentKind = "violation" | "risk" | "error";

/** The deduplication key: a target has at most one unresolved incident on each topic. */
export interface Topic {
  readonly kind: IncidentKind;
  readonly object: string | null;
  readonly severity: Severity;
}

/**
 * Holds everything that its messages need, so that it can be acknowledged or closed without the contract.
 *
 * It is stored as JSON, so the keys and values in this file can't be renamed.
 */
export interface Incident extends Topic {
  readonly id: string;
  readonly target: Target;
  readonly contract: { readonly name: string; readonly version: string; readonly owners: readonly string[] };
  readonly openedAt: Instant;
  /** The checks that are failing. */
  readonly problems: readonly IncidentCheck[];
  /** The checks that are no longer part of it. */
  readonly endings: readonly CheckEnding[];
  /** The subscribers: those who were notified, and so must be notified of its resolution. */
  readonly listeners: readonly Subscriber[];
  /** One entry for each resolution sent. A consumer can get one while the incident is still open. */
  readonly relieved?: readonly Recipient[];
  /** Open incidents upstream, as hints. They mute nothing. Version 0.1.0 stored no severity. */
  readonly upstream: readonly (IncidentLink & { readonly severity?: Severity })[];
  /** The id of the root that explains all of it. */
  readonly causedBy?: string;
  /** When it ceased to have such a root, and so became its owner's to answer. */
  readonly releasedAt?: Instant;
  /** The roots whose `affected` lists any of its checks. Version 0.1.0 keeps this where it drops a check's `cause`. */
  readonly roots?: readonly IncidentLink[];
  /** On a root: the checks that it explains, or has explained. */
  readonly affected?: readonly AffectedCheck[];
  /** Its contract is in shadow mode, so it is not followed up, and explains nothing. */
  readonly shadow?: true;
  /** Its contract has no `escalation`, so it takes the steps of the contracts that it affects. */
  readonly borrowsSteps?: true;
  /** When the owner was last sent the whole incident. */
  readonly announcedAt?: Instant;
  /** The `after` of the latest escalation step that was taken. */
  readonly escalatedAfter?: number;
  readonly acknowledged?: {
    readonly at: Instant;
    readonly by: string;
    /** The latest note, which a later acknowledgement may have brought. */
    readonly note?: { readonly by: string; readonly text: string };
  };
  /** Set while all of its checks are silenced. */
  readonly silenced?: Silenced;
  readonly resolved?: { readonly at: Instant; readonly how: Resolution };
}

export interface IncidentLink {
  readonly contractId: string;
  readonly incidentId: string;
}

/** The root's check that explains a failure. */
export interface Cause extends IncidentLink {
  readonly check: string;
  /** Since when the root no longer explains it, with the failure's value and the table's newest row, which show a load. */
  readonly repaired?: { readonly at: Instant; readonly value: number | null; readonly newestRowAt?: string };
  /** Where it explains too few rows in a window: the window's end, and those rows. */
  readonly shortfall?: { readonly until: string; readonly rows: number | null };
}

/** A check of another incident, as its root's messages name it. */
export interface AffectedCheck extends Pick<Topic, "kind" | "severity">, Pick<Evidence, "title" | "text"> {
  readonly incidentId: string;
  readonly target: Target;
  readonly subject: string;
  readonly check: string;
  readonly consumers: readonly string[];
  readonly readers?: readonly string[];
  readonly since: Instant;
  readonly ended?: Pick<CheckEnding, "at" | "how" | "agedOut" | "reason">;
}

/** One check's part in an incident. */
export interface IncidentCheck {
  readonly check: string;
  readonly metric: string;
  readonly property?: string;
  readonly symptom?: Symptom;
  /** An anomaly or drift rule found it, so it can be marked as expected. */
  readonly isAnomaly?: true;
  /** Set while a root explains it. The root's alerts then stand in for its own. */
  readonly cause?: Cause;
  /** When a root first explained it. */
  readonly explainedAt?: Instant;
  readonly evidence: Evidence;
  /** The names of the consumers that it affects. */
  readonly consumers: readonly string[];
  /** The observed readers that it affects, where they are not those consumers. */
  readonly readers?: readonly string[];
  readonly since: Instant;
  /** The last run in which it failed. */
  readonly confirmedAt: Instant;
  /** The last run that tried to measure it. */
  readonly triedAt: Instant;
  /** Set until the failure is confirmed, by a run at this time or later. Nobody is notified of it before. */
  readonly waitingUntil?: Instant;
  /** The failed windows, where it left them before it was confirmed. The next pass ends it as aged out. */
  readonly agedOut?: Interval;
  /** On a sweep: the failure of its windowed check that it repeats, or carries on. */
  readonly windowed?: Pick<IncidentCheck, "check" | "since">;
  /** On a sweep: that failure's alerts cover it, so it sends none of its own. */
  readonly covered?: true;
  /** Why the check can no longer be evaluated. */
  readonly unmeasured?: string;
  /** When the owner was notified, and whether that notification was delivered or has failed permanently. */
  readonly owner?: { readonly toldAt: Instant; readonly settled: boolean };
  readonly segments?: FailingSegments;
  readonly streak: Streak;
  readonly silenced?: Silenced;
  /** In an early warning: a digest of the SLA and `warnBefore`. If it has changed, the warning may end with no new data. */
  readonly riskDefinition?: string;
  /** Set while a flapping check passes, but not yet for long enough. */
  readonly passing?: {
    readonly since: Instant;
    readonly agedOut?: Interval;
    readonly redefined?: true;
    readonly waived?: string;
  };
}

export interface Silenced {
  readonly until: Instant;
  readonly by: string;
  readonly reason: string;
}

export interface Evidence {
  readonly title: string;
  readonly text: string;
  readonly facts: readonly Fact[];
  readonly samples: readonly string[];
  readonly sql?: string;
  /** Kept for as long as the check is in the incident. */
  readonly diagnosis?: {
    readonly summary: string;
    readonly sql?: string;
    /** The evidence's `text` when it was made, which shows whether the failure has changed since. */
    readonly of: string;
  };
}

/** How often a check has started to fail in quick succession, and its longest passing period in between. */
export interface Streak {
  readonly breaks: number;
  readonly longestCalm: number;
  /** How long its failures that were too short to be confirmed have lasted, less a share of the time in between. */
  readonly waitedFor?: number;
}

export type Resolution =
  | "repaired"
  | "agedOut"
  /** The check still fails, within a waiver. */
  | "waived"
  /** Someone marked the anomaly as expected. */
  | "expected"
  /** The check was deleted from the contract, or changed so that it passes. */
  | "removed"
  /** The check still fails, on another topic. */
  | "reclassified"
  /** An SLA that was at risk is now a violation. */
  | "breached"
  /** The contract is no longer monitored. */
  | "closed";

export interface CheckEnding {
  readonly check: string;
  readonly title: string;
  readonly property?: string;
  /** Of its last failure, without the offending values. Version 0.1.0 kept none. */
  readonly evidence?: Evidence;
  readonly since: Instant;
  readonly at: Instant;
  readonly how: Resolution;
  readonly agedOut?: Interval;
  /** The summary of its diagnosis. */
  readonly diagnosis?: string;
  /** Why it was closed, or how it was removed, waived or marked. */
  readonly reason?: string;
  /** The failure ended before it was confirmed, so no message names it. */
  readonly unconfirmed?: true;
  /** A root explained the failure to its end. */
  readonly explained?: true;
}

export interface Subscriber {
  readonly audience: Audience;
  readonly recipient: Recipient;
  /** For a consumer's contact: the checks that it was notified of. */
  readonly checks?: readonly string[];
  /** On a root: the affected checks that it follows, as their owner or their consumer. */
  readonly downstream?: { readonly role: "owner" | "consumer"; readonly checks: readonly string[] };
  /** Set where it goes on in the thread of another incident. */
  readonly thread?: string;
  /** A digest of what its first message says, and since when. */
  readonly shown?: { readonly digest: string; readonly at: Instant };
}

export function isSameTarget(a: Target, b: Target): boolean {
  return a.contractId === b.contractId && a.major === b.major && a.server === b.server;
}

export function isSameTopic(a: Topic, b: Topic): boolean {
  return a.kind === b.kind && a.object === b.object && a.severity === b.severity;
}

/** Whether nothing is left wrong with the data. */
export function isGoodEnding(how: Resolution): boolean {
  return how === "repaired" || how === "expected";
}

export function isWaiting({ waitingUntil }: IncidentCheck): boolean {
  return waitingUntil !== undefined;
}

/** The failures that can be marked as expected. One that no alert has shown yet is left out, unless all are such. */
export function markableChecks({ problems }: Incident): IncidentCheck[] {
  const shown = problems.every(isWaiting) ? problems : problems.filter((problem) => !isWaiting(problem));
  return shown.filter(({ isAnomaly }) => isAnomaly);
}

/** Whether the check sends no alert for now, though it fails and may not be silenced. */
export function isHeld(problem: IncidentCheck): boolean {
  return isWaiting(problem) || problem.covered === true || problem.cause !== undefined;
}

/** Whether the check failed in the run at `now` and is neither silenced nor held. Nobody is alerted on older evidence. */
export function mayAlert(problem: IncidentCheck, now: Instant): boolean {
  return problem.confirmedAt === now && !problem.passing && !problem.silenced && !isHeld(problem);
}

export function errorsFirst(a: Pick<Topic, "severity">, b: Pick<Topic, "severity">): number {
  return Number(b.severity === "error") - Number(a.severity === "error");
}

/** Only these incidents are escalated or sent to consumers. */
export function isSerious(topic: Topic): boolean {
  return topic.kind === "violation" && topic.severity === "error";
}

/** Resolved, with no subscriber left to notify. */
export function isFinished(incident: Incident): boolean {
  return incident.resolved !== undefined && incident.listeners.length === 0;
}
