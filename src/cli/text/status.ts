import type { ConsumerGate } from "../../server/queries/consumer-gate.ts";
import type { UsedContract } from "../../server/queries/evaluate-use.ts";
import type { ContractStatus } from "../../store/history/status.ts";
import { formatCounts, resultCell, statusCell, timeOf } from "./result-cells.ts";
import { formatTable } from "./table.ts";

/** A line for each contract, then one for each check that does not pass. */
export function statusText(
  contracts: readonly (ContractStatus | UsedContract)[],
  storeFailure?: string,
): string {
  if (storeFailure !== undefined)
    return `Results are not being recorded. ${storeFailure}\n\n${statusText(contracts)}`;
  if (contracts.length === 0)
    return "Nothing is monitored. contractd run starts monitoring the contract files.";
  const overview = formatTable(
    ["STATUS", "CONTRACT", "VERSION", "SERVER", "CHECKS", "CHECKED", "OWNER"],
    contracts.map(({ status, contract, version, server, counts, checkedAt, owner }) => [
      statusCell(status),
      contract,
      version,
      server,
      formatCounts(counts),
      timeOf(checkedAt),
      owner ?? "",
    ]),
  );
  const problems = contracts.flatMap(({ contract, server, results }) =>
    results.map((result) => [resultCell(result), contract, server, result.check, result.message]),
  );
  if (problems.length === 0) return overview;
  return `${overview}\n\n${formatTable(["STATUS", "CONTRACT", "SERVER", "CHECK", "MESSAGE"], problems)}`;
}

const MAX_AGED_OUT = 20;

/** A consumer's own contracts, then what is wrong upstream, then what has aged out. */
export function consumerStatusText(
  { contracts, storeFailure, upstream, agedOut }: ConsumerGate,
  countsUpstream: boolean,
): string {
  const sections = [statusText(contracts, storeFailure)];
  if (upstream.length > 0)
    sections.push(
      `Upstream${countsUpstream ? "" : ", which counts only with --upstream"}:\n${statusText(upstream)}`,
    );
  if (agedOut.length > 0) {
    const rows = agedOut
      .slice(0, MAX_AGED_OUT)
      .map(({ contract, server, check, window, incident }) => [
        contract,
        server,
        check,
        window ? `${timeOf(window.from)} to ${timeOf(window.to)}` : "",
        incident,
      ]);
    const table = formatTable(["CONTRACT", "SERVER", "CHECK", "ROWS OF", "INCIDENT"], rows);
    const rest = agedOut.length - rows.length;
    sections.push(
      `Aged out, not repaired:\n${table}${rest > 0 ? `\nAnd ${rest} more, which --format json lists.` : ""}`,
    );
  }
  return sections.join("\n\n");
}
