import { type Grant, type Scope, SCOPES } from "../../config/access.ts";
import { UserError } from "../../lib/errors.ts";
import { escapeRegExp } from "../../lib/text/escape-regexp.ts";
import { formatInstant, listOf } from "../../lib/text/format.ts";
import { DAY, type Instant } from "../../lib/time/units.ts";

/** Whoever asks for something, as authenticated. */
export interface Actor {
  /** What its actions are recorded under. */
  readonly name: string;
  /** What the name rests on. With `none`, the daemon has no tokens and is open on loopback. */
  readonly authentication: "token" | "oidc" | "channel" | "system" | "none";
  /** A person's id at the provider. Unlike a name, they can neither choose nor share it. */
  readonly subject?: string;
  readonly grants: readonly Grant[];
  /** Its email address and groups, by which a contract's team may know it. */
  readonly aliases?: readonly string[];
}

export const UNLIMITED: readonly Grant[] = [{ scope: "admin" }];

/** The least scope for each operation, and its name in a refusal. The keys are stored in the audit log. */
const OPERATIONS = {
  run: { scope: "run", doing: "Requesting a run" },
  acknowledge: { scope: "operate", doing: "Acknowledging" },
  expect: { scope: "operate", doing: "Marking as expected" },
  silence: { scope: "operate", doing: "Silencing" },
  unsilence: { scope: "operate", doing: "Ending a silence" },
  gate: { scope: "admin", doing: "Recording a batch" },
  read_audit_log: { scope: "admin", doing: "Reading the whole audit log" },
} as const satisfies Record<string, { scope: Scope; doing: string }>;

export type Operation = keyof typeof OPERATIONS;

const MAX_OPERATOR_SILENCE_DAYS = 30;

export interface AccessRequest {
  readonly operation: Operation;
  /** The ids of the contracts that it reaches. `all` includes those that are added later. */
  readonly contracts: readonly string[] | "all";
  /** When the silence would end. */
  readonly until?: Instant | undefined;
  /** Whether the caller has said what time it is, with `at`. */
  readonly setsTime?: boolean;
}

export class ForbiddenError extends UserError {}

/**
 * Why the actor may not do this, or undefined if it may. The API, the page, the commands and the alerts' buttons all ask
 * here. Each contract needs one grant that allows the whole request, so a scope never borrows another grant's contracts.
 */
export function refusalOf(actor: Actor, request: AccessRequest, now: Instant): string | undefined {
  const { scope, doing } = requirementOf(request, now);
  const grants = actor.grants.filter((grant) => SCOPES.indexOf(grant.scope) >= SCOPES.indexOf(scope));
  if (grants.length === 0) {
    const held = SCOPES.findLast((each) => actor.grants.some((grant) => grant.scope === each));
    return held
      ? `${doing} needs the scope "${scope}", and "${actor.name}" has "${held}".`
      : `${doing} is not allowed for "${actor.name}". Ask whoever runs contractd for access.`;
  }
  const patterns = [...new Set(grants.flatMap(({ contracts = ["*"] }) => contracts))];
  if (patterns.includes("*")) return undefined;
  const limit = `"${actor.name}" has the scope "${scope}" only on ${listOf(patterns, 10)}`;
  if (request.contracts === "all") return `${doing} is not allowed: this reaches every team, and ${limit}.`;
  const allowed = new RegExp(`^(?:${patterns.map(expressionOf).join("|")})$`, "s");
  const others = request.contracts.filter((id) => !allowed.test(id));
  return others.length > 0 ? `${doing} is not allowed on ${listOf(others, 5)}: ${limit}.` : undefined;
}

/** The limit on a silence counts from now, or silences that start one after another would last for ever. */
function requirementOf(
  { operation, until, setsTime }: AccessRequest,
  now: Instant,
): { scope: Scope; doing: string } {
  const { doing } = OPERATIONS[operation];
  if (setsTime) return { scope: "admin", doing: `${doing} with "at"` };
  const latest = now + MAX_OPERATOR_SILENCE_DAYS * DAY;
  if (until === undefined || until <= latest) return OPERATIONS[operation];
  const limit = `${MAX_OPERATOR_SILENCE_DAYS} days from now (${formatInstant(new Date(latest))})`;
  return { scope: "admin", doing: `${doing} beyond ${limit}` };
}

function expressionOf(pattern: string): string {
  return pattern.split(/\*+/).map(escapeRegExp).join(".*");
}
