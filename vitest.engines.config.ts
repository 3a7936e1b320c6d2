import { defineConfig } from "vitest/config";
import Sequencer from "./test/support/sequencer.ts";
import { COMMON } from "./vitest.config.ts";

/** The tests whose servers are too large to install and start for `npm test`. */
export default defineConfig({
  test: {
    globalSetup: "test/support/global-setup.ts",
    sequence: { sequencer: Sequencer },
    maxWorkers: 3,
    projects: [{ test: { ...COMMON, name: "lakehouses", include: ["test/engines/**/*.test.ts"] } }],
  },
});
