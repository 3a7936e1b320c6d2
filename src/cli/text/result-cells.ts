import type { Style } from "../../lib/terminal.ts";
import { formatInstant, formatNumber } from "../../lib/text/format.ts";
import type { TableCell } from "./table.ts";

const STYLES: Readonly<Record<string, Style>> = { pass: "green", fail: "red", skipped: "dim" };

export function statusCell(status: string): TableCell {
  return { text: status, style: STYLES[status] ?? "yellow" };
}

export function resultCell({ status, severity }: { status: string; severity: string }): TableCell {
  return statusCell(status === "fail" && severity === "warning" ? "warning" : status);
}

export function timeOf(instant: string | null): string {
  return instant === null ? "never" : formatInstant(new Date(instant));
}

export function formatCounts(counts: Readonly<Record<string, number>>): string {
  const present = Object.entries(counts).filter(([, count]) => count > 0);
  return present.map(([status, count]) => `${formatNumber(count)} ${status}`).join(", ");
}
