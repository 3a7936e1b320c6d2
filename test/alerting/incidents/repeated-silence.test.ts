import { expect, it } from "vitest";
import { isRepeatOf, isSameRequest } from "../../../src/alerting/incidents/silence.ts";

const HOUR = 3600;

/** Times are in seconds. */
function silence(created: number, end: number, more: object = {}, start = created) {
  const scope = { contractId: "orders", server: null, object: null, incidentId: null };
  const times = { createdAt: created * 1000, startsAt: start * 1000, endsAt: end * 1000 };
  return { ...scope, ...times, id: "a", by: "ada", reason: "fixing", ...more };
}

const FIRST = silence(0, HOUR);
const PLANNED = silence(-HOUR, HOUR, {}, 0);

it.each([
  ["a second press", FIRST, silence(1, HOUR + 1), "repeat"],
  ["a press that lost the race with a later one", FIRST, silence(-1, HOUR - 1), "repeat"],
  ["a retry that works out its own end", FIRST, silence(5, HOUR + 5.02), "repeat"],
  ["the same end, much later", FIRST, silence(1800, HOUR), "repeat"],
  ["the same plan", PLANNED, silence(-60, HOUR, {}, 0), "repeat"],
  ["the same plan, once it has started", PLANNED, silence(600, HOUR), "repeat"],
  ["the same length, minutes later", FIRST, silence(300, HOUR + 300), "same request"],
  ["one that is dated back", FIRST, silence(-HOUR, HOUR), "same request"],
  ["one after the first was lifted", { ...FIRST, liftedBy: "bob" }, silence(1, HOUR + 1), "same request"],
  ["another length", FIRST, silence(1, HOUR + 30), "other"],
  ["another reason", FIRST, silence(0, HOUR, { reason: "backfill" }), "other"],
  ["another person", FIRST, silence(0, HOUR, { by: "bob" }), "other"],
  ["the same length, planned for later", FIRST, silence(1, 25 * HOUR, {}, 24 * HOUR), "other"],
  ["the same length now, beside a plan", PLANNED, silence(-30, HOUR - 30), "other"],
])("%s", (_, stored, next, expected) => {
  expect([isRepeatOf(stored, next), isSameRequest(stored, next)]).toEqual([
    expected === "repeat",
    expected !== "other",
  ]);
});
