import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { ContractOutline } from "../../checks/outline.ts";
import { parseStored, loadContractText } from "../../store/catalog/contracts.ts";
import { checkIn, leave } from "../../store/catalog/replicas.ts";
import type { StoredTarget } from "../../store/catalog/targets.ts";
import { backgroundTask } from "../background-task.ts";
import type { DaemonContext, Stoppable } from "../context.ts";
import type { MonitoredEntry } from "./file-entry.ts";
import { fileReader, type Files } from "./file-reader.ts";
import { FileChanges, GRACE_PERIOD_MS, PendingAlerts } from "./grace-period.ts";
import { toMonitored, type Monitored } from "./monitored.ts";
import { reconcile, type Reconciled } from "./reconcile.ts";

const CHECK_IN_MS = 3000;

/** Keeps the store's contracts in sync with this replica's files. */
export class ContractSync implements Stoppable {
  readonly #context: DaemonContext;
  readonly #replicaId = randomUUID();
  readonly #read: (signal?: AbortSignal) => Promise<Files>;
  readonly #lease: Stoppable;
  readonly #changes: FileChanges;
  readonly #pendingAlerts: PendingAlerts;
  /** When a deferred change or alert is due, by `performance.now()`. The context's clock stands still under `--at`. */
  #dueAt = Infinity;
  #reloading: Stoppable | undefined;
  #files: Files | undefined;
  #byDigest = new Map<string, MonitoredEntry>();
  #parsed: Files["parsed"] = new Map();
  #latest: Reconciled | undefined;
  #membership = "";
  #reconciledMembership = "";
  /** How many check-ins in a row have succeeded. */
  #checkInStreak = Infinity;

  constructor(context: DaemonContext, graceMs: number = GRACE_PERIOD_MS) {
    this.#changes = new FileChanges(graceMs);
    this.#pendingAlerts = new PendingAlerts(graceMs);
    this.#context = context;
    this.#read = fileReader(context);
    const options = { name: "Checking in with the store", logger: context.logger, pause: () => CHECK_IN_MS };
    this.#lease = backgroundTask(options, () => this.#checkIn());
  }

  /** Reads the files and updates the store. A deferred change is left to `watch`. */
  async load(signal?: AbortSignal): Promise<Reconciled> {
    return this.#apply(await this.#read(signal));
  }

  /** For a process that never reloads: it waits out the grace period of a deferred change. */
  async loadOnce(): Promise<Reconciled> {
    const first = await this.load();
    if (first.deferredFor === undefined) return first;
    // A timer may fire a moment early.
    await sleep(first.deferredFor + 10);
    return this.load();
  }

  /** Reloads whenever the files or the replicas change. It polls less often the more files there are. */
  watch(onChange: () => void): void {
    const pause = (): number => 1000 + 2 * (this.#files?.entries.length ?? 0);
    this.#reloading = backgroundTask(
      { name: "Reloading contracts", logger: this.#context.logger, pause },
      async (stop) => {
        const files = await this.#read(stop);
        const isCurrent = files === this.#files && this.#membership === this.#reconciledMembership;
        if (isCurrent && performance.now() < this.#dueAt) return undefined;
        // After an outage of the store every replica looks dead, until each has had time to check in.
        if (this.#checkInStreak < 3) return "idle";
        await this.#apply(files);
        onChange();
        return undefined;
      },
    );
  }

  /** The current version. If no local file has it, it is another replica's, or a broken file's last good one. */
  async loadContract(target: StoredTarget): Promise<Monitored | undefined> {
    const { db, config } = this.#context;
    const local = this.#byDigest.get(target.digest);
    const parsed = local && this.#parsed.get(local);
    if (parsed) return parsed;
    const stored = local ?? (await loadContractText(db, target));
    if (!stored) return undefined;
    const source = config.contracts.find(({ path }) => path === stored.source);
    return toMonitored(parseStored(stored), stored.text, config, source);
  }

  findOutline(text: string): ContractOutline | undefined {
    return this.#files?.outlines.get(text);
  }

  async stop(): Promise<void> {
    await Promise.all([this.#reloading?.stop(), this.#lease.stop()]);
    await leave(this.#context.db, this.#replicaId);
  }

  async #apply(files: Files): Promise<Reconciled> {
    const [membership, filesChanged] = [this.#membership, files !== this.#files];
    const loaded = files.entries.filter((entry) => entry.kind === "monitored");
    this.#byDigest = new Map(loaded.map((entry) => [entry.digest, entry]));
    this.#parsed = files.parsed;
    const now = performance.now();
    this.#changes.note(files, now);
    const graceLeft = (name: string): number => this.#changes.graceLeft(name, now);
    const outcome = await reconcile(this.#context, {
      replicaId: this.#replicaId,
      files,
      filesChanged,
      graceLeft,
      dueAlerts: (alerts, notifiedKeys) => {
        this.#pendingAlerts.note(alerts, now);
        // One that another replica has sent must stay open, even if that replica leaves.
        return alerts.filter(({ key }) => this.#pendingAlerts.isDue(key, now) || notifiedKeys.includes(key));
      },
    });
    this.#dueAt = Math.min(now + (outcome.deferredFor ?? Infinity), this.#pendingAlerts.nextDueAt(now));
    this.#report(outcome, files);
    [this.#files, this.#reconciledMembership, this.#latest] = [files, membership, outcome];
    return outcome;
  }

  async #checkIn(): Promise<void> {
    try {
      this.#membership = await checkIn(this.#context.db, this.#replicaId);
      this.#checkInStreak += 1;
    } catch (error) {
      this.#checkInStreak = 0;
      throw error;
    }
  }

  #report({ systemAlerts, deferredFor, ...counts }: Reconciled, { entries, sources }: Files): void {
    const { logger } = this.#context;
    const known = new Set(this.#latest?.systemAlerts.map(({ text }) => text));
    for (const { title, text } of systemAlerts) if (!known.has(text)) logger.error({ problem: text }, title);
    if (deferredFor !== undefined && this.#latest?.deferredFor === undefined)
      logger.info(
        {},
        "A contract file has shrunk or vanished. The change applies in a few seconds, if it lasts",
      );
    if (this.#latest && counts.published + counts.removed === 0) return;
    logger.info(counts, "Loaded the contracts");
    for (const [path, problem] of sources) {
      if (!entries.some(({ source }) => source === path))
        logger.warn({ path, problem }, "Found no contract here");
    }
  }
}
