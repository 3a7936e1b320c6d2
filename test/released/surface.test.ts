// A failure here is a breaking change. Restore what is named, as a deprecated alias if need be: never edit a fixture.
import { beforeAll, describe, expect, test } from "vitest";
import { newDatabase } from "../support/postgres.ts";
import { breakingChanges } from "./facts.ts";
import { readFixture, RELEASES, ROOT } from "./releases.ts";
import { readSurface, type Surface } from "./surface.ts";

let today: Surface;

beforeAll(async () => {
  today = await readSurface(ROOT, newDatabase);
});

describe.each(RELEASES)("the build has all that %s had", (version) => {
  const released: Surface = JSON.parse(readFixture(`${version}.json`));

  test.each(Object.keys(released))("%s", (part) => {
    expect(breakingChanges(released[part]!, today[part]!), `Breaking changes since ${version}`).toEqual([]);
  });
});
