import type { HttpSettings } from "../../../config/config.ts";
import { Link } from "../components/blocks.tsx";
import { Brand, Document } from "../components/layout.tsx";
import { HEALTH_STYLES, Banner } from "../components/status.tsx";
import { type Html, usePageRequest } from "../page-request.ts";
import { withQuery } from "../paths.ts";

interface Props {
  readonly http: HttpSettings;
  /** Where to go afterwards, if not to the page that was asked for. */
  readonly next?: string | undefined;
  readonly problem?: string;
  /** A note or a reason that can't be carried through the sign-in. */
  readonly dropped?: string | undefined;
}

export function SignInView({ http: { oidc, tokens }, next, problem, dropped }: Props): Html {
  const { root, here } = usePageRequest();
  return (
    <Document title="Sign in">
      <main class="sign-in">
        <Brand />
        <form class="card" method="post" action={`${root}sign-in`}>
          <h1>Sign in</h1>
          {problem !== undefined && <Banner {...HEALTH_STYLES.fail} label={problem} />}
          {dropped && (
            <Banner {...HEALTH_STYLES.warning} label="What you typed is too long to keep. Copy it first:">
              {dropped}
            </Banner>
          )}
          {/* A link, because the content security policy lets no form lead to another site. */}
          {oidc && (
            <Link to={withQuery("sign-in/oidc", { next: next ?? here })} class="button primary">
              Sign in with single sign-on
            </Link>
          )}
          {(!oidc || tokens.length > 0) && (
            <>
              <input type="hidden" name="next" value={next ?? here} />
              <label>
                Access token
                <input
                  type="password"
                  name="token"
                  autocomplete="current-password"
                  required
                  autofocus={!oidc}
                />
              </label>
              <button class={oidc ? "button" : "button primary"}>Sign in</button>
              <small>Whoever runs contractd can give you one. You stay signed in for a week.</small>
            </>
          )}
        </form>
      </main>
    </Document>
  );
}
