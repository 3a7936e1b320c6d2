import { PROBLEM_ID } from "../components/actions.tsx";
import { Link } from "../components/blocks.tsx";
import { Layout } from "../components/layout.tsx";
import { Banner, HEALTH_STYLES } from "../components/status.tsx";
import { type SentForm, SentFormContext } from "../forms.ts";
import type { Html } from "../page-request.ts";
import { withQuery } from "../paths.ts";

export interface ActionForm {
  readonly title: string;
  readonly form: Html;
}

/** One action's form by itself: after it was refused, or after signing in again. */
export function ActionView({ title, form, sent }: ActionForm & { sent: SentForm }): Html {
  const { problem, fields } = sent;
  return (
    <Layout title={`Not done: ${title}`}>
      <div class="card action-form">
        <h1>{title}</h1>
        <div id={PROBLEM_ID}>
          {problem === undefined ? (
            <Banner tone="info" icon="clock" label="This has not been done yet.">
              Check it, and send it.
            </Banner>
          ) : (
            <Banner {...HEALTH_STYLES.fail} label="That was not done.">
              {problem}
            </Banner>
          )}
        </div>
        <SentFormContext.Provider value={sent}>{form}</SentFormContext.Provider>
        <Link to={withQuery(fields.back ?? "", {})} class="button">
          Go back
        </Link>
      </div>
    </Layout>
  );
}
