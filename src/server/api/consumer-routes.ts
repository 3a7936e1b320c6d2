import { Hono } from "hono";
import { z } from "zod";
import { parseDuration } from "../../lib/time/duration.ts";
import { poll } from "../../lib/time/poll.ts";
import { SECOND, SECONDS_PER_HOUR } from "../../lib/time/units.ts";
import { isUsable } from "../../store/history/health.ts";
import { readConsumerGate } from "../queries/consumer-gate.ts";
import { readConsumer, readConsumers } from "../queries/consumer.ts";
import { type ApiEnv, waitSignalOf } from "./api.ts";
import { flag, instant, name, paging, parseInput } from "./input.ts";
import { described } from "./openapi.ts";

const WAIT_ERROR = "must be a number of seconds or a duration such as 30m, and at most 1h";

const waitSeconds = z
  .string()
  .transform((text) => (/^\d+(\.\d+)?$/.test(text) ? Number(text) : parseDuration(text)))
  .pipe(z.number(WAIT_ERROR).max(SECONDS_PER_HOUR, WAIT_ERROR));

const statusQuery = z.strictObject({
  contract: name.optional(),
  server: name.optional(),
  at: instant.optional(),
  upstream: flag.optional(),
  dataSince: instant.optional(),
  wait: waitSeconds.optional(),
});

const pageQuery = z.strictObject(paging(50, 500));

export const consumerRoutes = new Hono<ApiEnv>()
  .get(
    "/consumers",
    described({
      id: "listConsumers",
      summary: "The registered consumers",
      query: pageQuery,
      gives: "`consumers`, with `total` and `more`.",
    }),
    async (c) => {
      const { db, now, findOutline } = c.var;
      return c.json(await readConsumers(db, parseInput(pageQuery, c.req.query()), now, findOutline));
    },
  )
  .get(
    "/consumers/:name",
    described({
      id: "getConsumer",
      summary: "All that a consumer depends on",
      query: pageQuery,
      gives: "Its `status`, `contracts` and `upstream`.",
    }),
    async (c) => {
      const consumer = parseInput(name, c.req.param("name"));
      return c.json(await readConsumer(c.var.db, consumer, parseInput(pageQuery, c.req.query()), c.var.now));
    },
  )
  .get(
    "/consumers/:name/status",
    described({
      id: "getConsumerStatus",
      summary: "Whether a consumer's job may start",
      query: statusQuery,
      gives: "A `status`, which allows the job if it is `pass` or `warning`.",
    }),
    async (c) => {
      const consumer = parseInput(name, c.req.param("name"));
      const { wait = 0, at, ...options } = parseInput(statusQuery, c.req.query());
      const { db, now } = c.var;
      const gate = await poll(
        (elapsedMs) => {
          const later = new Date(now.getTime() + elapsedMs);
          return readConsumerGate(db, consumer, later, { ...options, at: at && later });
        },
        {
          timeoutMs: wait * SECOND,
          // Each attempt reads the store, so a slow one is asked less often.
          pauseMs: (attemptMs) => Math.max(SECOND, 10 * attemptMs),
          isDone: ({ status }) => isUsable(status),
          signal: waitSignalOf(c),
        },
      );
      return c.json(gate);
    },
  );
