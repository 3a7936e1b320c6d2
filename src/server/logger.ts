import { pino } from "pino";
import type { Config } from "../config/config.ts";
import { messageOf } from "../lib/errors.ts";
import type { Logger } from "../lib/logger.ts";
import { clearProgress } from "../lib/progress.ts";

export type LogLevel = keyof Logger;

/** JSON lines on stderr. Values are redacted one by one, because redacting the line could break its JSON. */
export function createLogger({ redact }: Pick<Config, "redact">, level: LogLevel = "info"): Logger {
  const formatters = { level: (label: string) => ({ level: label }) };
  const output = pino({ level, formatters, timestamp: pino.stdTimeFunctions.isoTime }, process.stderr);
  const clean = (_: string, value: unknown): unknown => {
    if (value instanceof Error) return redact(messageOf(value));
    return typeof value === "string" ? redact(value) : value;
  };
  const at =
    (name: LogLevel): Logger[LogLevel] =>
    (fields, message) => {
      if (!output.isLevelEnabled(name)) return;
      clearProgress();
      output[name](JSON.parse(JSON.stringify(fields, clean)) as object, redact(message));
    };
  return { debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error") };
}
