import { expect, test } from "vitest";
import { revise } from "../../../src/store/outbox/enqueue.ts";
import { shownText } from "../../stand-ins/slack/server.ts";
import { until } from "../../support/until.ts";
import { startServices } from "./harness.ts";
import { many, notification, NOW, OWNER, OWNERS, RESOLVED } from "../../channels/samples.ts";

const tablesIn = (text: string) => text.match(/table_\d+\./g) ?? [];

test("200 incidents are one message and one mail, and so are their ends", async () => {
  const { db, slack, smtp, deliver, states, skipPause } = await startServices();
  await deliver([...many(200, OWNERS), ...many(200, OWNER)]);
  expect(slack.posts.map((post) => tablesIn(shownText(post)).length)).toEqual([200]);
  expect(shownText(slack.posts[0])).toContain("200 alerts, all open");
  expect(smtp.mails.map((mail) => tablesIn(mail.text).length)).toEqual([200]);

  const ends = many(200, OWNERS, RESOLVED);
  for (const end of ends) await revise(db, end.thread, end.message, NOW, OWNERS);
  await skipPause();
  await deliver([...ends, ...many(200, OWNER, RESOLVED)]);
  expect(slack.posts).toMatchObject([{ edits: 1 }, { thread_ts: slack.posts[0].ts }]);
  for (const post of slack.posts) expect(shownText(post)).toContain("200 alerts, all resolved");
  expect(smtp.mails[1]).toMatchObject({
    inReplyTo: smtp.mails[0].messageId,
    subject: "200 alerts, all resolved",
  });
  expect(await states()).toEqual(Array.from({ length: 800 }, () => "sent"));
});

test("a weekly digest stays whole in a burst of alerts", async () => {
  const { slack, deliver } = await startServices();
  const [first, ...others] = many(14, OWNERS).map((each, index) =>
    index < 2 ? { ...each, reason: "weeklyDigest" } : each,
  );
  await deliver([first, ...others.toReversed()]);
  const isBurst = slack.posts.map((post) => shownText(post).includes("12 alerts, all open"));
  expect(isBurst).toEqual([false, true, false]);
});

test("one end is a reply to the digest, which then shows it", async () => {
  const { db, slack, deliver, skipPause } = await startServices();
  await deliver(many(11, OWNERS));
  const end = notification(OWNERS, RESOLVED, "many-3");
  await revise(db, end.thread, end.message, NOW, OWNERS);
  await skipPause();
  await deliver([end]);
  expect(shownText(slack.posts[0])).toContain("11 alerts: 10 open and 1 resolved");
  expect(shownText(slack.posts[0])).toContain("table_4. — orders.amount: 3 of 1,000 rows are NULL");
  expect(slack.posts[1].thread_ts).toBe(slack.posts[0].ts);
});

test("what one digest can't name goes in the next, and an uncertain one is not posted twice", async () => {
  const { slack, deliver, skipPause } = await startServices();
  slack.failNext("chat.postMessage", "drop");
  await deliver(many(500, OWNERS));
  await skipPause();
  await deliver();
  expect(slack.posts).toHaveLength(2);
  expect(slack.posts.flatMap((post) => tablesIn(shownText(post)))).toEqual(
    many(500, OWNERS).flatMap((each) => tablesIn(each.message.title)),
  );
});

test("up to ten stay separate", async () => {
  const { smtp, deliver } = await startServices();
  await deliver(many(10, OWNER));
  expect(smtp.mails).toHaveLength(10);
});

/** Sends one mail after another until the dispatcher waits for more, and then lets `seconds` pass. */
async function afterStorm(seconds: number) {
  const { db, smtp, add, startDispatcher, states } = await startServices();
  const dispatcher = startDispatcher();
  const notifications = many(100, OWNER);
  const lane = () => db("outbox_lanes").whereNull("lease_id");
  const deliver = async (count: number) => {
    const before = smtp.mails.length;
    await add(...notifications.splice(0, count));
    dispatcher.wake();
    await until(async () => !(await states()).includes("pending") && (await lane().first()), { interval: 5 });
    return smtp.mails.slice(before).map((mail) => mail.subject);
  };
  while (!(await lane().where("gather_until", ">", "-infinity").first())) await deliver(1);
  const earlier = (column: string) => [column, db.raw("?? - make_interval(secs => ?)", [column, seconds])];
  await lane().update(Object.fromEntries(["paused_until", "busy_until", "gather_until"].map(earlier)));
  return { singles: smtp.mails.length, deliver };
}

test("incidents that come one after another are gathered once they are a storm", async () => {
  const { singles, deliver } = await afterStorm(10);
  expect(singles).toBeGreaterThan(10);
  expect(await deliver(3)).toEqual(["3 alerts, all open"]);
});

test("incidents are separate again when a storm is over", async () => {
  const { deliver } = await afterStorm(60);
  expect(await deliver(3)).toHaveLength(3);
});
