import type { AuditFilter } from "../../../store/audit-log.ts";
import type { AuditPage } from "../../queries/audit-log.ts";
import { AuditEntries } from "../components/audit-entries.tsx";
import { Empty, Heading, Pager, PastTheEnd } from "../components/blocks.tsx";
import { Layout } from "../components/layout.tsx";
import type { Html } from "../page-request.ts";

export function AuditLogView({
  page: { entries, more },
  query,
}: {
  page: AuditPage;
  query: AuditFilter;
}): Html {
  const title = query.contract === undefined ? "Audit log" : `Audit log of ${query.contract}`;
  return (
    <Layout title={title} section="Audit">
      <Heading title={title}>Who did what, or tried to. The newest first.</Heading>
      {entries.length > 0 ? (
        <AuditEntries entries={entries} isMixed />
      ) : query.offset > 0 ? (
        <PastTheEnd />
      ) : (
        <Empty title="No entries">
          One is added when someone signs in, acknowledges, silences or requests a run.
        </Empty>
      )}
      <Pager {...query} more={more} />
    </Layout>
  );
}
