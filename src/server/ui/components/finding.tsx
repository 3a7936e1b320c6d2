import type { Child } from "hono/jsx";
import { groupBy } from "../../../lib/collections.ts";
import { countOf } from "../../../lib/text/format.ts";
import type { Html } from "../page-request.ts";
import { When } from "./time.tsx";

interface Named {
  readonly check: string;
  readonly object: string | null;
  readonly property: string | null;
}

/** A check's id, and the table or column that it is on unless the id says so. */
export function CheckName({ check, object, property }: Named): Html {
  const element = [object, property].filter(Boolean).join(".");
  const isImplied = element === "" || check.startsWith(`${element}.`);
  return (
    <span class="check-name">
      <code>{check}</code>
      {!isImplied && (
        <>
          {" "}
          <span class="muted">on</span> <code>{element}</code>
        </>
      )}
    </span>
  );
}

export function Since({ status, since }: { status: string | null; since: string | null }): Html | null {
  if (since === null) return null;
  return (
    <span class="since">
      {status === "fail" ? "Failing" : "Not measured"} since <When at={since} />
    </span>
  );
}

/** The details under a finding. It leaves out those that are missing. */
export function Trail({ children }: { children: Child }): Html {
  return <small class="trail">{children}</small>;
}

/** Checks that were not measured for one reason, such as a failed connection, are one finding. The order is kept. */
export function groupByReason<
  Finding extends { check: string; status: string | null; message: string | null },
>(findings: readonly Finding[]): [first: Finding, ...others: Finding[]][] {
  const groups = groupBy(findings, ({ check, status, message }) =>
    JSON.stringify([status, status === "fail" ? check : message]),
  );
  return [...groups.values()].flatMap(([first, ...others]) => (first ? [[first, ...others]] : []));
}

/** The subject of such a group. */
export function GroupName({ of: [first, ...others] }: { of: readonly [Named, ...Named[]] }): Html {
  if (others.length === 0) return <CheckName {...first} />;
  return <span class="check-name">{countOf(others.length + 1, "check")}:</span>;
}
