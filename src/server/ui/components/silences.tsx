import type { Child } from "hono/jsx";
import { listOf } from "../../../lib/text/format.ts";
import type { AccessRequest } from "../../access/authorize.ts";
import { type IncidentJson, silencedChecks, type SilenceJson } from "../../queries/incident-json.ts";
import { useSentForm } from "../forms.ts";
import { type Html, usePageRequest } from "../page-request.ts";
import { contractPath, incidentPath } from "../paths.ts";
import { Action, Choice, Field, Menu, Refusal, REMARK_LIMIT, useRefusal } from "./actions.tsx";
import { Banner } from "./status.tsx";
import { When } from "./time.tsx";

const LENGTHS = { 1: "1 hour", 4: "4 hours", 24: "1 day", 72: "3 days", 168: "1 week" };

export function SilenceIncident({ id, contract }: IncidentJson): Html {
  return (
    <Action path={`${incidentPath(id)}/silence`} operation="silence" contracts={[contract]}>
      <SilenceFields covers="It covers only the checks that are failing now." />
    </Action>
  );
}

interface SilenceContractProps {
  readonly contract: string;
  readonly server: string | undefined;
  readonly warehouse: string | undefined;
}

/** It also offers planned work: a later start, all that is downstream, and the whole warehouse. */
export function SilenceContract({ contract, server, warehouse }: SilenceContractProps): Html {
  const maySilenceAll = useRefusal({ operation: "silence", contracts: "all" }) === undefined;
  const reaches = {
    contract: "This one",
    downstream: "This one and all that is downstream",
    ...(maySilenceAll && warehouse !== undefined && { warehouse: `All on the warehouse ${warehouse}` }),
  };
  return (
    <Action
      path={contractPath({ contract }, "/silence")}
      operation="silence"
      contracts={[contract]}
      server={server}
    >
      <SilenceFields covers="It covers every check, also those that fail later.">
        <label>
          Starting at, in UTC (empty for now)
          <Field type="datetime-local" name="from" />
        </label>
        <Choice label="Which contracts" name="reach" options={reaches} />
        {warehouse !== undefined && <input type="hidden" name="warehouse" value={warehouse} />}
      </SilenceFields>
    </Action>
  );
}

function SilenceFields({ covers, children }: { covers: string; children?: Child }): Html {
  return (
    <Menu icon="silence" label="Silence">
      <Choice label="For how long" name="hours" options={LENGTHS} />
      <label>
        Why ({REMARK_LIMIT})
        <Field name="reason" required placeholder="The fix is in review" />
      </label>
      {children}
      <small>{covers} Checks keep running. Whatever still fails at the end raises an alert.</small>
      <button class="button primary">Silence alerts</button>
    </Menu>
  );
}

export function Silences({ silences }: { silences: readonly SilenceJson[] }): Html {
  return (
    <>
      {silences.map((silence) => (
        <SilenceBanner {...silence} />
      ))}
    </>
  );
}

/** What a silence covers, as it follows "silenced for". */
function describeSilenced(silence: SilenceJson): string {
  const { contract, warehouse, downstream, incident, object, server } = silence;
  if (warehouse !== null) return `every contract on the warehouse ${warehouse}`;
  if (incident !== null) return `${silencedChecks(silence)} in the incident ${incident}`;
  const place = server === null ? "" : ` on ${server}`;
  if (downstream === null)
    return `every check of ${contract}${object === null ? "" : ` / ${object}`}${place}`;
  return `${contract}${place} and all that is downstream (${listOf(downstream, 5) || "nothing"})`;
}

function useHasStarted({ startsAt }: SilenceJson): boolean {
  return new Date(startsAt) <= usePageRequest().now;
}

function liftingOf({ contract, warehouse, downstream }: SilenceJson): AccessRequest {
  return {
    operation: "unsilence",
    contracts: warehouse === null ? [contract, ...(downstream ?? [])] : "all",
  };
}

function SilenceBanner(silence: SilenceJson): Html {
  const hasStarted = useHasStarted(silence);
  const refusal = useRefusal(liftingOf(silence));
  return (
    <Banner
      tone="info"
      icon={hasStarted ? "silence" : "clock"}
      label={`Alerts ${hasStarted ? "are" : "will be"} silenced`}
      action={<EndSilence {...silence} />}
    >
      <SilenceTerms {...silence} />
      {refusal !== undefined && <Refusal text={refusal} />}
    </Banner>
  );
}

function SilenceTerms(silence: SilenceJson): Html {
  const { startsAt, endsAt, by, reason } = silence;
  return (
    <>
      for {describeSilenced(silence)},{" "}
      {!useHasStarted(silence) && (
        <>
          from <When at={startsAt} />{" "}
        </>
      )}
      until <When at={endsAt} />, by {by}: {reason}
    </>
  );
}

export function EndSilence(silence: SilenceJson): Html {
  return (
    <Action path={`silences/${silence.id}/lift`} {...liftingOf(silence)}>
      {useSentForm() && (
        <p>
          It was set <SilenceTerms {...silence} />
        </p>
      )}
      <button class="button small">{useHasStarted(silence) ? "End silence" : "Cancel silence"}</button>
    </Action>
  );
}
