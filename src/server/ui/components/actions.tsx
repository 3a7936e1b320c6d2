import { randomUUID } from "node:crypto";
import type { Child } from "hono/jsx";
import { type AccessRequest, type Operation, refusalOf } from "../../access/authorize.ts";
import { MAX_REMARK_LENGTH } from "../../api/input.ts";
import type { IncidentJson } from "../../queries/incident-json.ts";
import { type SentForm, useSentForm } from "../forms.ts";
import { contractPath, incidentPath } from "../paths.ts";
import { type Html, usePageRequest } from "../page-request.ts";
import { Icon, type IconName } from "./icon.tsx";

/** The element that says why a form was refused. */
export const PROBLEM_ID = "problem";

/** Why the visitor may not do this, or undefined if they may. */
export function useRefusal(request: AccessRequest): string | undefined {
  const { caller, now } = usePageRequest();
  return caller ? refusalOf(caller, request, now.getTime()) : "Sign in first.";
}

interface ActionProps extends Pick<AccessRequest, "operation" | "contracts"> {
  readonly path: string;
  readonly server?: string | undefined;
  readonly children: Child;
}

/** A form that is shown only to those who may send it. */
export function Action({ path, operation, contracts, server, children }: ActionProps): Html | null {
  const { root, here } = usePageRequest();
  const sent = useSentForm();
  const refusal = useRefusal({ operation, contracts });
  if (refusal !== undefined) return sent ? <RefusedForm {...sent} refusal={refusal} /> : null;
  return (
    <form method="post" action={root + path}>
      <input type="hidden" name="back" value={sent ? sent.fields.back : here} />
      {server !== undefined && <input type="hidden" name="server" value={server} />}
      {children}
    </form>
  );
}

/** Stands in for a form that was filled in by someone who may not send it, so that they can pass the text on. */
function RefusedForm({ fields, problem, refusal }: SentForm & { refusal: string }): Html {
  const typed = fields.reason || fields.note;
  return (
    <>
      {problem === undefined && <Refusal text={refusal} />}
      {typed && <p>You wrote: {typed}</p>}
    </>
  );
}

interface FieldProps {
  readonly name: string;
  readonly type?: string;
  readonly required?: boolean;
  readonly placeholder?: string;
  readonly "aria-label"?: string;
}

/**
 * A field that keeps what was sent. It has no `maxlength`, by which a browser cuts pasted text without a word: the
 * server says what is wrong.
 */
export function Field(props: FieldProps): Html {
  const sent = useSentForm();
  const isInvalid = sent?.invalidField === props.name;
  const marks = { "aria-invalid": "true", "aria-describedby": PROBLEM_ID, autofocus: true };
  return <input {...props} {...(isInvalid && marks)} value={sent?.fields[props.name]} />;
}

interface ChoiceProps {
  readonly label: string;
  readonly name: string;
  /** The labels, by value. */
  readonly options: Readonly<Record<string, string>>;
}

export function Choice({ label, name, options }: ChoiceProps): Html {
  const chosen = useSentForm()?.fields[name];
  return (
    <label>
      {label}
      <select name={name}>
        {Object.entries(options).map(([value, text]) => (
          <option value={value} selected={value === chosen}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

/** A form's fields, folded behind a button unless the form has a page to itself. Opening one menu closes the others. */
export function Menu({ icon, label, children }: { icon: IconName; label: string; children: Child }): Html {
  if (useSentForm()) return <>{children}</>;
  return (
    <details class="menu" name="menu">
      <summary class="button">
        <Icon name={icon} />
        {label}
      </summary>
      <div class="card">{children}</div>
    </details>
  );
}

export const REMARK_LIMIT: string = `at most ${MAX_REMARK_LENGTH} characters`;

export function Acknowledge({ id, contract }: IncidentJson): Html {
  return (
    <Action path={`${incidentPath(id)}/ack`} operation="acknowledge" contracts={[contract]}>
      <Field name="note" aria-label={`Note, ${REMARK_LIMIT}`} placeholder="Note (optional)" />
      <button class="button primary">
        <Icon name="seen" />
        Acknowledge
      </button>
    </Action>
  );
}

/** Where several anomaly or drift checks fail, it offers each by itself too. */
export function MarkExpected({ id, contract, failing }: IncidentJson): Html {
  const markable = failing.filter((each) => each.markable).map(({ check }) => check);
  // A form that comes back keeps its choice, even if that check has ended since.
  const chosen = useSentForm()?.fields.check;
  const checks = chosen && !markable.includes(chosen) ? [chosen, ...markable] : markable;
  const shown = new URLSearchParams(checks.map((check): [string, string] => ["check", check]));
  const options = {
    "": `All ${checks.length} anomalies`,
    ...Object.fromEntries(checks.map((each) => [each, each])),
  };
  return (
    <Action path={`${incidentPath(id)}/expect`} operation="expect" contracts={[contract]}>
      <Menu icon="pass" label="Mark as expected">
        {checks.length > 1 ? (
          <>
            <Choice label="What is expected" name="check" options={options} />
            {/* "All" must not take in an anomaly that began after the page was loaded. */}
            <input type="hidden" name="shown" value={shown.toString()} />
          </>
        ) : (
          checks.map((check) => (
            <p>
              What is expected: <code>{check}</code>
              <input type="hidden" name="check" value={check} />
            </p>
          ))
        )}
        <label>
          Why it is expected (optional, {REMARK_LIMIT})
          <Field name="note" placeholder="A sale has started" />
        </label>
        <button class="button primary">Mark as expected</button>
      </Menu>
    </Action>
  );
}

export function RunNow({ contract, server }: { contract: string; server: string | undefined }): Html {
  return (
    <Action path={contractPath({ contract }, "/run")} operation="run" contracts={[contract]} server={server}>
      {/* However often this form is sent, it makes one request. */}
      <input type="hidden" name="key" value={randomUUID()} />
      <button class="button">
        <Icon name="run" />
        Run now
      </button>
    </Action>
  );
}

export function Refusal({ text }: { text: string }): Html {
  return (
    <small class="refusal">
      <Icon name="lock" />
      {text}
    </small>
  );
}

interface MissingButtonsProps {
  readonly contract: string;
  /** Those of the page's buttons. */
  readonly operations: readonly Operation[];
}

/** Says why the visitor gets fewer buttons than others do. */
export function MissingButtons({ contract, operations }: MissingButtonsProps): Html | null {
  const refusals = operations.flatMap((operation) => useRefusal({ operation, contracts: [contract] }) ?? []);
  if (refusals.length === 0) return null;
  const lead =
    refusals.length === operations.length ? "You can only read this page." : "Some buttons are hidden.";
  return <Refusal text={`${lead} ${refusals[0]} Whoever runs contractd can give you access.`} />;
}
