import { z } from "zod";
import { WarehouseError } from "../errors.ts";
import type { Api } from "./api.ts";
import { RequestError } from "./failures.ts";

export interface ComputeState {
  readonly isRunning: boolean;
  /** Whether it stops when it is idle, so that each query adds to the time that is billed. */
  readonly stopsWhenIdle: boolean;
}

const warehouseInfo = z.object({ state: z.string(), auto_stop_mins: z.number().optional() });

/** The state of the SQL warehouse. Asking neither starts it nor keeps it running. */
export async function readComputeState(
  api: Api,
  warehouseId: string,
  signal: AbortSignal | undefined,
): Promise<ComputeState> {
  const request = { path: ["2.0", "sql", "warehouses", warehouseId] };
  const info = await api.call(request, warehouseInfo, signal).catch((error: unknown) => {
    if (!(error instanceof RequestError) || error.kind === "credentials") throw error;
    throw unusable(warehouseId, error.message);
  });
  if (info.state.startsWith("DELET")) throw unusable(warehouseId, "It was deleted.");
  return { isRunning: info.state === "RUNNING", stopsWhenIdle: info.auto_stop_mins !== 0 };
}

/** No query of any contract can run, so this is for the operators, as refused credentials are. */
function unusable(warehouseId: string, reason: string): WarehouseError {
  const advice = "Check warehouseId, and that the user has CAN USE on it.";
  return new WarehouseError(
    "credentials",
    `The SQL warehouse ${warehouseId} can't be used. ${advice} ${reason}`,
  );
}
