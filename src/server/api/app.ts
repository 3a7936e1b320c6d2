import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { readManifest } from "../../lib/manifest.ts";
import { authenticate, type Service } from "./access.ts";
import type { ApiEnv } from "./api.ts";
import { failureOf } from "./failure.ts";
import { atQuery, parseInput } from "./input.ts";
import { described, openApiOf } from "./openapi.ts";
import { auditRoutes } from "./audit-routes.ts";
import { consumerRoutes } from "./consumer-routes.ts";
import { contractRoutes } from "./contract-routes.ts";
import { historyRoutes } from "./history-routes.ts";
import { incidentRoutes } from "./incident-routes.ts";
import { readerRoutes } from "./reader-routes.ts";
import { reportRoutes } from "./report-routes.ts";
import { requestRoutes } from "./request-routes.ts";

/** Everything under `/api/v1`. */
const routes: Hono<ApiEnv> = new Hono<ApiEnv>()
  .route("/", historyRoutes)
  .route("/", contractRoutes)
  .route("/", consumerRoutes)
  .route("/", readerRoutes)
  .route("/", requestRoutes)
  .route("/", incidentRoutes)
  .route("/", auditRoutes)
  .route("/", reportRoutes)
  .get(
    "/openapi.json",
    described({ id: "getOpenApi", summary: "This description", gives: "An OpenAPI 3.1 document." }),
    (c) => c.json(openApiOf(routes, readManifest().version)),
  );

export interface AppOptions extends Service {
  /** Routes that need no token. */
  readonly open?: Hono;
  readonly stopping?: AbortSignal;
  /** Creates the status page. The commands leave it out, and so never load the views. */
  readonly page?: (service: Service) => Hono<ApiEnv>;
}

/** The API answers every failure as `{ "error": "…" }`. */
export function createApp({
  open = new Hono(),
  page = () => new Hono<ApiEnv>(),
  stopping,
  ...service
}: AppOptions): Hono<ApiEnv> {
  return new Hono<ApiEnv>()
    .route("/", open)
    .use(async (c, next) => {
      c.header("Cache-Control", "no-store");
      c.header("X-Content-Type-Options", "nosniff");
      await next();
    })
    .use(bodyLimit({ maxSize: 64 * 1024 }))
    .use("/api/*", authenticate(service), async (c, next) => {
      c.set("now", parseInput(atQuery, c.req.query()).at ?? c.var.now);
      c.set("stopping", stopping);
      await next();
    })
    .route("/api/v1", routes)
    .all("/api/*", (c) => c.json({ error: `There is no ${c.req.method} ${c.req.path}.` }, 404))
    .route("/", page(service))
    .onError((error, c) => {
      const { status, message } = failureOf(error, service.config);
      if (status === 401) c.header("WWW-Authenticate", "Bearer");
      return c.json({ error: message }, status);
    });
}
