#!/usr/bin/env node
import { createRequire } from "node:module";

// On a small table, loading modules would be most of these commands' time, so they are bundled into one file.
if (["check", "lint"].includes(process.argv[2] ?? "")) {
  createRequire(import.meta.url)("./quick.cjs");
} else {
  const [{ runProgram }, { COMMANDS }] = await Promise.all([
    import("./run-program.ts"),
    import("./program.ts"),
  ]);
  await runProgram(COMMANDS);
}
