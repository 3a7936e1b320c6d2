import { BaseSequencer, type TestSpecification } from "vitest/node";

/** Small files that declare whole suites. Vitest starts the largest files first, so these would run last and alone. */
const SLOWEST = /\/(conformance|trino|databricks)\.test\.ts$/;

export default class Sequencer extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = ({ moduleId }: TestSpecification) => (SLOWEST.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}
