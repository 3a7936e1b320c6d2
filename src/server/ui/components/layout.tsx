import { raw } from "hono/html";
import type { Child } from "hono/jsx";
import { formatInstant } from "../../../lib/text/format.ts";
import { WHOLE_AUDIT_LOG } from "../../queries/audit-log.ts";
import { STYLESHEET } from "../stylesheet.ts";
import { type Html, usePageRequest } from "../page-request.ts";
import { useRefusal } from "./actions.tsx";
import { Link } from "./blocks.tsx";

const SECTIONS = {
  Contracts: "",
  Incidents: "incidents",
  Consumers: "consumers",
  Audit: "audit-log",
} as const;

const LOGO =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="8" fill="#4f46e5"/>' +
  '<path d="M6 17h5l3 6 6-14 2 8h4" fill="none" stroke="#fff" stroke-width="2.6" stroke-linecap="round" stroke-linejoin="round"/></svg>';
const LOGO_URL = `data:image/svg+xml,${encodeURIComponent(LOGO)}`;

export function Brand(): Html {
  return (
    <Link to="" class="brand">
      <img src={LOGO_URL} alt="" width={24} height={24} />
      contractd
    </Link>
  );
}

export function Document({ title, children }: { title: string; children: Child }): Html {
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${title} · contractd`}</title>
        <link rel="icon" href={LOGO_URL} />
        <style>{raw(STYLESHEET)}</style>
      </head>
      <body>{children}</body>
    </html>
  );
}

interface Props {
  readonly title: string;
  readonly section?: keyof typeof SECTIONS;
  readonly children: Child;
}

export function Layout({ title, section, children }: Props): Html {
  const { root, now, caller, isSignedIn } = usePageRequest();
  const mayAudit = useRefusal(WHOLE_AUDIT_LOG) === undefined;
  const sections = Object.entries(SECTIONS).filter(([label]) => label !== "Audit" || mayAudit);
  return (
    <Document title={title}>
      <a class="skip" href="#main">
        Skip to the content
      </a>
      <header class="top">
        <div class="wrap">
          <Brand />
          <nav aria-label="Sections">
            {sections.map(([label, path]) => (
              <Link to={path} isCurrent={label === section}>
                {label}
              </Link>
            ))}
          </nav>
          {isSignedIn && (
            <form class="account" method="post" action={`${root}sign-out`}>
              <span class="muted">{caller?.name}</span>
              <button class="button small">Sign out</button>
            </form>
          )}
        </div>
      </header>
      <main id="main" class="wrap">
        {children}
      </main>
      <footer class="wrap muted">As of {formatInstant(now)}. Reload the page for newer results.</footer>
    </Document>
  );
}
