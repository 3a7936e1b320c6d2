import { Hono } from "hono";
import { isRead, authenticate, type Service } from "../api/access.ts";
import type { ApiEnv } from "../api/api.ts";
import { failureOf } from "../api/failure.ts";
import { NotFoundError } from "../../store/errors.ts";
import { actionRoutes } from "./action-routes.tsx";
import { readFields } from "./forms.ts";
import { show } from "./respond.tsx";
import { formPathOf } from "./return-path.ts";
import { sessionRoutes } from "./session-routes.tsx";
import { CONTENT_SECURITY_POLICY } from "./stylesheet.ts";
import { viewRoutes } from "./view-routes.tsx";
import { FailureView } from "./views/failure.tsx";
import { SignInView } from "./views/sign-in.tsx";

const SIGNED_OUT = "Your sign-in has ended, so that was not done. Sign in, and you can send it again.";

/** The status page. It answers every failure as a page, and a missing token with the form that asks for one. */
export function createPage(service: Service): Hono<ApiEnv> {
  return new Hono<ApiEnv>()
    .use(async (c, next) => {
      c.header("Content-Security-Policy", CONTENT_SECURITY_POLICY);
      // With no referrer at all, browsers would not say where a form came from.
      c.header("Referrer-Policy", "same-origin");
      c.set("now", service.now());
      c.set("config", service.config);
      await next();
    })
    .route("/", sessionRoutes(service))
    .use(authenticate(service))
    .route("/", viewRoutes)
    .route("/", actionRoutes)
    .all("*", () => {
      throw new NotFoundError("There is no such page.");
    })
    .onError(async (error, c) => {
      const failure = failureOf(error, service.config);
      if (failure.status !== 401) return show(c, <FailureView {...failure} />, failure.status);
      c.header("WWW-Authenticate", "Bearer");
      const { http } = service.config;
      if (isRead(c.req)) return show(c, <SignInView http={http} />, 401);
      // Signing in leads to the action's form, as it was filled in.
      const fields = await readFields(c.req).catch(() => ({}));
      const { path, dropped } = formPathOf(new URL(c.req.url).pathname.slice(1), fields);
      return show(c, <SignInView http={http} next={path} problem={SIGNED_OUT} dropped={dropped} />, 401);
    });
}
