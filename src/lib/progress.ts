import { oneLine } from "./terminal.ts";
import { formatDuration, formatNumber, truncate } from "./text/format.ts";
import { SECOND } from "./time/units.ts";

/** Reports how much of the work is done. */
export type Progress = (done: number, total: number) => void;

type Terminal = Pick<NodeJS.WriteStream, "isTTY" | "columns" | "write">;

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 100;
/** Work that ends sooner shows nothing, so that quick commands don't flicker. */
const QUIET_FRAMES = 5;
const CLEAR_LINE = "\r\u001b[K";

/** The terminal that shows a line of progress right now. */
let showing: Terminal | undefined;

/** Call this before printing during `withProgress`. The line comes back under what was printed. */
export function clearProgress(): void {
  showing?.write(CLEAR_LINE);
  showing = undefined;
}

/** Shows one line on a terminal while `work` lasts, and clears it afterwards. */
export async function withProgress<T>(
  label: string,
  work: (progress: Progress) => Promise<T>,
  terminal: Terminal = process.stderr,
): Promise<T> {
  if (!terminal.isTTY || process.env.TERM === "dumb") return work(() => {});
  const started = Date.now();
  let frame = 0;
  let count = "";
  const timer = setInterval(() => {
    if (++frame < QUIET_FRAMES) return;
    const elapsed = formatDuration((Date.now() - started) / SECOND);
    const line = `${SPINNER[frame % SPINNER.length]} ${oneLine(label)}${count} (${elapsed})`;
    // A line that wraps can't be cleared.
    terminal.write(CLEAR_LINE + truncate(line, (terminal.columns || 80) - 1));
    showing = terminal;
  }, FRAME_MS);
  try {
    return await work((done, total) => {
      count = total > 1 ? `: ${formatNumber(done)} of ${formatNumber(total)} done` : "";
    });
  } finally {
    clearInterval(timer);
    clearProgress();
  }
}
