import { expect, it } from "vitest";
import { identifyOverNetwork } from "../../../src/server/api/access.ts";
import { createApp } from "../../../src/server/api/app.ts";
import { newSession } from "../../../src/server/api/credentials.ts";
import { createLocalApp } from "../../../src/server/api/local-app.ts";
import { pruneHistory } from "../../../src/server/services/retention.ts";
import { createPage } from "../../../src/server/ui/app.tsx";
import { insertSession } from "../../../src/store/sessions.ts";
import { at, FINANCE, newFixture } from "../queries/fixture.ts";
import { silenceOn } from "../services/monitor.ts";

const NOW = new Date(at("09:00"));
const CRM = ["crm_*"];
const TOKENS = [
  { name: "reader", scope: "read" },
  { name: "runner", scope: "run" },
  { name: "operator", scope: "operate" },
  { name: "root", scope: "admin" },
  { name: "crm-runner", scope: "run", contracts: CRM },
  { name: "crm-operator", scope: "operate", contracts: CRM },
  { name: "crm-admin", scope: "admin", contracts: CRM },
].map((each) => ({ ...each, token: `secret-of-${each.name}` }));
const OIDC = {
  issuer: "http://127.0.0.1:1",
  clientId: "contractd",
  groups: [
    { group: "staff", scope: "read" },
    { group: "crm", scope: "operate", contracts: CRM },
    { group: "pipelines", scope: "run", contracts: ["payments"] },
  ],
};
const PEOPLE = { sam: ["staff"], ada: ["crm", "pipelines"], former: ["removed"], expired: ["crm"] };

const bearer = (name: string) => ({ authorization: `Bearer secret-of-${name}` });
const tokenSession = (name: string, since = NOW) => ({
  cookie: `contractd_session=${newSession(
    TOKENS.find((each) => each.name === name)!,
    since,
  )}`,
});
const personalSession = (name: string) => ({ cookie: `contractd_oidc=cookie-of-${name}` });

const RUN = ["run"];
const OPERATE = ["run", "acknowledge", "expect", "silence", "unsilence"];

/** With what each may do to `crm_leads`, and to `payments`. */
const IDENTITIES = [
  { name: "reader", headers: bearer("reader"), may: [[], []] },
  { name: "runner", headers: bearer("runner"), may: [RUN, RUN] },
  { name: "operator", headers: bearer("operator"), may: [OPERATE, OPERATE] },
  { name: "root", headers: bearer("root"), may: [OPERATE, OPERATE], isAdmin: true },
  { name: "crm-runner", headers: bearer("crm-runner"), may: [RUN, []] },
  { name: "crm-operator", headers: bearer("crm-operator"), may: [OPERATE, []] },
  { name: "crm-admin", headers: bearer("crm-admin"), may: [OPERATE, []] },
  { name: "crm-operator", headers: tokenSession("crm-operator"), may: [OPERATE, []] },
  { name: "sam", headers: personalSession("sam"), may: [[], []] },
  { name: "ada", headers: personalSession("ada"), may: [OPERATE, RUN] },
  { name: "local", app: "open", headers: {}, may: [OPERATE, OPERATE], isAdmin: true },
  { name: "chosen", app: "commands", headers: {}, may: [OPERATE, OPERATE], isAdmin: true },
];

const SIGNED_OUT = tokenSession("operator", new Date(at("08:00")));
const STRANGERS = [
  {},
  bearer("nobody"),
  { ...bearer("nobody"), ...personalSession("ada") },
  tokenSession("root", new Date(at("09:00", 1))),
  SIGNED_OUT,
  personalSession("nobody"),
  personalSession("former"),
  personalSession("expired"),
];

const OPEN = [
  "GET /sign-in",
  "POST /sign-in",
  "GET /sign-in/oidc",
  "GET /sign-in/callback",
  "POST /sign-out",
];
const form = (fields = {}) => new URLSearchParams(fields);
const silenceForm = ({ reason }) => form({ hours: "1", reason });

/** Every other route must be a GET. */
const ACTIONS = {
  "POST /api/v1/contracts/:id/runs": { operation: "run" },
  "POST /api/v1/incidents/:id/ack": { operation: "acknowledge" },
  "POST /api/v1/incidents/:id/expect": { operation: "expect", needsAnomaly: true },
  "POST /api/v1/silences": {
    operation: "silence",
    body: ({ contract, reason }) => JSON.stringify({ subject: contract, reason, until: at("10:00") }),
  },
  "DELETE /api/v1/silences/:id": { operation: "unsilence" },
  "POST /contracts/:id/run": { operation: "run" },
  "POST /incidents/:id/ack": { operation: "acknowledge" },
  "POST /incidents/:id/expect": { operation: "expect", needsAnomaly: true },
  "POST /incidents/:id/silence": { operation: "silence", body: silenceForm },
  "POST /contracts/:id/silence": { operation: "silence", body: silenceForm },
  "POST /silences/:id/lift": { operation: "unsilence" },
};

const CONTRACTS = ["crm_leads", "payments"];

/** Both contracts are broken, and `payments` is downstream of `crm_leads`. */
async function start() {
  const fixture = await newFixture(
    {
      crm_leads: {
        table: "missing",
        channel: "#crm",
        settings: { consumers: [{ ...FINANCE, uses: undefined }] },
      },
      payments: { table: "absent", channel: "#payments", settings: { dependsOn: ["crm_leads"] } },
    },
    { http: { tokens: TOKENS, oidc: OIDC, publicUrl: "http://localhost" }, page: createPage },
  );
  const { db, config } = fixture;
  await fixture.runAt(at("09:00"));
  for (const [name, groups] of Object.entries(PEOPLE)) {
    const expiry = new Date(at(name === "expired" ? "09:00" : "10:00"));
    await insertSession(
      db,
      `cookie-of-${name}`,
      { issuer: OIDC.issuer, subject: name, name, groups },
      expiry,
    );
  }
  const service = { config, db: () => db, now: () => NOW };
  const identify = identifyOverNetwork({ host: "127.0.0.1", port: 0, tokens: [] });
  const apps = {
    network: fixture.app,
    open: createApp({ ...service, identify, page: createPage }),
    commands: createLocalApp(service),
  };
  const rows = await db("incidents");
  const incidents = Object.fromEntries(rows.map((row) => [row.contract_id, row.incident_id]));

  function send({ app = "network", headers }, line: string, body?) {
    const [method, path] = line.split(" ");
    // No run is waited for, and only the commands may say who they are.
    const signal = AbortSignal.abort();
    return apps[app].request(path, {
      method,
      body,
      signal,
      headers: { "x-contractd-user": "chosen", ...headers },
    });
  }
  async function api(name: string, line: string, body?: object) {
    const response = await send(
      { headers: bearer(name) },
      line.replace(" ", " /api/v1"),
      JSON.stringify(body),
    );
    return { code: response.status, ...(await response.json()) };
  }
  const lines = fixture.app.routes
    .filter(({ method }) => method !== "ALL")
    .map(({ method, path }) => `${method} ${path}`);
  return {
    ...fixture,
    incidents,
    send,
    api,
    routes: [...new Set(lines)].filter((route) => !OPEN.includes(route)),
    fill: (route: string, contract = "crm_leads", silence = "none") =>
      route
        .replace("contracts/:id", `contracts/${contract}`)
        .replace("incidents/:id", `incidents/${incidents[contract]}`)
        .replace("silences/:id", `silences/${silence}`)
        .replace(":name", "finance"),
    silence: (contractId: string, reason: string) =>
      silenceOn(db, { contractId }, { by: "someone", reason, now: NOW, until: new Date(at("10:00")) }),
    /** Removes the audit log's entries, and gives them. */
    takeEntries: async () => {
      const entries = await db("audit_log").orderBy("entry_id");
      await db("audit_entries").delete();
      return entries;
    },
  };
}

it("holds every route and button to every kind of identity, and audits each attempt", async () => {
  const { db, routes, send, fill, silence, takeEntries } = await start();
  const reads = routes.filter((route) => route.startsWith("GET "));
  expect(routes.filter((route) => !reads.includes(route)).toSorted()).toEqual(
    Object.keys(ACTIONS).toSorted(),
  );

  await send({ headers: SIGNED_OUT }, "POST /sign-out");
  expect(await takeEntries()).toMatchObject([{ actor: "operator", action: "sign_out" }]);
  const sessions = await db("sessions");
  for (const headers of STRANGERS) {
    for (const route of routes) expect((await send({ headers }, fill(route))).status, route).toBe(401);
    for (const route of OPEN.filter((each) => !each.endsWith("oidc")))
      if (!("authorization" in headers))
        await send({ headers }, route, route.startsWith("POST") ? form({ token: "x" }) : undefined);
  }
  expect([await takeEntries(), await db("sessions")]).toEqual([[], sessions]);

  const state = async () =>
    (
      await db.raw(`SELECT (SELECT count(*) FROM run_requests) AS runs, (SELECT count(*) FROM incident_events) AS events,
      (SELECT count(*) FROM silence_log WHERE lifted_by IS NULL) AS silences`)
    ).rows;
  let count = 0;
  for (const identity of IDENTITIES) {
    const reachable = (route: string) => identity.app !== "commands" || route.includes("/api/");
    for (const route of reads.filter(reachable)) {
      const { status } = await send(identity, fill(route));
      const isForbidden = route.endsWith("/audit-log") && !identity.isAdmin;
      expect(isForbidden ? [403] : [200, 303, 404], `${identity.name} ${route}`).toContain(status);
    }
    for (const [index, contract] of CONTRACTS.entries()) {
      const may = identity.may[index];
      for (const route of Object.keys(ACTIONS).filter(reachable)) {
        const { operation, body, needsAnomaly } = ACTIONS[route];
        const reason = `reason ${count++}`;
        const silenceId = operation === "unsilence" ? (await silence(contract, reason)).id : undefined;
        const before = await state();
        const { status } = await send(
          identity,
          fill(route, contract, silenceId),
          body?.({ contract, reason }),
        );
        const [isAllowed, label] = [may.includes(operation), `${identity.name} ${route} on ${contract}`];
        // These incidents have no anomaly, which only those who may mark one are told.
        const [statuses, outcomes] = needsAnomaly
          ? [[400], /failed/]
          : [[200, 201, 202, 303], /done|repeated/];
        expect(isAllowed ? statuses : [403], label).toContain(status);
        expect(isAllowed ? before : await state(), label).toEqual(before);
        const outcome = expect.stringMatching(isAllowed ? outcomes : /refused/);
        expect(await takeEntries(), label).toMatchObject([
          {
            at: NOW,
            actor: identity.name,
            action: operation,
            contract_id: contract,
            outcome,
            via: identity.app === "commands" ? "cli" : route.includes("/api/") ? "api" : "page",
          },
        ]);
      }
    }
  }
});

it("shows each identity the buttons that it may press, and no others", async () => {
  const { send, fill, silence } = await start();
  const buttons = Object.keys(ACTIONS).filter(
    (route) => !route.includes("/api/") && !ACTIONS[route].needsAnomaly,
  );
  for (const [index, contract] of CONTRACTS.entries()) {
    const { id } = await silence(contract, "shown");
    for (const identity of IDENTITIES.filter(({ app }) => app !== "commands")) {
      let html = "";
      for (const page of ["GET /contracts/:id", "GET /incidents/:id"])
        html += await (await send(identity, fill(page, contract))).text();
      const isUnlimited = identity.may.every((each) => each.includes("silence"));
      expect(html.includes("All on the warehouse"), identity.name).toBe(isUnlimited);
      const forms = [...html.matchAll(/<form[^>]* method="post" action="\.\.\/([^"]+)"/g)];
      const shown = forms.map(([, path]) => `POST /${path}`).filter((line) => !OPEN.includes(line));
      const allowed = buttons.filter((route) => identity.may[index].includes(ACTIONS[route].operation));
      expect(new Set(shown), `${identity.name} on ${contract}`).toEqual(
        new Set(allowed.map((route) => fill(route, contract, id))),
      );
    }
  }
});

it("refuses a silence that is too long, backdated or reaches another team, and ending such a one", async () => {
  const { api, send, incidents, takeEntries } = await start();
  const silence = (name: string, body: object, query = "") =>
    api(name, `POST /silences${query}`, { reason: "work", until: at("12:00"), ...body });
  const late = { subject: "crm_leads", from: "2030-03-01T00:00:00Z", until: "2030-03-01T01:00:00Z" };
  const wide = [{ subject: "crm_leads", downstream: true }, { warehouse: "wh" }];
  for (const body of [...wide, late, { subject: incidents.payments }, { subject: "unknown" }])
    expect(await silence("crm-operator", body), JSON.stringify(body)).toMatchObject({ code: 403 });
  expect(await silence("operator", late, "?at=2030-03-01T00:00:00Z")).toMatchObject({ code: 403 });
  expect(
    (await takeEntries()).map(({ contract_id, outcome, at: time }) => [contract_id, outcome, time]),
  ).toEqual(
    ["crm_leads", null, "crm_leads", "payments", "unknown", "crm_leads"].map((id) => [id, "refused", NOW]),
  );
  for (const reach of ["downstream", "warehouse"]) {
    const body = form({ hours: "1", reason: "work", reach, warehouse: "wh" });
    const { status } = await send(
      { headers: bearer("crm-admin") },
      "POST /contracts/crm_leads/silence",
      body,
    );
    expect(status, reach).toBe(403);
  }
  expect(await silence("crm-admin", late)).toMatchObject({ code: 201 });
  for (const body of wide) {
    await takeEntries();
    const { id } = await silence("operator", body);
    expect((await takeEntries()).map(({ contract_id }) => contract_id)).toEqual(CONTRACTS);
    expect(await api("crm-admin", `DELETE /silences/${id}`)).toMatchObject({ code: 403 });
  }
});

it("makes one request of a double press on Run now, and one for each call of the API", async () => {
  const { db, send } = await start();
  const twice = (line: string, body?) =>
    Promise.all([1, 2].map(() => send({ headers: bearer("runner") }, line, body?.())));
  await twice("POST /contracts/payments/run", () => form({ server: "wh" }));
  expect(await db("run_requests")).toHaveLength(1);
  await twice("POST /api/v1/contracts/payments/runs?server=wh");
  expect(await db("run_requests")).toHaveLength(3);
});

it("commits an action only with its entry, which holds no secret and outlives the history", async () => {
  const { db, config, api, send, incidents, takeEntries } = await start();
  const ack = (note: string) => api("root", `POST /incidents/${incidents.payments}/ack`, { note });
  await db.raw("ALTER TABLE audit_entries ADD CONSTRAINT closed CHECK (false)");
  expect(await ack("lost")).toMatchObject({ code: 500 });
  expect(await db("incidents").distinct().pluck("state")).toEqual(["open"]);
  await db.raw("ALTER TABLE audit_entries DROP CONSTRAINT closed");

  for (let press = 0; press < 2; press += 1)
    expect(await ack("use <secret-of-reader>")).toMatchObject({ note: { by: "root", text: "use <***>" } });
  await api("root", "POST /contracts/secret-of-root/runs");
  await api("reader", "POST /silences", { reason: 1 });
  const page = async (path: string) => (await send({ headers: bearer("reader") }, `GET ${path}`)).text();
  expect(await page(`/incidents/${incidents.payments}`)).toContain("use &lt;***&gt; (root)");
  expect(await page("/contracts/payments")).toMatch(
    /Audit log<.*Acknowledge<\/b> by root \(api\).*use &lt;\*\*\*/s,
  );
  expect((await api("reader", "GET /audit-log?contract=payments&limit=1")).entries).toMatchObject([
    { outcome: "repeated" },
  ]);
  const { entries } = await api("root", "GET /audit-log");
  expect(entries.map(({ outcome }) => outcome)).toEqual(["refused", "failed", "repeated", "done"]);
  expect(JSON.stringify(entries)).not.toContain("secret-of");

  const logger = { info() {} };
  const prune = (time: string) =>
    pruneHistory({
      db,
      logger,
      now: () => new Date(time),
      config: { ...config, history: { ...config.history, keep: 1 } },
    });
  await db("audit_entries").update({ recorded_at: NOW });
  await prune("2031-02-13T00:00:00Z");
  expect(await db("audit_log")).toHaveLength(4);
  await prune("2031-02-15T00:00:00Z");
  expect(await takeEntries()).toEqual([]);
});
