import { until } from "./until.ts";

/** On a busy machine a scrape may give up on the store, and then lacks most metrics. */
export function readMetrics(scrape: () => Promise<Response>): Promise<string> {
  return until(async () => {
    const text = await (await scrape()).text();
    return !text.includes("contractd_store_up 0") && text;
  });
}
