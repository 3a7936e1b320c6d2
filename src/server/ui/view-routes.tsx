import { Hono } from "hono";
import type { ApiEnv } from "../api/api.ts";
import { checksQuery, overviewQuery } from "../api/contract-routes.ts";
import { incidentSearch } from "../api/incident-routes.ts";
import { name, paging, parseInput } from "../api/input.ts";
import { readAuditLog } from "../queries/audit-log.ts";
import { chartChecks, readCheckSummaries } from "../queries/checks.ts";
import { readConsumer, readConsumers } from "../queries/consumer.ts";
import { readContract } from "../queries/contract.ts";
import { findContract } from "../queries/find-contract.ts";
import { chartIncident } from "../queries/incident-charts.ts";
import { readIncidentLineage } from "../queries/incident-lineage.ts";
import { listIncidentOwners } from "../../store/incidents/list.ts";
import { readIncident, readIncidents } from "../queries/incident.ts";
import { readOverview } from "../queries/overview.ts";
import { queryOf } from "./query.ts";
import { goTo, show } from "./respond.tsx";
import { takeRunOutcome } from "./run-outcome.ts";
import { AuditLogView } from "./views/audit-log.tsx";
import { ConsumerView } from "./views/consumer.tsx";
import { ConsumersView } from "./views/consumers.tsx";
import { ContractView } from "./views/contract/contract.tsx";
import { IncidentView } from "./views/incident/incident.tsx";
import { IncidentsView } from "./views/incidents.tsx";
import { OverviewView } from "./views/overview.tsx";

const PAGED = paging(50, 500);
const AUDIT_ENTRIES = 20;

export const viewRoutes = new Hono<ApiEnv>()
  .get("*", async (c, next) => {
    // Hono's own middleware would redirect to an absolute address, which is wrong behind a proxy.
    const { pathname, search } = new URL(c.req.url);
    if (pathname === "/" || !pathname.endsWith("/")) return next();
    return goTo(c, pathname.slice(1, -1) + search);
  })
  .get("/", async (c) => {
    const query = queryOf(c, overviewQuery.shape);
    return show(c, <OverviewView query={query} overview={await readOverview(c.var.db, query, c.var.now)} />);
  })
  .get("/contracts", (c) => goTo(c, new URL(c.req.url).search))
  .get("/contracts/:id", async (c) => {
    const { db, now } = c.var;
    const query = queryOf(c, checksQuery.shape);
    const request = await takeRunOutcome(c);
    const found = await findContract(db, { contract: parseInput(name, c.req.param("id")), ...query }, now);
    const states = await readCheckSummaries(db, found);
    const [contract, checks] = await Promise.all([
      readContract(db, found, states, now),
      chartChecks(db, found, states, query, now),
    ]);
    const latest = { contract: contract.contract, limit: AUDIT_ENTRIES, offset: 0 };
    const auditLog = await readAuditLog(db, latest, c.var.caller, now);
    return show(
      c,
      <ContractView
        contract={contract}
        states={states}
        checks={checks}
        auditLog={auditLog}
        query={query}
        request={request}
      />,
    );
  })
  .get("/incidents", async (c) => {
    const query = queryOf(c, { ...incidentSearch.shape, ...PAGED });
    const list = await readIncidents(c.var.db, { ...query, all: true }, c.var.now);
    return show(c, <IncidentsView list={list} query={query} owners={await listIncidentOwners(c.var.db)} />);
  })
  .get("/incidents/:id", async (c) => {
    const { db, now } = c.var;
    const request = await takeRunOutcome(c);
    const incident = await readIncident(db, c.req.param("id"), now);
    return show(
      c,
      <IncidentView
        incident={incident}
        charts={await chartIncident(db, incident, now)}
        lineage={await readIncidentLineage(db, incident)}
        request={request}
      />,
    );
  })
  .get("/audit-log", async (c) => {
    const { db, caller, now } = c.var;
    const query = queryOf(c, { contract: name.optional(), ...PAGED });
    return show(c, <AuditLogView page={await readAuditLog(db, query, caller, now)} query={query} />);
  })
  .get("/consumers", async (c) => {
    const query = queryOf(c, PAGED);
    const list = await readConsumers(c.var.db, query, c.var.now, c.var.findOutline);
    return show(c, <ConsumersView list={list} paging={query} />);
  })
  .get("/consumers/:name", async (c) => {
    const query = queryOf(c, PAGED);
    const consumer = await readConsumer(c.var.db, parseInput(name, c.req.param("name")), query, c.var.now);
    return show(c, <ConsumerView consumer={consumer} paging={query} />);
  });
