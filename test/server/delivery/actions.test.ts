import { expect, test } from "vitest";
import { startActionReceiver } from "../../../src/server/delivery/actions.ts";
import { BUTTONS } from "../../../src/channels/slack/buttons.ts";
import { checksOf } from "../../../src/checks/derive/checks-of.ts";
import { parseContract } from "../../../src/contract/parse.ts";
import { recordOutcome } from "../../../src/server/services/record-outcome.ts";
import { shownText } from "../../stand-ins/slack/server.ts";
import { until } from "../../support/until.ts";
import { startServices } from "./harness.ts";
import { NOW } from "../../channels/samples.ts";

const ordersWith = (quality: string) =>
  parseContract(
    `{ apiVersion: v3.1.0, kind: DataContract, id: orders, version: 1.0.0, status: active,
     support: [{ channel: "#owners", tool: slack }], schema: [{ name: orders, quality: [${quality}] }] }`,
    "orders.yaml",
  ).contract;
const ORDERS = ordersWith("");
const WITH_ANOMALY = ordersWith(
  "{ type: custom, engine: contractd, severity: error, implementation: { anomaly: rowCount } }",
);

/** An incident's alert in Slack, and two replicas that listen for its buttons. */
async function alerted(buttons?: object[], contract = ORDERS) {
  const services = await startServices({ users: ["ada@example.com"] });
  const { db, slack } = services;
  const settings = { slack: { ...slack.settings, appToken: slack.appToken, buttons } };
  const options = services.optionsWith(settings);
  const checks = checksOf(contract);
  const missing = { property: null, status: "fail", value: null, expected: null, message: "It is missing" };
  const results = checks.map(({ id, object, metric, severity }) => ({
    ...missing,
    check: id,
    object,
    metric,
    severity,
  }));
  const outcome = {
    config: options.config,
    contract,
    checks,
    server: "shop",
    warehouse: "shop",
    now: NOW,
    sendAlerts: true,
  };
  await db.transaction((trx) =>
    recordOutcome(trx, { ...outcome, clock: () => outcome.now, run: { results, queries: 1 } }),
  );
  const dispatcher = services.startDispatcher(settings);
  const replica = () => startActionReceiver({ ...options, onChange: () => dispatcher.wake() });
  services.running.push(replica(), replica());
  await until(() => slack.connections() === 2);
  return { ...services, post: await until(() => slack.posts[0]) };
}

test("presses at either replica are recorded with who pressed, and shown in the message", async () => {
  const { db, slack, post } = await alerted();
  await slack.press(post, "Acknowledge", { id: "U1", username: "first" });
  await until(() => shownText(post).includes("first (U1)"));
  expect(await db("incidents")).toMatchObject([
    { state: "acknowledged", acknowledged_by: "first (U1)", acknowledged_at: NOW },
  ]);
  expect(() => slack.press(post, "Acknowledge")).toThrow("no button");
  await slack.press(post, "Snooze 1 hour", { id: "U2", username: "second" });
  await until(() => /until 2030-01-10 10:00 UTC by second \(U2\)/.test(shownText(post)));
  expect(slack.posts).toHaveLength(1);
});

test("only an anomaly has the button that marks it as expected", async () => {
  const { slack, post } = await alerted(undefined, WITH_ANOMALY);
  await slack.press(post, "Mark as expected", { id: "U1", username: "first" });
  const reply = await until(() => slack.posts[1]);
  expect(shownText(reply)).toContain("marked as expected by first (U1). 1 check is failing.");
  await until(() => shownText(post).includes("No longer part of it"));
  expect(() => slack.press(post, "Mark as expected")).toThrow("no button");
});

test("a press is answered without waiting for the store", async () => {
  const { db, slack, post } = await alerted();
  await db.transaction(async (trx) => {
    await trx.raw("LOCK TABLE incidents");
    await slack.press(post, "Acknowledge");
    expect(await trx("incidents").pluck("state")).toEqual(["open"]);
  });
  await until(() => db("incidents").where({ state: "acknowledged" }).first());
});

test("a press that can't be acted on is explained to that user alone", async () => {
  const { slack, post } = await alerted();
  const press = { type: "block_actions", user: { id: "U1" }, channel: { id: post.channel } };
  await slack.interact({ ...press, actions: [{ action_id: "another-app", value: "x" }] });
  await slack.interact({ ...press, actions: [{ action_id: "acknowledge", value: "<!here>" }] });
  await until(() => slack.whispers.length > 0);
  expect(slack.whispers).toEqual([{ user: "U1", text: expect.stringContaining("&lt;!here&gt;") }]);
});

test("every button is held to slack.buttons, and every press is audited", async () => {
  const { db, slack, post } = await alerted(
    [
      { users: ["U1", "ADA@example.com"], contracts: ["ord*"] },
      { users: ["U2"], groups: ["S2"], contracts: ["crm_*"] },
      { groups: ["S1", "SGONE"] },
    ],
    WITH_ANOMALY,
  );
  Object.assign(slack.members, { S1: ["U3"], S2: ["U4"] });
  const shown = structuredClone(post);
  const pressers = { U2: false, U4: false, U5: false, U1: true, [slack.users[0].id]: true, U3: true };
  const operations = { acknowledge: "acknowledge", expect: "expect", snooze: "silence" };
  for (const [id, isAllowed] of Object.entries(pressers)) {
    for (const { label, action } of BUTTONS) {
      await slack.press(shown, label, { id, username: "name" });
      const { outcome, ...entry } = await until(() => db("audit_log").first());
      expect(outcome).toMatch(isAllowed ? /done|repeated/ : /refused/);
      expect(entry).toMatchObject({
        actor: `name (${id})`,
        via: "slack",
        action: operations[action.kind],
        contract_id: "orders",
      });
      await db("audit_entries").delete();
      expect((await db("incident_events")).length > 1).toBe(isAllowed);
    }
  }
  await until(() => slack.whispers.length === 3 * BUTTONS.length);
  expect(slack.whispers[0]).toEqual({ user: "U2", text: expect.stringContaining("only on crm_*") });
});
