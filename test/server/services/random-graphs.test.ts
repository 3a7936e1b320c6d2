import fc from "fast-check";
import { expect, it } from "vitest";
import { lineageOf } from "../../../src/contract/lineage.ts";
import { HOUR, MINUTE } from "../../../src/lib/time/units.ts";
import type { Incident } from "../../../src/alerting/incidents/incident.ts";
import { at, consumer } from "../../alerting/incidents/fixtures.ts";
import { newStore } from "../../support/store.ts";
import { silenceOn } from "./monitor.ts";
import { type Model, Pipeline } from "./pipeline.ts";

const NAMES = ["a", "b", "c", "d", "e"];
const KINDS = ["fresh", "unique", "note"];
const RUNS = Number(process.env.RANDOM_GRAPHS ?? 8);
const names = fc.constantFrom(...NAMES);
const orders = fc.shuffledSubarray(NAMES, { minLength: NAMES.length });

/** Any edges, so diamonds and cycles come up. */
const graphs = (extra: fc.Arbitrary<Model>) =>
  fc
    .tuple(
      ...NAMES.map(() =>
        fc.tuple(fc.subarray(NAMES, { maxLength: 2 }), fc.constantFrom("#red", "#blue"), extra),
      ),
    )
    .map((models): Record<string, Model> =>
      Object.fromEntries(
        models.map(([dependsOn, team, more], index) => [
          NAMES[index],
          { dependsOn, channels: [team], consumers: [consumer("finance")], ...more },
        ]),
      ),
    );

function downstreamIn(models: Record<string, Model>, name: string) {
  const contracts = Object.entries(models).map(([id, settings]) => ({ id, settings }));
  return [name, ...lineageOf(contracts).downstreamOf(name)];
}

/** The threads that have had no resolution. */
function openThreads({ log }: Pipeline) {
  const last = new Map(log.map((row) => [`${row.thread} ${row.address}`, row]));
  return [...last.values()].filter(({ message }) => message.state !== "resolved");
}

it("pages once for one fault, and tells everyone once of it and of its end, on any graph", async () => {
  const { db } = await newStore();
  const arbitraries = [
    graphs(fc.constant({})),
    names,
    fc.constantFrom(...KINDS),
    orders,
    fc.boolean(),
  ] as const;
  const property = fc.asyncProperty(...arbitraries, async (models, source, kind, order, isConcurrent) => {
    const p = await Pipeline.of(db, models);
    const broken = downstreamIn(models, source);
    const runAll = async (time: number) => {
      p.now = time;
      if (isConcurrent) await Promise.all(order.map((name) => p.record(name)));
      else for (const name of order) await p.record(name);
      await p.deliver();
    };
    p.set(broken.join(" "), { [kind]: "fail" });
    await runAll(at("05:00"));
    await p.recheckUntil("06:30");
    const roots = Object.entries(await p.causes()).filter(([, root]) => root === null);
    expect(roots).toHaveLength(1);
    expect(downstreamIn(models, roots[0]![0])).toContain(source);
    p.data = {};
    await runAll(at("06:31"));

    const teams = new Set(broken.map((name) => models[name]!.channels![0]));
    const expected = [...teams, "#finance"].flatMap((address) => [
      `${address} opened`,
      `${address} resolved`,
    ]);
    const sent = p.log.filter(({ is_edit }) => !is_edit).map(({ address, reason }) => `${address} ${reason}`);
    expect(sent.toSorted()).toEqual([...expected, "#oncall escalated", "#oncall resolved"].toSorted());
  });
  await fc.assert(property, { seed: 20300110, numRuns: RUNS });
}, 600_000);

const events = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({ fault: names, kind: fc.constantFrom(...KINDS, "slow"), spreads: fc.boolean() }),
  },
  { weight: 3, arbitrary: fc.record({ repair: names }) },
  fc.record({ unmeasurable: names }),
  fc.record({ silence: names }),
  fc.record({ hanging: fc.subarray(NAMES) }),
  fc.record({ unreachable: fc.subarray(["#red", "#blue"], { maxLength: 1 }) }),
);
const steps = fc.record({
  event: events,
  minutes: fc.constantFrom(1, 10, 45),
  order: fc.shuffledSubarray(NAMES, { minLength: 1 }),
});
const settings = fc.constantFrom<Model>(
  {},
  {},
  {},
  { confirmAfter: 300 },
  { alerts: "shadow" },
  { without: ["fresh", "unique"] },
);

const ROOT_ALONE_IS_REPAIRED = [
  Object.fromEntries(
    NAMES.map((name, index) => [
      name,
      { dependsOn: NAMES.slice(0, index), channels: ["#red"], consumers: [consumer("finance")] },
    ]),
  ),
  [{ fault: "a", kind: "fresh", spreads: true }, { repair: "a" }].map((event) => ({
    event,
    minutes: 10,
    order: NAMES,
  })),
];

it("leaves no violation untold, on any graph and timeline", async () => {
  const { db } = await newStore();
  const seen = new Set<string>();
  const property = fc.asyncProperty(
    graphs(settings),
    fc.array(steps, { minLength: 4, maxLength: 8 }),
    async (models, timeline) => {
      const p = Object.assign(await Pipeline.of(db, models), { now: at("00:00") });
      for (const { event, minutes, order } of timeline) {
        if ("fault" in event) {
          for (const name of event.spreads ? downstreamIn(models, event.fault) : [event.fault])
            p.data[name] = { ...p.data[name], [event.kind]: "fail" };
        } else if ("repair" in event) p.data[event.repair] = {};
        else if ("unmeasurable" in event) p.data[event.unmeasurable] = { fresh: "error", unique: "skipped" };
        else if ("silence" in event) {
          const [now, until] = [new Date(p.now), new Date(p.now + 30 * MINUTE)];
          await silenceOn(db, { contractId: event.silence }, { by: "me", reason: "work", until, now });
        } else Object.assign(p, event);
        await p.run(p.now + minutes * MINUTE, order.join(" "));
      }

      // After one more run of each, the rechecks alone must leave every failure with a root that has paged.
      await p.run(p.now + MINUTE);
      await p.recheckUntil(p.now + 3.5 * HOUR);
      const incidents: Incident[] = await db("incident_log")
        .where({ kind: "violation", resolved_at: null })
        .pluck("body");
      for (const [name, { alerts, without, channels }] of Object.entries(models)) {
        const broken = KINDS.filter((kind) => p.data[name]?.[kind] === "fail" && !without?.includes(kind));
        for (const check of alerts === "shadow" ? [] : broken) {
          const own = incidents.find(
            ({ target, severity }) => target.contractId === name && severity === "error",
          )!;
          const { cause, explainedAt } = own.problems.find((each) => each.check === check)!;
          const root = incidents.find(({ id }) => id === (cause?.incidentId ?? own.id))!;
          const rootCheck = root.problems.find((each) => each.check === (cause?.check ?? check))!;
          expect([p.data[root.target.contractId]![rootCheck.check], rootCheck.cause]).toEqual([
            "fail",
            undefined,
          ]);
          expect(downstreamIn(models, root.target.contractId)).toContain(name);
          const subscribed = [...root.listeners, ...own.listeners].map(({ recipient }) => recipient.address);
          expect(subscribed).toEqual(expect.arrayContaining([...channels!, "#finance", "#oncall"]));
          seen.add(cause ? "explained" : explainedAt === undefined ? "root" : "released");
        }
      }

      p.data = {};
      for (const minutes of [1, 121]) await p.run(p.now + minutes * MINUTE);
      expect(await db("incident_log").where({ finished: false })).toEqual([]);
      const wasCutOff = timeline.flatMap(({ event }) => ("unreachable" in event ? event.unreachable : []));
      expect(openThreads(p).filter(({ address }) => !wasCutOff.includes(address))).toEqual([]);
    },
  );
  await fc.assert(property, {
    seed: 20300110,
    numRuns: RUNS,
    examples: [ROOT_ALONE_IS_REPAIRED],
    endOnFailure: true,
  });
  expect([...seen].toSorted()).toEqual(["explained", "released", "root"]);
}, 600_000);
