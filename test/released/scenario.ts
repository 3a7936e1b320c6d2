// Runs every command that prints JSON and calls every route. Add the new ones before recording a release.
import { runCli, spawnCli } from "../support/cli.ts";
import { freePort } from "../support/free-port.ts";
import type { Database } from "../support/postgres-server.ts";
import { tempDir } from "../support/temp-dir.ts";
import { readMetrics } from "../support/metrics.ts";
import { until } from "../support/until.ts";
import { type Facts, jsonFacts } from "./facts.ts";
import { filesOf, TABLES, TOKEN } from "./shop.ts";

const FIRST_RUN = "--at 2030-01-10T09:00Z";
const LATER = "--at 2030-01-10T09:30Z";

const WITHOUT_HISTORY = [
  `check --samples ${FIRST_RUN}`,
  `check contracts/orders.yaml invalid.yaml --table orders=public.orders --quarantine-sql ${FIRST_RUN}`,
  `check --diagnose ${FIRST_RUN}`,
  "readers",
  "lint contracts invalid.yaml",
  `explain ${FIRST_RUN}`,
  `replay orders --since 3d ${FIRST_RUN}`,
  `diff contracts/orders.yaml changed.yaml ${FIRST_RUN}`,
  "gate contracts/orders.yaml batch.csv --on-violation quarantine",
  `import orders --schema public ${FIRST_RUN}`,
  "export sql contracts/orders.yaml",
];

const WITH_HISTORY = [
  "doctor",
  `status ${LATER}`,
  `status --consumer finance ${LATER}`,
  `history ${LATER}`,
  `history orders --check orders.amount.nullValues ${LATER}`,
  `incidents ${LATER}`,
  `incidents INCIDENT ${LATER}`,
  `silence --list ${LATER}`,
  `report ${LATER}`,
];

const API_READS = [
  "/status",
  "/contracts",
  "/contracts/orders",
  "/contracts/orders/checks",
  "/runs",
  "/results?contract=orders",
  "/consumers",
  "/consumers/finance",
  "/consumers/board",
  "/consumers/finance/status",
  "/incidents",
  "/incidents/INCIDENT",
  "/silences",
  "/report",
  "/status?limit=1",
  "/silences?limit=1",
  "/report?limit=1",
  "/audit-log",
  "/contracts/unknown",
  "/runs?limit=many",
];

const PAGES = [
  "/",
  "/contracts/orders",
  "/incidents",
  "/incidents/INCIDENT",
  "/consumers",
  "/consumers/finance",
  "/audit-log",
];

const FORMS = [
  "/sign-in",
  "/sign-out",
  "/incidents/INCIDENT/ack",
  "/incidents/INCIDENT/expect",
  "/incidents/INCIDENT/silence",
  "/contracts/orders/silence",
  "/silences/SILENCE/lift",
  "/contracts/revenue/run",
];

/** Ids differ from run to run, so the facts name them by these placeholders. */
type Ids = Partial<Record<"INCIDENT" | "SILENCE" | "REQUEST", string>>;

function fill(text: string, ids: Ids): string {
  return text.replace(/INCIDENT|SILENCE|REQUEST/, (name) => ids[name as keyof Ids] ?? name);
}

function parseJson(text: string) {
  return /^[{[]/.test(text) ? JSON.parse(text) : {};
}

function sorted(facts: Facts): Facts {
  return Object.fromEntries(Object.entries(facts).toSorted(([a], [b]) => (a < b ? -1 : 1)));
}

async function runCommands(options: { program: string; cwd: string }, ids: Ids): Promise<Facts> {
  const facts: Facts = {};
  async function run(command: string) {
    const { exit, stdout } = await runCli([...fill(command, ids).split(" "), "--format", "json"], options);
    facts[command.replace(/ --at \S+/, "")] = [`exits ${exit}`, ...jsonFacts(parseJson(stdout))];
    return parseJson(stdout);
  }
  await Promise.all([runCli(`run --once ${FIRST_RUN}`.split(" "), options), ...WITHOUT_HISTORY.map(run)]);
  ids.INCIDENT = (await run("incidents --all --contract orders --at 2030-01-10T09:05Z")).incidents?.[0]?.id;
  await run("ack INCIDENT --at 2030-01-10T09:10Z");
  ids.SILENCE = (await run("silence orders --for 2h --reason backfill --at 2030-01-10T09:20Z")).id;
  await Promise.all(WITH_HISTORY.map(run));
  await run(`silence --lift SILENCE ${LATER}`);
  await run("silence orders --until 2030-01-10T12:00Z --reason backfill --at 2030-01-10T09:35Z");
  return sorted(facts);
}

async function callRoutes(origin: string, ids: Ids): Promise<Facts> {
  const facts: Facts = {};
  async function call(method: string, path: string, body?: string | URLSearchParams) {
    const headers = { authorization: `Bearer ${TOKEN}` };
    const response = await fetch(origin + fill(path, ids), { method, headers, body, redirect: "manual" });
    const json = parseJson(await response.text());
    const type = response.headers.get("content-type")?.split(";")[0];
    facts[`${method} ${path}`] = [`answers ${response.status}`, ...(type ? [type] : []), ...jsonFacts(json)];
    return json;
  }
  // What the daemon does at its start must be over, or the answers would depend on timing.
  ids.REQUEST = (await call("POST", "/api/v1/contracts/orders/runs?wait=120")).request;
  await call("GET", "/api/v1/run-requests/REQUEST");
  await until(async () =>
    /^contractd_outbox_pending 0$/m.test(await readMetrics(() => fetch(`${origin}/metrics`))),
  );

  for (const path of API_READS) await call("GET", `/api/v1${path}`);
  for (const path of ["/healthz", "/readyz", "/metrics", "/sign-in", ...PAGES]) await call("GET", path);
  await call("POST", "/api/v1/incidents/INCIDENT/ack");
  const silence = JSON.stringify({ subject: "revenue", reason: "backfill", until: "2030-01-10T12:00:00Z" });
  ids.SILENCE = (await call("POST", "/api/v1/silences", silence)).id;
  await call("DELETE", "/api/v1/silences/SILENCE");
  const form = new URLSearchParams({ token: TOKEN, reason: "backfill", hours: "1" });
  for (const path of FORMS) await call("POST", path, form);
  return sorted(facts);
}

export async function runScenario(program: string, store: Database, warehouse: Database) {
  await warehouse.query(TABLES);
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const options = { program, cwd: tempDir(filesOf(store.url, warehouse.url, port)) };
  const ids: Ids = {};
  const output = await runCommands(options, ids);

  const daemon = spawnCli(["run", "--at", "2030-01-10T09:40Z"], options);
  try {
    await until(async () => (await fetch(`${origin}/readyz`)).ok).catch((cause) => {
      throw new Error(`The daemon did not get ready:\n${daemon.stderr()}`, { cause });
    });
    const routes = await callRoutes(origin, ids);
    return { output, routes, metrics: await readMetrics(() => fetch(`${origin}/metrics`)) };
  } finally {
    await daemon.stop("SIGKILL");
  }
}
