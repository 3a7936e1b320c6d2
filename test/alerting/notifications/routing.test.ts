import { describe, expect, it } from "vitest";
import type { SupportChannel, TeamMember } from "../../../src/contract/model.ts";
import { affectedConsumers } from "../../../src/checks/affected-consumers.ts";
import { ownersOf } from "../../../src/contract/owners.ts";
import { type Channels, contactRecipients, ownerRoute } from "../../../src/alerting/notifications/routing.ts";
import { at, check, CONFIG, consumer, contractWith, FRESH, property } from "../incidents/fixtures.ts";

const now = new Date(at("09:00"));

describe("the owners", () => {
  const gone = { role: "owner", dateOut: "2029-01-01" };
  it.each<[string, TeamMember[], string[]]>([
    [
      "have the role, in any case",
      [{ username: "a", role: "OWNER" }, { username: "b", role: "Data Owner" }, { username: "c" }],
      ["a", "b"],
    ],
    [
      "are else all but the consumers",
      [{ username: "a", role: "analyst" }, { username: "b", role: "Data Consumer" }, { username: "c" }],
      ["a", "c"],
    ],
    [
      "have arrived, and have not left",
      [
        { username: "a", role: "owner", dateIn: "2030-01-11" },
        { username: "b", role: "owner", dateOut: "2030-01-10" },
        { username: "c", role: "owner", dateOut: "2030-01-11", replacedByUsername: "d" },
      ],
      ["c"],
    ],
    [
      "are replaced down the line",
      [
        { username: "a", ...gone, replacedByUsername: "b" },
        { username: "b", dateOut: "2029-06-01", replacedByUsername: "c" },
        { username: "c", role: "analyst" },
        { username: "d" },
      ],
      ["c"],
    ],
    [
      "may be replaced by somebody who is not listed",
      [{ username: "a", ...gone, replacedByUsername: "z" }, { username: "d" }],
      ["z"],
    ],
    [
      "may have come back",
      [
        { username: "a", ...gone, replacedByUsername: "b" },
        { username: "b", ...gone, replacedByUsername: "a" },
        { username: "a", role: "analyst" },
        { username: "d" },
      ],
      ["a"],
    ],
    [
      "are not a cycle of replacements",
      [
        { username: "a", ...gone, replacedByUsername: "b" },
        { username: "b", ...gone, replacedByUsername: "a" },
        { username: "d" },
      ],
      ["d"],
    ],
  ])("%s", (_, team, expected) => {
    expect(ownersOf(contractWith({}, { team }), now)).toEqual(expected);
  });
});

describe("the owner's alerts", () => {
  const routeOf = (support: SupportChannel[], username?: string, channels: Partial<Channels> = {}) => {
    const contract = contractWith({}, { support, team: username ? [{ username }] : [] });
    const { audience, recipients } = ownerRoute(contract, { ...CONFIG, ...channels }, now);
    return [audience, ...recipients.map(({ channel, address }) => `${channel} ${address}`)];
  };
  const OWNER = "sales@example.com";

  it("go to the support channels for notifications, else for issues, else to all", () => {
    const [chat, issues, alerts] = [
      { channel: "#chat" },
      { channel: "#bugs", scope: "issues" },
      { channel: "#alerts", scope: "Notifications" },
    ];
    expect(routeOf([chat, issues, alerts])).toEqual(["owner", "slack #alerts"]);
    expect(routeOf([chat, issues, { ...alerts, tool: "teams" }])).toEqual(["owner", "slack #bugs"]);
    expect(routeOf([chat, { channel: "#news", scope: "announcements" }])).toEqual([
      "owner",
      "slack #chat",
      "slack #news",
    ]);
  });

  it.each<[SupportChannel, string]>([
    [{ channel: "sales", tool: "Slack" }, "slack #sales"],
    [
      { channel: "Sales help", tool: "slack", url: "https://chat.example.com/archives/C0123ABCD9" },
      "slack C0123ABCD9",
    ],
    [{ channel: "list", tool: "email", url: "mailto:list@example.com" }, "email list@example.com"],
    [{ channel: "mailto:list@example.com" }, "email list@example.com"],
  ])("find %o", (entry, expected) => {
    expect(routeOf([entry])).toEqual(["owner", expected]);
  });

  it("reach the owner's address once by mail, and by direct message where there is no Slack channel", () => {
    expect(routeOf([{ channel: "#sales" }], OWNER)).toEqual(["owner", "slack #sales", `email ${OWNER}`]);
    expect(routeOf([{ channel: OWNER }], OWNER)).toEqual(["owner", `email ${OWNER}`, `slackUser ${OWNER}`]);
  });

  it("use only what is configured, and fall back on the operators and then on the console", () => {
    const sales = [{ channel: "#sales" }];
    expect(routeOf(sales, OWNER, { slack: undefined })).toEqual(["owner", `email ${OWNER}`]);
    expect(routeOf([], "sales-team")).toEqual(["operator", "slack #platform"]);
    expect(routeOf(sales, undefined, { slack: undefined })).toEqual(["operator", "console operators"]);
    expect(routeOf(sales, OWNER, { slack: undefined, email: undefined })).toEqual([
      "owner",
      `console #sales, ${OWNER}`,
    ]);
  });

  it("reach a webhook where everything else is printed", () => {
    const [pager, neither] = [[{ channel: "webhook:pager" }], { slack: undefined, email: undefined }];
    expect(routeOf(pager, undefined, neither)).toEqual(["owner", "webhook pager"]);
    expect(routeOf(pager, OWNER, neither)).toEqual(["owner", `console ${OWNER}`, "webhook pager"]);
  });

  it("are printed for other contacts only with neither Slack nor mail", () => {
    const channelsOf = (channels: Partial<Channels>) =>
      contactRecipients(["#a", "#A", OWNER, "webhook:pager"], { ...CONFIG, ...channels }).map(
        (each) => each.channel,
      );
    expect(channelsOf({ email: undefined })).toEqual(["slack", "email", "webhook"]);
    expect(channelsOf({ email: undefined, slack: undefined })).toEqual(["console", "console", "webhook"]);
  });
});

describe("a violation affects", () => {
  const contract = contractWith({
    consumers: [
      consumer("all"),
      consumer("table", ["orders"]),
      consumer("address", ["orders.Address"]),
      consumer("city", ["orders.address.city"]),
      consumer("tags", ["orders.tags"]),
      consumer("elsewhere", ["orders_archive", "refunds.address"]),
      consumer("behind", undefined, { version: "~1.1" }),
    ],
  });
  const address = property("address");
  const everyReader = ["all", "table", "address", "city", "tags"];

  it.each([
    ["a property's readers", check("address_line"), ["all", "table"]],
    ["the readers of its parts", check("address"), ["all", "table", "address", "city"]],
    [
      "the readers of its parent",
      check("zip", { property: [address, property("zip")] }),
      ["all", "table", "address"],
    ],
    [
      "the readers of an array",
      check("tag", { property: [property("tags"), property("", { isItems: true })] }),
      ["all", "table", "tags"],
    ],
    [
      "every reader of a table with a broken composite key",
      check("key", { property: undefined }),
      everyReader,
    ],
    ["every reader of a stale table", FRESH, everyReader],
  ])("%s", (_, broken, expected) => {
    expect(affectedConsumers(contract, broken).map(({ name }) => name)).toEqual(expected);
  });

  it.each(["1.2", "v1.2.0", "1.2.0-rc.1", "draft"])("the consumers of the version %s", (version) => {
    const versioned = contractWith(
      { consumers: [consumer("a", undefined, { version: "^1.2" })] },
      { version },
    );
    expect(affectedConsumers(versioned, FRESH)).toHaveLength(1);
  });
});
