import { expect, test } from "vitest";
import { cleared, raised } from "../../../src/alerting/system-alerts/system-alert.ts";
import { saveSystemAlert } from "../../../src/store/incidents/system-alerts.ts";
import { enqueue, hasSettled, revise } from "../../../src/store/outbox/enqueue.ts";
import { claimLane, releaseLane } from "../../../src/store/outbox/lanes.ts";
import { beginAttempt } from "../../../src/store/outbox/queue.ts";
import { backlog, pruneOutbox } from "../../../src/store/outbox/upkeep.ts";
import { message, notification, NOW, OWNER, OWNERS, RESOLVED } from "../../channels/samples.ts";
import { newStore } from "../../support/store.ts";

test("the view shows notifications, whatever their text holds, and no edits", async () => {
  const { db } = await newStore();
  await enqueue(
    db,
    [notification(OWNERS, { title: "NUL \0, half \uD83D, ? and :name" }), notification(OWNER)],
    NOW,
  );
  await revise(db, "1", message({ title: "outdated" }), NOW, OWNERS);
  await revise(db, "1", message(RESOLVED), NOW, OWNERS);
  await revise(db, "1", message(RESOLVED), NOW, OWNER);
  const common = {
    incident_id: "1",
    audience: "owner",
    state: "pending",
    attempts: 0,
    created_at: NOW,
    sent_at: null,
    error: null,
  };
  expect(await db("notifications").orderBy("notification_id")).toMatchObject([
    { ...common, channel: "slack", recipient: "#owners" },
    { ...common, channel: "email", recipient: "owner@example.com" },
  ]);
  expect(await db("outbox").where("is_edit", true)).toMatchObject([
    { address: "#owners", message: RESOLVED },
  ]);
  expect(await backlog(db)).toEqual({ pending: 2, oldest: NOW });
});

test("an audience has settled when one recipient has had everything, or none can be waited for", async () => {
  const { db } = await newStore();
  const cases = [
    [["pending"], ["pending"], false],
    [["pending"], ["sent"], true],
    [["pending"], ["failed"], false],
    [["pending"], ["skipped"], false],
    [["failed"], ["failed"], true],
    [["held", "pending"], [], true],
    [["sent", "pending"], ["sent", "pending"], false],
    [[], [], true],
  ] as const;
  for (const [index, [slack, mail, settled]] of cases.entries()) {
    const thread = `${index}`;
    await enqueue(
      db,
      [
        ...slack.map(() => notification(OWNERS, {}, thread)),
        ...mail.map(() => notification(OWNER, {}, thread)),
      ],
      NOW,
    );
    const ids = await db("outbox").where({ thread }).orderBy("notice_id").pluck("notice_id");
    for (const [i, state] of [...slack, ...mail].entries())
      await db("outbox").where("notice_id", ids[i]).update({ state });
    expect([index, await hasSettled(db, thread, "owner")]).toEqual([index, settled]);
  }
});

test("a former owner who was notified does not count for the new one", async () => {
  const { db } = await newStore();
  await enqueue(db, [notification(OWNER)], new Date("2030-01-01Z"));
  await db("outbox").update({ state: "sent" });
  await enqueue(db, [notification(OWNERS)], NOW);
  expect(await hasSettled(db, "1", "owner")).toBe(false);
});

test("a lease shuts others out until it runs out, and then its holder", async () => {
  const { db } = await newStore();
  await enqueue(db, [notification(OWNERS)], NOW);
  const claims = await Promise.all([claimLane(db, OWNERS), claimLane(db, OWNERS), claimLane(db, OWNERS)]);
  const [frozen, ...others] = claims.filter(Boolean);
  expect(others).toEqual([]);
  await db("outbox_lanes").update({ leased_until: db.raw("leased_until - interval '40 seconds'") });
  const taker = await claimLane(db, OWNERS);
  expect(await beginAttempt(db, frozen, ["1"], "parcel")).toEqual([]);
  await releaseLane(db, frozen, 0, 0);
  expect(await claimLane(db, OWNERS)).toBeUndefined();
  expect(await beginAttempt(db, taker, ["1"], "parcel")).toHaveLength(1);
});

test("pruning takes only whole threads that are old and finished", async () => {
  const { db } = await newStore();
  await enqueue(
    db,
    ["old", "alive", "undelivered"].map((thread) => notification(OWNERS, {}, thread)),
    new Date("2020-01-01Z"),
  );
  await enqueue(db, [notification(OWNERS, {}, "alive")], NOW);
  await db("outbox").whereNot("thread", "undelivered").update({ state: "sent" });
  expect(await pruneOutbox(db, new Date("2025-01-01Z"), 100)).toBe(1);
  expect(await db("outbox").orderBy("notice_id").pluck("thread")).toEqual(["alive", "undelivered", "alive"]);
});

test("pruning keeps a thread that began with a finished incident, while another goes on in it", async () => {
  const { db } = await newStore();
  const longAgo = new Date("2020-01-01Z");
  const row = { kind: "violation", contract_id: "shop", major: 1, version: "1", server: "prod", body: "{}" };
  await db("incident_log").insert([
    {
      ...row,
      incident_id: "a",
      severity: "warning",
      opened_at: longAgo,
      resolved_at: longAgo,
      finished: true,
    },
    { ...row, incident_id: "b", severity: "error", opened_at: longAgo, finished: false },
  ]);
  await enqueue(
    db,
    ["a", "b"].map((incidentId) => ({ ...notification(OWNERS, {}, "a"), incidentId })),
    longAgo,
  );
  await db("outbox").update({ state: "sent" });
  expect(await pruneOutbox(db, NOW, 100)).toBe(0);
  await db("incident_log").update({ finished: true });
  expect(await pruneOutbox(db, NOW, 100)).toBe(2);
});

test("pruning keeps the thread of a system alert until that has cleared", async () => {
  const { db } = await newStore();
  const longAgo = new Date("2020-01-01Z");
  const alert = { key: "warehouse", title: "It is down", text: "No connection" };
  const { state, notifications } = raised(undefined, alert, [OWNERS], longAgo.getTime())!;
  await db.transaction((trx) => saveSystemAlert(trx, state));
  await enqueue(db, notifications, longAgo);
  await db("outbox").update({ state: "sent" });
  expect(await pruneOutbox(db, NOW, 100)).toBe(0);
  await db.transaction((trx) => saveSystemAlert(trx, cleared(state, longAgo.getTime()).state));
  expect(await pruneOutbox(db, NOW, 100)).toBe(1);
});
