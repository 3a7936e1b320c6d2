import { registerAck } from "./commands/ack.ts";
import { registerCheck } from "./commands/check.ts";
import { registerDiff } from "./commands/diff.ts";
import { registerDoctor } from "./commands/doctor.ts";
import { registerExpect } from "./commands/expect.ts";
import { registerExplain } from "./commands/explain.ts";
import { registerExport } from "./commands/export.ts";
import { registerGate } from "./commands/gate.ts";
import { registerHistory } from "./commands/history.ts";
import { registerImport } from "./commands/import.ts";
import { registerIncidents } from "./commands/incidents.ts";
import { registerInit } from "./commands/init.ts";
import { registerLint } from "./commands/lint.ts";
import { registerReaders } from "./commands/readers.ts";
import { registerReplay } from "./commands/replay.ts";
import { registerReport } from "./commands/report.ts";
import { registerRun } from "./commands/run.ts";
import { registerSilence } from "./commands/silence.ts";
import { registerStatus } from "./commands/status.ts";
import type { Registration } from "./create-program.ts";

export const COMMANDS: readonly Registration[] = [
  registerInit,
  registerRun,
  registerCheck,
  registerLint,
  registerExplain,
  registerReplay,
  registerDiff,
  registerReaders,
  registerGate,
  registerImport,
  registerExport,
  registerDoctor,
  registerStatus,
  registerHistory,
  registerIncidents,
  registerAck,
  registerExpect,
  registerSilence,
  registerReport,
];
