import type { AuditPage } from "../../../queries/audit-log.ts";
import { AuditEntries } from "../../components/audit-entries.tsx";
import { Link, Section } from "../../components/blocks.tsx";
import type { Html } from "../../page-request.ts";
import { withQuery } from "../../paths.ts";

export function AuditLog({ contract, page }: { contract: string; page: AuditPage }): Html {
  const all = <Link to={withQuery("audit-log", { contract })}>See all</Link>;
  return (
    <Section id="audit" title="Audit log" aside={page.more && all}>
      {page.entries.length === 0 ? (
        <p class="card padded muted">Nobody has acted on this contract.</p>
      ) : (
        <AuditEntries entries={page.entries} />
      )}
    </Section>
  );
}
