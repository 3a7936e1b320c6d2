import type { Budget, Spending } from "../../../checks/run/run.ts";
import { formatBytes } from "../../../lib/text/byte-size.ts";
import { formatDuration } from "../../../lib/text/format.ts";
import { SECONDS_PER_MINUTE } from "../../../lib/time/units.ts";
import { WarehouseError } from "../../../warehouses/errors.ts";

const DEFAULT_SECONDS = 30 * SECONDS_PER_MINUTE;

/** What all the queries of one profile may use. The query that crosses the time may finish. */
export class ProfileBudget {
  readonly #limit: Spending;
  #bytes = 0;
  #seconds = 0;

  constructor({ bytes = Infinity, seconds = DEFAULT_SECONDS }: Partial<Spending> = {}) {
    this.#limit = { bytes, seconds };
  }

  /** Whether there is a limit of bytes that nothing was counted against, as on a warehouse with no estimates. */
  get hasUnusedByteLimit(): boolean {
    return this.#limit.bytes < Infinity && this.#bytes === 0 && this.#seconds > 0;
  }

  /** This budget together with the warehouse's own. */
  within(own: Budget | undefined): Budget {
    return {
      limitsBytes: this.#limit.bytes < Infinity || own?.limitsBytes === true,
      bytesPerQuery: own?.bytesPerQuery,
      reserve: async (bytes) => {
        const refusal = this.#refusal(bytes) ?? (await own?.reserve(bytes));
        if (!refusal) this.#bytes += bytes;
        return refusal;
      },
      charge: async (spending) => {
        this.#bytes += spending.bytes;
        this.#seconds += spending.seconds;
        await own?.charge(spending);
      },
    };
  }

  #refusal(bytes: number): WarehouseError | undefined {
    const refuse = (reason: string): WarehouseError =>
      new WarehouseError("budget", `${reason}. Raise --budget, or import fewer tables at a time.`);
    if (this.#seconds >= this.#limit.seconds)
      return refuse(`The profile has used its budget of ${formatDuration(this.#limit.seconds)}`);
    if (this.#bytes + bytes <= this.#limit.bytes) return undefined;
    return refuse(
      `${formatBytes(bytes)} more would exceed the profile's budget of ${formatBytes(this.#limit.bytes)}`,
    );
  }
}
