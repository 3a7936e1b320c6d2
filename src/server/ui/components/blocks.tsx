import type { Child } from "hono/jsx";
import { formatNumber } from "../../../lib/text/format.ts";
import type { Paging } from "../../queries/paging.ts";
import { withQuery } from "../paths.ts";
import { type Html, usePageRequest } from "../page-request.ts";

interface LinkProps {
  /** A path from the page's root. */
  readonly to: string;
  readonly class?: string;
  readonly isCurrent?: boolean;
  readonly children: Child;
}

export function Link({ to, class: kind, isCurrent, children }: LinkProps): Html {
  return (
    <a href={usePageRequest().root + to} class={kind} aria-current={isCurrent ? "true" : undefined}>
      {children}
    </a>
  );
}

interface HeadingProps {
  readonly title: Child;
  readonly above?: Child;
  readonly badge?: Child;
  readonly actions?: Child;
  /** A line under the lead. */
  readonly below?: Child;
  readonly children?: Child;
}

export function Heading({ title, above, badge, actions, below, children }: HeadingProps): Html {
  return (
    <header class="heading">
      <div>
        {above && <p class="crumbs">{above}</p>}
        <div class="title">
          <h1>{title}</h1>
          {badge}
        </div>
        {children && <p class="lead">{children}</p>}
        {below && <p class="byline">{below}</p>}
      </div>
      {actions && <div class="actions">{actions}</div>}
    </header>
  );
}

export function Section({
  id,
  title,
  aside,
  children,
}: {
  id: string;
  title: string;
  aside?: Child;
  children: Child;
}): Html {
  return (
    <section id={id} class="section" aria-labelledby={`${id}-title`}>
      <header>
        <h2 id={`${id}-title`}>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** A small card of the side column. */
export function Panel({ title, children }: { title: string; children: Child }): Html {
  return (
    <section class="card panel">
      <h2>{title}</h2>
      {children}
    </section>
  );
}

/** Leaves out the facts without a value. */
export function Facts({ of }: { of: readonly (readonly [label: string, value: Child])[] }): Html {
  return (
    <dl class="facts">
      {of
        .filter(([, value]) => Boolean(value))
        .map(([label, value]) => (
          <div>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

export function Empty({ title, children }: { title: string; children?: Child }): Html {
  return (
    <div class="card empty">
      <strong>{title}</strong>
      {children && <p class="muted">{children}</p>}
    </div>
  );
}

/** For a list that has items, but none from its offset on. */
export function PastTheEnd(): Html {
  return (
    <Empty title="This page is past the end of the list">
      <Link to={withQuery(usePageRequest().here, { offset: undefined })}>Go to the first page</Link>
    </Empty>
  );
}

export function separated(items: readonly Child[], separator: string = ", "): Child {
  return items.length === 0
    ? null
    : items.flatMap((item, index) => (index === 0 ? [item] : [separator, item]));
}

interface PagerProps extends Paging {
  readonly more: boolean;
  readonly total?: number;
}

export function Pager({ limit, offset, more, total }: PagerProps): Html | null {
  const { here } = usePageRequest();
  if (offset === 0 && !more) return null;
  const from = (start: number): string => withQuery(here, { offset: start > 0 ? start : undefined });
  return (
    <nav class="pager" aria-label="Pages">
      <span class="muted">
        {total !== undefined &&
          offset < total &&
          `${formatNumber(offset + 1)}–${formatNumber(Math.min(offset + limit, total))} of ${formatNumber(total)}`}
      </span>
      {offset > 0 && (
        <Link to={from(offset - limit)} class="button small">
          Previous
        </Link>
      )}
      {more && (
        <Link to={from(offset + limit)} class="button small">
          Next
        </Link>
      )}
    </nav>
  );
}
