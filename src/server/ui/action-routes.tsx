import { type Context, Hono } from "hono";
import { z } from "zod";
import { HOUR } from "../../lib/time/units.ts";
import { NotFoundError } from "../../store/errors.ts";
import { actorContextOf, type ApiEnv } from "../api/api.ts";
import { failureOf } from "../api/failure.ts";
import { name, note, parseInput, reason, wholeNumber } from "../api/input.ts";
import { incidentJson, silenceJson } from "../queries/incident-json.ts";
import {
  acknowledgeAction,
  expectAction,
  runAction,
  silenceAction,
  type SilenceInput,
  unsilenceAction,
} from "../services/actions.ts";
import { findIncident } from "../services/incidents.ts";
import { perform } from "../services/perform.ts";
import { waitForOutcome } from "../services/request-run.ts";
import type { SilenceSubject } from "../services/silence-scope.ts";
import { requireSilence } from "../services/silence.ts";
import { Acknowledge, MarkExpected, RunNow } from "./components/actions.tsx";
import { EndSilence, SilenceContract, SilenceIncident } from "./components/silences.tsx";
import { FieldError, type FormFields, parseFields, readFields } from "./forms.ts";
import { withQuery } from "./paths.ts";
import { goTo, show } from "./respond.tsx";
import { unpackFields } from "./return-path.ts";
import { type ActionForm, ActionView } from "./views/action.tsx";

/** Long enough for a quick run to finish before the page reloads. */
const RUN_WAIT_SECONDS = 8;

/** A browser's field for a date and time has no zone. The form says that it is in UTC. */
const utcTime = z.iso
  .datetime({ local: true, error: "must be a date and a time, such as 2030-01-10T09:00" })
  .transform((text) => new Date(text.replace(/Z?$/, "Z")));

const ackForm = z.object({ note: note.optional() });
const expectForm = z.object({
  check: name.optional(),
  shown: name.optional(),
  note: note.optional(),
});
const runForm = z.object({ server: name.optional(), key: name.optional() });
const silenceForm = z.object({
  server: name.optional(),
  reason,
  hours: wholeNumber(1, 24 * 365),
  from: z.preprocess((text) => text || undefined, utcTime.optional()),
  reach: z.enum(["contract", "downstream", "warehouse"]).default("contract"),
  warehouse: name.default(""),
});

/** A form as it was sent, and the id in its path. */
interface Submission {
  readonly id: string;
  readonly fields: FormFields;
}

interface PageAction {
  readonly path: `/${string}/:id/${string}`;
  /** Gives the parameters for the page that it returns to. */
  send(c: Context<ApiEnv>, submission: Submission): Promise<{ request: string } | void>;
  /** The form by itself, to send it again. */
  form(c: Context<ApiEnv>, submission: Submission): ActionForm | Promise<ActionForm>;
}

const ACTIONS: readonly PageAction[] = [
  {
    path: "/incidents/:id/ack",
    async send(c, { id, fields }) {
      await perform(actorContextOf(c), acknowledgeAction, () => ({
        ...parseFields(ackForm, fields),
        incidentId: id,
      }));
    },
    async form({ var: { db, now } }, { id }) {
      const incident = incidentJson(await findIncident(db, id), now);
      return {
        title: `Acknowledge the incident ${incident.id} of ${incident.contract}`,
        form: <Acknowledge {...incident} />,
      };
    },
  },
  {
    path: "/incidents/:id/expect",
    async send(c, { id, fields }) {
      await perform(actorContextOf(c), expectAction, () => {
        const { check, shown, ...rest } = parseFields(expectForm, fields);
        const all = shown ? new URLSearchParams(shown).getAll("check") : undefined;
        return { ...rest, checks: check ? [check] : all, incidentId: id };
      });
    },
    async form({ var: { db, now } }, { id }) {
      const incident = incidentJson(await findIncident(db, id), now);
      return {
        title: `Mark the incident ${incident.id} of ${incident.contract} as expected`,
        form: <MarkExpected {...incident} />,
      };
    },
  },
  {
    path: "/incidents/:id/silence",
    async send(c, { id, fields }) {
      await perform(actorContextOf(c), silenceAction, () => silenceOf({ incidentId: id }, fields, c.var.now));
    },
    async form({ var: { db, now } }, { id }) {
      const incident = incidentJson(await findIncident(db, id), now);
      return {
        title: `Silence the incident ${incident.id} of ${incident.contract}`,
        form: <SilenceIncident {...incident} />,
      };
    },
  },
  {
    path: "/contracts/:id/silence",
    async send(c, { id, fields }) {
      await perform(actorContextOf(c), silenceAction, () =>
        silenceOf({ contractId: parseInput(name, id) }, fields, c.var.now),
      );
    },
    form: (_, { id, fields: { server, warehouse } }) => ({
      title: `Silence ${id}${server ? ` on ${server}` : ""}`,
      form: <SilenceContract contract={id} server={server} warehouse={warehouse} />,
    }),
  },
  {
    path: "/silences/:id/lift",
    async send(c, { id }) {
      await perform(actorContextOf(c), unsilenceAction, () => ({ silenceId: id }));
    },
    form: async (c, { id }) => ({
      title: "End a silence",
      form: <EndSilence {...silenceJson(await requireSilence(c.var.db, id))} />,
    }),
  },
  {
    path: "/contracts/:id/run",
    async send(c, { id, fields }) {
      const request = await perform(actorContextOf(c), runAction, () => ({
        ...parseFields(runForm, fields),
        joinsOpenRequest: true,
        contractId: parseInput(name, id),
      }));
      await waitForOutcome(c.var.db, request, RUN_WAIT_SECONDS, c.req.raw.signal);
      return { request };
    },
    form: (_, { id, fields: { server } }) => ({
      title: `Run ${id}${server ? ` on ${server}` : ""}`,
      form: <RunNow contract={id} server={server} />,
    }),
  },
];

function silenceOf(subject: SilenceSubject, fields: FormFields, now: Date): SilenceInput {
  const { reason: why, from, hours, reach, server, warehouse } = parseFields(silenceForm, fields);
  const scope =
    reach === "warehouse" ? { warehouse } : { ...subject, server, downstream: reach === "downstream" };
  return { ...scope, reason: why, from, until: new Date((from ?? now).getTime() + hours * HOUR) };
}

/** The action's form, with what was typed into it and why it was refused. */
async function showForm(
  c: Context<ApiEnv>,
  action: PageAction,
  submission: Submission,
  refusal?: Error,
): Promise<Response> {
  const failure = refusal && failureOf(refusal, c.var.config);
  const sent = {
    fields: submission.fields,
    problem: failure?.message,
    invalidField: refusal instanceof FieldError ? refusal.field : undefined,
  };
  return show(c, <ActionView {...await action.form(c, submission)} sent={sent} />, failure?.status);
}

/** The buttons' actions. A POST acts, and returns to the page that it was on. A GET only shows the form. */
export const actionRoutes: Hono<ApiEnv> = new Hono<ApiEnv>();

for (const action of ACTIONS) {
  actionRoutes
    .get(action.path, (c) =>
      showForm(c, action, { id: c.req.param("id") ?? "", fields: unpackFields(c.req.query()) }),
    )
    .post(action.path, async (c) => {
      const submission = { id: c.req.param("id") ?? "", fields: await readFields(c.req) };
      try {
        const query = await action.send(c, submission);
        return goTo(c, withQuery(submission.fields.back ?? "", query ?? {}));
      } catch (error) {
        if (!(error instanceof Error) || error instanceof NotFoundError) throw error;
        // The form of something unknown can't be shown, and the refusal matters more than that.
        return showForm(c, action, submission, error).catch(() => Promise.reject(error));
      }
    });
}
