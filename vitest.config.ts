import { defineConfig } from "vitest/config";
import Sequencer from "./test/support/sequencer.ts";

/** These change what an SDK or a module remembers for the life of its process. */
const ALONE = ["test/warehouses/*/{sign-in,metadata-detection}.test.ts"];

export const COMMON = {
  runner: "test/support/runner.ts",
  // These only end a test that hangs. On a busy machine the longest tests take two minutes.
  testTimeout: 300_000,
  hookTimeout: 300_000,
  unstubEnvs: true,
  restoreMocks: true,
  env: {
    // A zone far from UTC, so that any dependence on the host's zone shows.
    TZ: "Pacific/Auckland",
    // Both SDKs probe cloud metadata addresses unless they are told not to.
    SNOWFLAKE_DISABLE_PLATFORM_DETECTION: "true",
    METADATA_SERVER_DETECTION: "none",
  },
};

export default defineConfig({
  test: {
    globalSetup: "test/support/global-setup.ts",
    sequence: { sequencer: Sequencer },
    // Much of the time goes to waiting for servers and daemons, so this is more than a small machine has cores.
    maxWorkers: 4,
    projects: [
      // Loading the source anew for each file would take longer than most files' tests.
      {
        test: {
          ...COMMON,
          name: "shared",
          include: ["test/**/*.test.ts"],
          exclude: [...ALONE, "test/engines/**"],
          isolate: false,
        },
      },
      { test: { ...COMMON, name: "alone", include: ALONE } },
    ],
  },
});
