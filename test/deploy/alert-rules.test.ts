import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { freePort } from "../support/free-port.ts";
import { findProgram } from "../support/programs.ts";
import { startServer } from "../support/server-process.ts";
import { tempDir } from "../support/temp-dir.ts";
import { until } from "../support/until.ts";
import { type Manifest, render } from "./helm.ts";

const HEALTHY = {
  contractd_store_up: 1,
  contractd_store_writable: 1,
  contractd_schedule_lag_seconds: 30,
  contractd_outbox_oldest_seconds: 5,
  contractd_outbox_pending: 3,
};

/** What each installation exposes at its nth scrape, and the alerts that this must raise. */
const CASES: Record<string, [(scrape: number) => object, ...string[]]> = {
  healthy: [(n) => ({ ...HEALTHY, 'git_sync_count_total{status="noop"}': n })],
  stalled: [() => ({ ...HEALTHY, contractd_schedule_lag_seconds: 901 }), "ContractdScheduleStalled"],
  stuck: [() => ({ ...HEALTHY, contractd_outbox_oldest_seconds: 601 }), "ContractdOutboxStuck"],
  growing: [(n) => ({ ...HEALTHY, contractd_outbox_pending: n }), "ContractdOutboxGrowing"],
  storeless: [
    () => ({ contractd_store_up: 0, contractd_store_writable: 0 }),
    "ContractdDown",
    "ContractdStoreUnreachable",
  ],
  unwritable: [() => ({ ...HEALTHY, contractd_store_writable: 0 }), "ContractdStoreUnwritable"],
  unsynced: [(n) => ({ ...HEALTHY, 'git_sync_count_total{status="error"}': n }), "ContractdGitSyncFailing"],
  flaky: [
    (n) => ({
      ...HEALTHY,
      'git_sync_count_total{status="error"}': n,
      'git_sync_count_total{status="noop"}': n,
    }),
  ],
};

/** Each installation is a namespace, and is scraped at the path of its name. */
async function serveMetrics() {
  let scrapes = 0;
  const server = createServer(({ url }, response) => {
    const lines = Object.entries(CASES[url!.slice(1)]![0](++scrapes)).map((pair) => `${pair.join(" ")}\n`);
    response.setHeader("Content-Type", "text/plain; version=0.0.4").end(lines.join(""));
  });
  const port = await freePort();
  await once(server.listen(port, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return Object.keys(CASES).map((namespace) => ({
    targets: [`127.0.0.1:${port}`],
    labels: { __metrics_path__: `/${namespace}`, namespace, service: "contractd" },
  }));
}

it("raises each alert in a real Prometheus, for the installation that has the trouble", async () => {
  const command = await findProgram({ command: "prometheus", conda: "prometheus" });
  const [group] = (await render("replicated")).find("PrometheusRule")!.spec.groups;
  const groups = Object.keys(CASES).map((name) => ({
    name,
    rules: group.rules.map((rule: Manifest) => ({
      ...rule,
      expr: rule.expr
        .replaceAll('namespace="data"', `namespace="${name}"`)
        .replace(/offset \w+/, "offset 1s"),
    })),
  }));
  const cwd = tempDir({
    "rules.yml": JSON.stringify({ groups }),
    "prometheus.yml": JSON.stringify({
      global: { scrape_interval: "500ms", evaluation_interval: "500ms" },
      rule_files: ["rules.yml"],
      scrape_configs: [{ job_name: "contractd", static_configs: await serveMetrics() }],
    }),
  });
  const address = `127.0.0.1:${await freePort()}`;
  const alerts = async (): Promise<Manifest[]> =>
    ((await (await fetch(`http://${address}/api/v1/alerts`)).json()) as Manifest).data.alerts;
  const args = [
    "--config.file=prometheus.yml",
    "--storage.tsdb.path=data",
    `--web.listen-address=${address}`,
  ];
  const server = await startServer({
    command,
    args,
    cwd,
    logFile: join(cwd, "log"),
    allowsRoot: true,
    probe: alerts,
  });
  onTestFinished(() => server.stop("SIGKILL"));

  // They are listed as pending from the first moment, so nothing waits out a rule's `for`.
  const raised = async () =>
    (await alerts()).map(({ labels }) => `${labels.namespace} ${labels.alertname}`).sort();
  const expected = Object.entries(CASES).flatMap(([name, [, ...due]]) =>
    due.map((alert) => `${name} ${alert}`),
  );
  await expect.poll(raised, { timeout: 60_000, interval: 200 }).toEqual(expected.sort());
  const stalled = await until(async () =>
    (await alerts()).find(({ labels }) => labels.alertname === "ContractdScheduleStalled"),
  );
  expect(stalled).toMatchObject({
    labels: { severity: "critical", team: "data-platform" },
    annotations: { description: expect.stringContaining("due for 15m 1s") },
  });
});
